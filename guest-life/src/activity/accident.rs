//! A bladder that has filled with nowhere to go.

use petwright_sdk::Result;

use super::{Activity, Step, Urge, Urgency, Want};
use crate::doing::Doing;
use crate::mess;
use crate::pet::Pet;
use crate::units::Percent;

pub const URGE: Urge = Urge::new("accident", Urgency::Emergency, wants);

fn wants(pet: &Pet) -> Result<Want> {
    let is_bursting = pet.needs.bladder == Percent::FULL && pet.nature.has_bladder();
    Ok(if is_bursting { Want::to(Accident { until: None }, "it couldn't hold on any longer") } else { Want::No })
}

struct Accident {
    until: Option<u64>,
}

impl Activity for Accident {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        if let Some(until) = self.until {
            return Ok(Step::until(until, pet, Doing::Accident));
        }
        let config = &pet.config.toilet;
        self.until = Some(pet.now + config.squat_time.0);
        super::toilet::empty_bladder(pet);
        pet.needs.hygiene -= config.accident_hygiene;
        pet.needs.mood -= config.accident_mood;
        mess::leave(pet).map(|()| Step::Do(Doing::Accident))
    }
}
