//! Bedding down beside a sleeping owner. The sleep itself is like any other.

use petwright_sdk::Result;

use super::sleep::{Sleep, Until};
use super::{Urge, Urgency, Want};
use crate::berth::Berth;
use crate::pet::{Owner, Pet};

pub const URGE: Urge = Urge::new("bedtime", Urgency::Bedtime, wants).resumed_by(stays_put);

const WHY: &str = "its owner is asleep";

fn sleeping_leader(pet: &Pet, within: f64) -> Option<Owner> {
    pet.leader().filter(|leader| leader.is_sleeping && pet.gap_to(leader) <= within)
}

fn wants(pet: &Pet) -> Result<Want> {
    let Some(leader) = sleeping_leader(pet, pet.config.sleep.bedtime_range) else { return Ok(Want::No) };
    if pet.is_staying_up()? {
        return Ok(Want::No);
    }
    match stays_put(pet)? {
        Want::No => Ok(Want::to(Sleep::going_to(Berth::beside(pet, &leader)?, Until::OwnerRises), WHY)),
        carrying_on => Ok(carrying_on),
    }
}

/// One that is asleep beside them already has no need to get up.
fn stays_put(pet: &Pet) -> Result<Want> {
    if sleeping_leader(pet, pet.config.sleep.bedside).is_none() {
        return Ok(Want::No);
    }
    Ok(Sleep::carrying_on(pet, Until::OwnerRises)?.map_or(Want::No, |sleep| Want::to(sleep, WHY)))
}
