//! Out on the lead, with a stop now and then.

use petwright_sdk::Result;

use super::follow::Pursuit;
use super::toilet::Relief;
use super::{Activity, Step, Urge, Urgency, Want};
use crate::TURN;
use crate::doing::Doing;
use crate::pet::{Owner, Pet};
use crate::species::Habit;

pub const URGE: Urge = Urge::new("walk", Urgency::Lead, wants);

/// It trots this far in front, which leaves it slack in the lead to stop with.
const AHEAD: f64 = 3.5;

fn wants(pet: &Pet) -> Result<Want> {
    let is_out = pet.is_led && pet.nature.does(Habit::Walk) && pet.leader().is_some_and(|leader| leader.is_moving);
    if !is_out {
        return Ok(Want::No);
    }
    let next_stop = pet.now + pet.config.walks.stop_every.roughly();
    Ok(Want::to(Walk { pursuit: Pursuit::default(), stop: None, next_stop }, "its owner is taking it for a walk"))
}

struct Walk {
    pursuit: Pursuit,
    stop: Option<Relief>,
    next_stop: u64,
}

impl Activity for Walk {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        if let Some(stop) = &mut self.stop {
            match stop.step(pet)? {
                Step::Done => self.stop = None,
                step => return Ok(step),
            }
        }
        let Some(leader) = pet.leader().filter(|_| pet.is_led) else { return Ok(Step::Done) };
        if self.should_stop(pet, &leader)? {
            return self.make_a_stop(pet);
        }
        self.pursuit.step(pet, &leader, AHEAD)?;
        if leader.is_moving {
            pet.needs.mood += pet.config.walks.mood_rate.over(TURN);
        }
        Ok(if self.pursuit.has_owner_stopped(pet) { Step::Done } else { Step::Do(Doing::Walk) })
    }
}

impl Walk {
    fn should_stop(&self, pet: &Pet, leader: &Owner) -> Result<bool> {
        Ok((pet.now >= self.next_stop || pet.needs_toilet())
            && pet.doing == Doing::Walk
            && pet.is_new_second()
            && pet.nature.has_bladder()
            && pet.gap_to(leader) <= AHEAD
            && pet.world.block_matches(pet.floor(), &pet.config.walks.floors.0)?)
    }

    fn make_a_stop(&mut self, pet: &mut Pet) -> Result<Step> {
        let config = &pet.config.walks;
        self.pursuit = Pursuit::default();
        self.next_stop = pet.now + config.stop_every.roughly();
        self.stop = Some(Relief::begin(pet, config.squat_time.0, Some(config.scratch_time)));
        pet.needs.relieved_for = config.relief_time.as_seconds();
        pet.id.halt().map(|()| Step::Do(Doing::Toilet))
    }
}
