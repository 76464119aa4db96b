//! Passing the time up high: a cat on its tree, or a parrot on its perch.

use petwright_sdk::{Entity, Result};

use super::{Activity, Step, Urge, Urgency, Want};
use crate::doing::Doing;
use crate::furniture::Furniture;
use crate::pet::Pet;
use crate::species::Habit;
use crate::trip::Progress;
use crate::units::Period;
use crate::visit::Visit;

pub const ON_TREE: Urge = Urge::new("lounge", Urgency::Pastime, wants_tree);
pub const ON_PERCH: Urge = Urge::new("perch", Urgency::Pastime, wants_perch);

fn wants_tree(pet: &Pet) -> Result<Want> {
    let config = &pet.config.pastimes;
    let is_keen = pet.may_wander() && pet.feels_like(Habit::Lounge, config.lounge_every);
    if is_keen { plan(pet, Furniture::CatTree, Doing::Lounge, config.lounge_time) } else { Ok(Want::No) }
}

fn wants_perch(pet: &Pet) -> Result<Want> {
    let config = &pet.config.pastimes;
    let is_keen = pet.may_wander()
        && pet.feels_like(Habit::Perch, config.perch_every)
        && !pet.surroundings.is_night(pet.world)?;
    if is_keen { plan(pet, Furniture::BirdPerch, Doing::Perch, config.perch_time) } else { Ok(Want::No) }
}

fn plan(pet: &Pet, furniture: Furniture, doing: Doing, time: Period) -> Result<Want> {
    let lounge = Visit::nearest(pet, &[furniture])?.map(|seat| Lounge { seat, doing, time, until: None });
    Ok(Want::if_able(lounge, "it feels like a rest with a view"))
}

struct Lounge {
    seat: Visit,
    doing: Doing,
    time: Period,
    until: Option<u64>,
}

impl Activity for Lounge {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        if let Some(until) = self.until {
            let is_unseated = pet.at.distance(self.seat.piece.seat) > 0.5 || self.seat.is_spoilt(pet)?;
            return Ok(if is_unseated { Step::Done } else { Step::until(until, pet, self.doing) });
        }
        let progress = self.seat.step_to_seat(pet)?;
        self.until = (progress == Progress::Arrived).then(|| pet.now + self.time.roughly());
        Ok(match progress {
            Progress::Underway => Step::Do(Doing::Go),
            Progress::Arrived => Step::Do(self.doing),
            Progress::Blocked | Progress::Late => Step::Done,
        })
    }

    fn let_go(&self, pet: Entity) -> Result<()> {
        self.seat.piece.jump_down(pet)
    }
}
