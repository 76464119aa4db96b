//! Nothing in particular: standing about, with a short stroll now and then.

use petwright_sdk::Result;

use super::{Activity, Step, Urge, Urgency, Want};
use crate::orders::Order;
use crate::pet::Pet;

pub const URGE: Urge = Urge::new("idle", Urgency::Idle, wants);

fn wants(pet: &Pet) -> Result<Want> {
    Ok(Want::to(Idle { next_stroll: None, has_room: false }, usual_reason(pet)))
}

pub fn usual_reason(pet: &Pet) -> &'static str {
    if pet.order == Order::Stay { "it was told to stay" } else { "it has nothing else to do" }
}

struct Idle {
    next_stroll: Option<u64>,
    /// Whether it has checked, since it last set off, that it isn't standing inside someone.
    has_room: bool,
}

impl Activity for Idle {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        // A box changes as the next pet gets in, which is this one's cue to get out.
        pet.memory.is_in_toilet &= !pet.is_moving;
        self.has_room &= !(pet.is_moving || (pet.memory.is_in_toilet && pet.sees_change()));
        if self.next_stroll.is_some()
            && !pet.is_moving
            && !std::mem::replace(&mut self.has_room, true)
            && pet.order != Order::Stay
        {
            pet.step_aside(true)?;
        }
        match self.next_stroll {
            Some(due) if pet.now < due => return Ok(Step::Idle),
            Some(_) if pet.may_wander() => stroll(pet)?,
            None if pet.nature.flies => land(pet)?,
            _ => {}
        }
        self.next_stroll = Some(pet.now + pet.config.movement.stroll_every.roughly());
        Ok(Step::Idle)
    }
}

pub fn land(pet: &Pet) -> Result<()> {
    pet.dry_foothold(pet.at)?.map_or(Ok(()), |floor| pet.id.go(floor, pet.amble()))
}

/// It strolls only in a straight line, which takes no search.
fn stroll(pet: &Pet) -> Result<()> {
    let config = &pet.config.movement;
    let bounds = pet.home()?.or(pet.leader().map(|leader| (leader.at, config.idle_radius)));
    match (bounds, pet.random_spot(config.stroll_length)?) {
        (Some((centre, radius)), Some(spot)) if spot.distance(centre) <= radius && pet.id.has_clear_way(spot)? => {
            pet.id.go(spot, pet.amble())
        }
        _ => pet.leader().map_or(Ok(()), |leader| pet.id.look(leader.at)),
    }
}
