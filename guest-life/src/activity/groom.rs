//! Sitting down to wash, or to scratch an ear.

use petwright_sdk::Result;

use super::{Activity, Step, Urge, Urgency, Want};
use crate::doing::Doing;
use crate::pet::Pet;
use crate::species::Habit;

pub const WASH: Urge = Urge::new("groom", Urgency::Pastime, |pet| wants(pet, Habit::Groom, Doing::Groom));
pub const SCRATCH_EAR: Urge =
    Urge::new("scratch-ear", Urgency::Pastime, |pet| wants(pet, Habit::ScratchEar, Doing::ScratchEar));

fn wants(pet: &Pet, habit: Habit, doing: Doing) -> Result<Want> {
    let config = &pet.config.pastimes;
    if !pet.feels_like(habit, config.groom_every) {
        return Ok(Want::No);
    }
    Ok(Want::to(Groom { doing, until: pet.now + config.groom_time }, "it has time to tidy itself"))
}

struct Groom {
    doing: Doing,
    until: u64,
}

impl Activity for Groom {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        if pet.now >= self.until {
            pet.needs.hygiene += pet.config.pastimes.groom_hygiene;
        }
        Ok(Step::until(self.until, pet, self.doing))
    }
}
