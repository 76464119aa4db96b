//! Going back to where it belongs, after an errand has taken it away.

use petwright_sdk::{Result, Vec3, json};

use super::{Activity, Step, Urge, Urgency, Want};
use crate::doing::Doing;
use crate::pet::{Pet, is_in_view};
use crate::trip::{Progress, Trip};

pub const URGE: Urge = Urge::new("go-home", Urgency::Pastime, wants);

/// This near is as good as there, for a pet whose place someone else is in.
const BESIDE: f64 = 3.5;
const MOST_NEIGHBOURS: u32 = 8;

fn wants(pet: &Pet) -> Result<Want> {
    let Some((home, radius)) = pet.home()?.filter(|(home, radius)| home.distance(pet.at) > *radius) else {
        return Ok(Want::No);
    };
    if !pet.id.is_safe_at(home)? && radius < BESIDE {
        return Ok(Want::ButCannot(None));
    }
    if home.distance(pet.at) <= BESIDE && is_taken(pet, home)? {
        return Ok(Want::No);
    }
    let within = radius / 2.0;
    // The host finds a long way a stretch at a time, so one search can't tell whether there is one.
    let is_far = home.distance(pet.at) > pet.config.search.range * 2.0;
    let may_get_there = is_far || pet.can_reach(home, within)?;
    Ok(Want::if_able(
        may_get_there.then(|| GoHome(Trip::new(pet, home, within).making_room())),
        "it is away from where it belongs",
    ))
}

fn is_taken(pet: &Pet, home: Vec3) -> Result<bool> {
    for other in pet.world.nearest(home, BESIDE, &json!({"not": {"kind": "item"}}), MOST_NEIGHBOURS)? {
        let body = other.body()?;
        let apart = body.at - home;
        let is_there = apart.x.abs().max(apart.z.abs()) < (body.width + pet.size.width) / 2.0 && apart.y.abs() < 1.0;
        if is_there && other != pet.id && is_in_view(other)? {
            return Ok(true);
        }
    }
    Ok(false)
}

struct GoHome(Trip);

impl Activity for GoHome {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        Ok(match self.0.step(pet)? {
            Progress::Underway => Step::Do(Doing::Go),
            Progress::Arrived => Step::Done,
            Progress::Blocked | Progress::Late => Step::Stuck,
        })
    }
}
