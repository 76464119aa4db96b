//! Pets that are moved directly, such as fish and ghasts, circle their owner.

use petwright_sdk::{Ticks, Vec3};

use crate::config::Movement;
use crate::follow::{Owner, Pet, Turn, clearance};

/// Easing cuts the corner of the circle a little, which this makes up for.
const MARGIN: f64 = 1.02;
/// How far it rises and sinks, and how many times in a turn.
const BOB: f64 = 0.15;
const BOBS_PER_TURN: f64 = 3.0;

/// Where on its circle a pet belongs now.
pub fn point(owner: &Owner, width: f64, height: f64, config: &Movement, now: u64) -> Vec3 {
    // Each owner's pet is at its own point of the turn, so that a crowd doesn't move in step.
    let period = config.orbit_period.0;
    let turn = ((now + 37 * owner.id.slot() as u64) % period) as f64 / period as f64;
    let lift =
        (0.65 * owner.height - height / 2.0).max(2.0 * BOB) + BOB * Vec3::facing(-360.0 * BOBS_PER_TURN * turn).x;
    owner.at + Vec3::facing(360.0 * turn) * (MARGIN * clearance(owner, width)) + Vec3::UP * lift
}

pub fn step(pet: &Pet, owner: &Owner, Turn { config, zones, now, intents }: &mut Turn) {
    let mut stride = (point(owner, pet.width, pet.height, config, *now) - pet.at) * config.orbit_easing;
    if let Some(longest) = pet.own_speed().map(|speed| speed * Ticks(1).as_seconds())
        && stride.length() > longest
    {
        stride = stride * (longest / stride.length());
    }
    // Its owner's own place is never banned.
    let to = Some(pet.at + stride).filter(|&to| !zones.contain(owner.world, to)).unwrap_or(owner.at);
    intents.place(pet.id, to, stride.yaw());
}
