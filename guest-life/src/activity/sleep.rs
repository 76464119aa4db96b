//! Sleeping: finding a place, settling, and waking.

use petwright_sdk::{Entity, Result, Vec3, emit, json};

use super::{Activity, Step, Urge, Urgency, Want};
use crate::berth::Berth;
use crate::doing::Doing;
use crate::pet::Pet;
use crate::species::Habit;
use crate::trip::Progress;
use crate::{TURN, needs};

pub const URGE: Urge = Urge::new("sleep", Urgency::Tiredness, wants).resumed_by(resume);

fn wants(pet: &Pet) -> Result<Want> {
    let is_sleepy = pet.is_tired() || (pet.is_idle && pet.surroundings.is_night(pet.world)?);
    if !is_sleepy || has_to_keep_up(pet) || pet.is_staying_up()? {
        return Ok(Want::No);
    }
    let why = if pet.is_tired() { "it is tired" } else { "it is night" };
    Ok(Want::to(Sleep::going_to(Berth::choose(pet)?, Until::Rested), why))
}

/// It would only be woken again by being left behind.
fn has_to_keep_up(pet: &Pet) -> bool {
    pet.leader().is_some_and(|leader| {
        leader.is_moving || (pet.gap_to(&leader) > pet.config.movement.idle_radius && !pet.memory.is_cut_off)
    })
}

fn resume(pet: &Pet) -> Result<Want> {
    // It would have fallen asleep so far from its owner only if it was cut off.
    let far_leader = pet.leader().filter(|leader| pet.gap_to(leader) > pet.config.sleep.wake_distance);
    if far_leader.is_some_and(|leader| pet.can_reach(leader.at, pet.config.movement.idle_radius) == Ok(true)) {
        return Ok(Want::No);
    }
    let sleep = Sleep::carrying_on(pet, Until::Rested)?;
    Ok(sleep.map_or(Want::No, |sleep| Want::to(sleep, "it hasn't had its sleep out")))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Until {
    Rested,
    Dawn,
    OwnerRises,
}

pub struct Sleep {
    berth: Berth,
    stage: Stage,
    until: Until,
}

enum Stage {
    Going,
    Settling { doing: Doing, until: u64 },
    Asleep { at: Vec3 },
}

impl Sleep {
    pub fn going_to(berth: Berth, until: Until) -> Self {
        Self { berth, stage: Stage::Going, until }
    }

    /// For a pet that is asleep already, on nothing that another has taken.
    pub fn carrying_on(pet: &Pet, until: Until) -> Result<Option<Self>> {
        let berth = if pet.doing == Doing::Sleep { Berth::at(pet, pet.at)? } else { None };
        Ok(berth.map(|berth| Self { berth, stage: Stage::Asleep { at: pet.at }, until }))
    }

    fn go(&mut self, pet: &mut Pet) -> Result<Step> {
        match self.berth.step(pet)? {
            Progress::Underway => {}
            Progress::Arrived if pet.id.hazard(pet.at)?.is_some() => return Ok(Step::Stuck),
            Progress::Arrived => return self.settle(pet),
            Progress::Blocked => return Ok(Step::Done),
            Progress::Late => self.berth = Berth::close_by(pet)?,
        }
        Ok(Step::Do(Doing::Go))
    }

    fn settle(&mut self, pet: &mut Pet) -> Result<Step> {
        let rituals = [(Habit::Circle, Doing::Circle), (Habit::Knead, Doing::Knead)];
        let Some((_, doing)) = rituals.into_iter().find(|(habit, _)| pet.nature.does(*habit)) else {
            return self.lie_down(pet);
        };
        self.stage = Stage::Settling { doing, until: pet.now + pet.config.sleep.settle_time.0 };
        pet.voice(pet.nature.sounds.settling.as_ref()).map(|()| Step::Do(doing))
    }

    fn lie_down(&mut self, pet: &mut Pet) -> Result<Step> {
        self.stage = Stage::Asleep { at: pet.at };
        if let Berth::Furniture(visit) = &self.berth {
            visit.piece.kind.reward(pet)?;
        }
        pet.voice(pet.nature.sounds.lying_down.as_ref()).map(|()| Step::Do(Doing::Sleep))
    }

    fn has_slept_enough(&mut self, pet: &Pet) -> Result<bool> {
        if self.until != Until::OwnerRises && pet.surroundings.is_night(pet.world)? {
            self.until = Until::Dawn;
            return Ok(false);
        }
        Ok(match self.until {
            Until::Rested => pet.needs.energy >= pet.config.sleep.rested,
            Until::Dawn => true,
            Until::OwnerRises => !pet.leader().is_some_and(|leader| leader.is_sleeping),
        })
    }
}

impl Activity for Sleep {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        let config = &pet.config.sleep;
        let has_slept_enough = self.has_slept_enough(pet)?;
        if has_slept_enough || pet.is_left_behind(config.wake_distance) {
            if pet.doing == Doing::Sleep {
                needs::stay_up(pet.id, config.stay_up)?;
                if pet.needs.energy >= config.rested && pet.tied_to.is_none() {
                    pet.needs.mood += config.mood;
                }
            }
            return Ok(Step::Done);
        }
        match self.stage {
            Stage::Going => self.go(pet),
            _ if self.berth.is_spoilt(pet)? => Ok(Step::Done),
            Stage::Settling { doing, until } => {
                if doing == Doing::Circle {
                    pet.turn(360.0 / config.settle_time.0.0.div_ceil(TURN.0) as f64)?;
                }
                if pet.now < until { Ok(Step::Do(doing)) } else { self.lie_down(pet) }
            }
            // It has been shoved off its bed, or the floor has gone.
            Stage::Asleep { at } if at.distance(pet.at) > 0.5 => Ok(Step::Done),
            Stage::Asleep { .. } => {
                if pet.is_new_second() && pet.nature.does(Habit::Twitch) && config.twitch_every.comes_round() {
                    emit("twitch", &json!({"id": pet.id.label()?, "story": "twitches in its sleep"}))?;
                }
                Ok(Step::Do(Doing::Sleep))
            }
        }
    }

    fn let_go(&self, pet: Entity) -> Result<()> {
        self.berth.leave(pet)
    }
}
