//! Shying away from a blow.

use petwright_sdk::Result;

use super::{Activity, Step, Urge, Urgency, Want};
use crate::doing::Doing;
use crate::pet::Pet;

pub const URGE: Urge = Urge::new("flinch", Urgency::Pain, wants);

fn wants(pet: &Pet) -> Result<Want> {
    let flinch = Flinch { until: pet.now + pet.config.movement.flinch_time, shown: Doing::Idle };
    Ok(if pet.memory.hurt_from.is_some() { Want::to(flinch, "it was hurt") } else { Want::No })
}

struct Flinch {
    until: u64,
    shown: Doing,
}

impl Activity for Flinch {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        if let Some(blow) = pet.memory.hurt_from.take()
            && pet.may_wander()
        {
            let (away, length) = ((pet.at - blow).with_y(0.0), pet.config.movement.flinch_length);
            let refuge = match away.length() {
                0.0 => pet.random_spot(length)?,
                apart => pet.dry_foothold(pet.at + away * (length / apart))?,
            };
            if let Some(refuge) = refuge {
                pet.id.go(refuge, pet.speed)?;
                self.shown = Doing::Go;
            }
        }
        Ok(Step::until(self.until, pet, self.shown))
    }
}
