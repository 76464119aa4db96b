//! Sitting by the door, in need of the toilet. Going out outranks this, so the pet leaves once it can.

use petwright_sdk::Result;

use super::{Activity, Step, Urge, Urgency, Want};
use crate::doing::Doing;
use crate::furniture::Furniture;
use crate::pet::Pet;
use crate::species::Habit;
use crate::trip::Progress;
use crate::visit::Visit;

pub const URGE: Urge = Urge::new("wait-at-door", Urgency::Waiting, wants);

fn wants(pet: &Pet) -> Result<Want> {
    let is_far_behind = pet.leader().is_some_and(|leader| pet.gap_to(&leader) > pet.config.search.range);
    if !pet.needs_toilet() || !pet.nature.does(Habit::WaitAtDoor) || is_far_behind {
        return Ok(Want::No);
    }
    let door = Visit::nearest(pet, &[Furniture::Door])?;
    Ok(Want::if_able(
        door.map(|door| Wait { door: door.making_room(), next_whine: None }),
        "it needs the toilet, and can't get outside",
    ))
}

struct Wait {
    door: Visit,
    /// Set once it has sat down.
    next_whine: Option<u64>,
}

impl Activity for Wait {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        if !pet.needs_toilet() || pet.is_left_behind(pet.config.movement.snap_radius) || self.door.is_spoilt(pet)? {
            return Ok(Step::Done);
        }
        if self.next_whine.is_none() {
            match self.door.step(pet)? {
                Progress::Underway => return Ok(Step::Do(Doing::Go)),
                Progress::Blocked | Progress::Late => return Ok(Step::Done),
                Progress::Arrived => {}
            }
        }
        if self.next_whine.is_none_or(|due| pet.now >= due) {
            self.next_whine = Some(pet.now + pet.config.toilet.whine_every.roughly());
            ask_out(pet)?;
        }
        Ok(Step::Do(Doing::WaitAtDoor))
    }
}

fn ask_out(pet: &mut Pet) -> Result<()> {
    let Some(whine) = &pet.nature.sounds.at_door else { return Ok(()) };
    pet.voice(Some(whine))?;
    let has_asked = std::mem::replace(&mut pet.memory.has_asked_out, true);
    if has_asked { Ok(()) } else { pet.tell_owner("life.wants-out", "wants to go out.") }
}
