//! Clawing the post of a cat tree.

use petwright_sdk::Result;

use super::{Activity, Step, Urge, Urgency, Want};
use crate::doing::Doing;
use crate::furniture::Furniture;
use crate::pet::Pet;
use crate::species::Habit;
use crate::trip::Progress;
use crate::visit::Visit;

pub const URGE: Urge = Urge::new("scratch-post", Urgency::Pastime, wants);

fn wants(pet: &Pet) -> Result<Want> {
    if !pet.may_wander() || !pet.feels_like(Habit::ScratchPost, pet.config.pastimes.scratch_post_every) {
        return Ok(Want::No);
    }
    let tree = Visit::nearest(pet, &[Furniture::CatTree])?;
    Ok(Want::if_able(tree.map(|tree| Scratch { tree, until: None }), "it feels like sharpening its claws"))
}

struct Scratch {
    tree: Visit,
    until: Option<u64>,
}

impl Activity for Scratch {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        let config = &pet.config.pastimes;
        Ok(match self.until {
            Some(_) if self.tree.is_spoilt(pet)? => Step::Done,
            Some(until) => Step::until(until, pet, Doing::ScratchPost),
            None => match self.tree.step(pet)? {
                Progress::Underway => Step::Do(Doing::Go),
                Progress::Blocked | Progress::Late => Step::Done,
                Progress::Arrived => {
                    self.until = Some(pet.now + config.scratch_post_time);
                    pet.needs.mood += config.scratch_post_mood;
                    Step::Do(Doing::ScratchPost)
                }
            },
        })
    }
}
