//! Going back to where it belongs, after an errand has taken it away.

use petwright_sdk::{Result, Vec3, json};

use super::{Activity, Step, Urge, Urgency, Want};
use crate::doing::Doing;
use crate::pet::Pet;
use crate::trip::{Progress, Trip};

pub const URGE: Urge = Urge::new("go-home", Urgency::Pastime, wants);

/// This near is as good as there, for a pet whose place someone else is in.
const BESIDE: f64 = 3.5;

fn wants(pet: &Pet) -> Result<Want> {
    let Some((home, radius)) = pet.home()?.filter(|(home, radius)| home.distance(pet.at) > *radius) else {
        return Ok(Want::No);
    };
    if !pet.id.is_safe_at(home)? && radius < BESIDE {
        return Ok(Want::ButCannot);
    }
    if home.distance(pet.at) <= BESIDE && is_taken(pet, home)? {
        return Ok(Want::No);
    }
    let within = radius / 2.0;
    // The host finds a long way a stretch at a time, so one search can't tell whether there is one.
    let is_far = home.distance(pet.at) > pet.config.search.range * 2.0;
    let may_get_there = is_far || pet.id.nearest_reachable(&[home], within)?.is_some();
    Ok(Want::if_able(
        may_get_there.then(|| GoHome(Trip::new(pet, home, within).making_room())),
        "it is away from where it belongs",
    ))
}

fn is_taken(pet: &Pet, home: Vec3) -> Result<bool> {
    let standing = json!({"not": {"kind": "item"}});
    Ok(pet.world.nearest(home, pet.size.width + 1.0, &standing, 2)?.into_iter().any(|other| other != pet.id))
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
