//! The game of a baby with nobody to play with.

use petwright_sdk::Result;

use super::play::{SPIN, littermates};
use super::{Activity, Step, Urge, Urgency, Want};
use crate::doing::Doing;
use crate::pet::Pet;
use crate::species::Habit;

pub const URGE: Urge = Urge::new("chase-tail", Urgency::Pastime, wants);

fn wants(pet: &Pet) -> Result<Want> {
    let config = &pet.config.pastimes;
    if !pet.is_baby || !pet.feels_like(Habit::Play, config.play_every) || !littermates(pet)?.is_empty() {
        return Ok(Want::No);
    }
    Ok(Want::to(ChaseTail { until: pet.now + config.play_time.0 }, "it feels playful, and is alone"))
}

struct ChaseTail {
    until: u64,
}

impl Activity for ChaseTail {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        if pet.now >= self.until {
            pet.needs.mood += pet.config.pastimes.play_mood;
        }
        pet.turn(SPIN).map(|()| Step::until(self.until, pet, Doing::ChaseTail))
    }
}
