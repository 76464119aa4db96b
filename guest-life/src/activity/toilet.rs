//! Going to the toilet: in a litter box, on a pad, or outside.

use petwright_sdk::{Result, Ticks};

use super::{Activity, Step, Urge, Urgency, Want};
use crate::care::{litter, pad};
use crate::doing::Doing;
use crate::furniture::Furniture;
use crate::mess;
use crate::pet::Pet;
use crate::reservations::{Reservation, Thing};
use crate::species::Toilet;
use crate::trip::{Progress, Trip};
use crate::units::Percent;
use crate::visit::Visit;

pub const URGE: Urge = Urge::new("toilet", Urgency::Need, wants);

const WHY: &str = "it needs the toilet";

fn wants(pet: &Pet) -> Result<Want> {
    if !pet.needs_toilet() {
        return Ok(Want::No);
    }
    if let Some(visit) = Visit::nearest_made_for(pet, Furniture::is_toilet, pet.range())? {
        return Ok(Want::to(Outing::Indoors(visit), WHY));
    }
    for toilet in &pet.nature.toilets {
        let outing = match toilet {
            Toilet::LitterBox => Visit::nearest(pet, &[Furniture::LitterBox])?.map(Outing::Indoors),
            Toilet::PeePad => Visit::nearest(pet, &[Furniture::PeePad])?.map(Outing::Indoors),
            Toilet::Outside => {
                let (centre, radius) = pet.range();
                let spot = pet.id.nearest_outdoors(&pet.config.toilet.floors.0, centre, radius)?;
                spot.map(|spot| Outing::Outside(Trip::new(pet, spot, 0.0)))
            }
        };
        if let Some(outing) = outing {
            return Ok(Want::to(outing, WHY));
        }
    }
    Ok(Want::ButCannot)
}

enum Outing {
    Indoors(Visit),
    Outside(Trip),
    There { relief: Relief, _place: Option<Reservation> },
}

impl Activity for Outing {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        let config = &pet.config.toilet;
        let scratch_time = match self {
            Self::There { relief, .. } => return relief.step(pet),
            Self::Indoors(visit) => match visit.step(pet)? {
                Progress::Underway => return Ok(Step::Do(Doing::Go)),
                Progress::Blocked | Progress::Late => return Ok(Step::Done),
                Progress::Arrived => {
                    let soil = if visit.piece.kind.is(Furniture::PeePad) { pad::soil } else { litter::soil };
                    soil(pet, visit.piece.cell)?;
                    visit.piece.kind.reward(pet).map(|()| None)?
                }
            },
            Self::Outside(trip) => match trip.step(pet)? {
                Progress::Underway => return Ok(Step::Do(Doing::Go)),
                Progress::Blocked | Progress::Late => return Ok(Step::Stuck),
                Progress::Arrived => Some(config.scratch_time),
            },
        };
        let _place =
            if let Self::Indoors(visit) = self { pet.reserve(Thing::Place(pet.world, visit.piece.cell)) } else { None };
        *self = Self::There { relief: Relief::begin(pet, config.squat_time.0, scratch_time), _place };
        Ok(Step::Do(Doing::Toilet))
    }
}

pub fn empty_bladder(pet: &mut Pet) {
    (pet.needs.bladder, pet.memory.has_asked_out) = (Percent::EMPTY, false);
}

/// The squat, and outside, the scratching that follows it.
pub struct Relief {
    doing: Doing,
    until: u64,
    scratch_time: Option<Ticks>,
}

impl Relief {
    pub fn begin(pet: &mut Pet, squat_time: Ticks, scratch_time: Option<Ticks>) -> Self {
        empty_bladder(pet);
        Self { doing: Doing::Toilet, until: pet.now + squat_time, scratch_time }
    }

    pub fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        let Some(scratch_time) = self.scratch_time.take_if(|_| pet.now >= self.until) else {
            return Ok(Step::until(self.until, pet, self.doing));
        };
        (self.doing, self.until) = (Doing::ScratchGround, pet.now + scratch_time);
        if pet.config.toilet.mess_chance.happens() {
            mess::leave(pet)?;
        }
        Ok(Step::Do(self.doing))
    }
}
