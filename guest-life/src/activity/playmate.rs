//! The other side of a game: waiting to be pounced on, and tumbling too.

use petwright_sdk::{Entity, Result};

use super::play::SPIN;
use super::{Activity, Step, Urge, Urgency, Want};
use crate::doing::Doing;
use crate::pet::Pet;
use crate::reservations::Thing;

pub const URGE: Urge = Urge::new("playmate", Urgency::Pastime, wants);

fn stalker(pet: &Pet) -> Option<Entity> {
    pet.surroundings.reservations.holder(Thing::Playmate(pet.id)).filter(|holder| *holder != pet.id)
}

fn wants(pet: &Pet) -> Result<Want> {
    let is_stalked = pet.is_baby && stalker(pet).is_some();
    Ok(if is_stalked { Want::to(Playmate, "a littermate wants to play") } else { Want::No })
}

struct Playmate;

impl Activity for Playmate {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        let Some(stalker) = stalker(pet) else { return Ok(Step::Done) };
        if Doing::of(stalker)? != Doing::Tumble {
            return Ok(Step::Do(Doing::Idle));
        }
        if pet.doing != Doing::Tumble {
            pet.needs.mood += pet.config.pastimes.play_mood;
        }
        pet.turn(SPIN).map(|()| Step::Do(Doing::Tumble))
    }
}
