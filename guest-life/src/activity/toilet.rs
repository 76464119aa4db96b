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
use crate::unmet::Unmet;
use crate::visit::Visit;

pub const URGE: Urge = Urge::new("toilet", Urgency::Need, wants);

const WHY: &str = "it needs the toilet";
/// How near a box that is in use it waits for its turn.
const QUEUE: f64 = 2.5;

fn wants(pet: &Pet) -> Result<Want> {
    if !pet.needs_toilet() {
        return Ok(Want::No);
    }
    let outing = |stage| Want::to(Outing { stage, turn: None, is_waiting: false }, WHY);
    if let Some(visit) = Visit::nearest_made_for(pet, Furniture::is_toilet, pet.range())? {
        return Ok(outing(Stage::Indoors(visit)));
    }
    for toilet in &pet.nature.toilets {
        let stage = match toilet {
            Toilet::LitterBox => Visit::nearest(pet, &[Furniture::LitterBox])?.map(Stage::Indoors),
            Toilet::PeePad => Visit::nearest(pet, &[Furniture::PeePad])?.map(Stage::Indoors),
            Toilet::Outside => {
                let (centre, radius) = pet.range();
                let spot = pet.id.nearest_outdoors(&pet.config.toilet.floors.0, centre, radius)?;
                spot.map(|spot| Stage::Outside(Trip::new(pet, spot, 0.0)))
            }
        };
        if let Some(stage) = stage {
            return Ok(outing(stage));
        }
    }
    Ok(Want::ButCannot(Some(Unmet::Toilet)))
}

struct Outing {
    stage: Stage,
    /// Held from its last few steps to a box or a pad, until it has finished.
    turn: Option<Reservation>,
    is_waiting: bool,
}

enum Stage {
    Indoors(Visit),
    Outside(Trip),
    There(Relief),
}

impl Outing {
    fn must_wait(&mut self, pet: &Pet) -> Result<bool> {
        let Stage::Indoors(visit) = &mut self.stage else { return Ok(false) };
        if self.turn.is_some() || pet.at.distance(visit.piece.seat) > QUEUE {
            return Ok(false);
        }
        self.turn = pet.reserve(Thing::Toilet(pet.world, visit.piece.cell));
        if self.turn.is_none() && !std::mem::replace(&mut self.is_waiting, true) {
            visit.trip.try_again();
            pet.id.halt()?;
            pet.step_aside(false)?;
        }
        Ok(self.turn.is_none())
    }
}

impl Activity for Outing {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        if self.must_wait(pet)? {
            return Ok(Step::Do(Doing::Go));
        }
        let config = &pet.config.toilet;
        let scratch_time = match &mut self.stage {
            Stage::There(relief) => return relief.step(pet),
            Stage::Indoors(visit) => match visit.step(pet)? {
                Progress::Underway => return Ok(Step::Do(Doing::Go)),
                Progress::Blocked | Progress::Late => return Ok(Step::Done),
                Progress::Arrived => {
                    let soil = if visit.piece.kind.is(Furniture::PeePad) { pad::soil } else { litter::soil };
                    soil(pet, visit.piece.cell)?;
                    pet.memory.is_in_toilet = true;
                    visit.piece.kind.reward(pet).map(|()| None)?
                }
            },
            Stage::Outside(trip) => match trip.step(pet)? {
                Progress::Underway => return Ok(Step::Do(Doing::Go)),
                Progress::Blocked | Progress::Late => return Ok(Step::Stuck),
                Progress::Arrived => Some(config.scratch_time),
            },
        };
        self.stage = Stage::There(Relief::begin(pet, config.squat_time.0, scratch_time));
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
