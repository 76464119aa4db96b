//! Eating a treat from someone's hand. It has counted already, so that no interruption can waste it.

use petwright_sdk::Result;

use super::{Activity, Step, Urge, Urgency, Want};
use crate::doing::Doing;
use crate::pet::Pet;

pub const URGE: Urge = Urge::new("treat", Urgency::Need, wants);

fn wants(pet: &Pet) -> Result<Want> {
    Ok(if pet.now < pet.memory.chewing_until { Want::to(Treat, "it was given a treat") } else { Want::No })
}

struct Treat;

impl Activity for Treat {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        Ok(Step::until(pet.memory.chewing_until, pet, Doing::Eat))
    }
}
