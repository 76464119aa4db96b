//! What the surroundings do to an entity: peace, the void, walls, water, fire and hard ground.

use super::effects::attempt;
use super::fire::suffer_fire;
use crate::model::action::{Deed, Difficulty};
use crate::model::shape::Shape;
use crate::model::space::cell_of;
use crate::model::species::Movement;
use crate::model::time::seconds;
use crate::world::control::ResolvedAttempt;
use crate::world::entity::{EntityId, SpeciesId};
use crate::world::{World, lifetime, motion};

const BREATH_SECONDS: u32 = 15;
/// In blocks.
const LONGEST_SAFE_FALL: f64 = 3.0;
const DESPAWN_RETRY_AFTER: u64 = seconds(10);

/// Each entity gets this once a second.
pub(super) fn suffer_surroundings(world: &mut World, id: EntityId) {
    let body = &world.entities[id];
    let is_in_void = world.worlds.terrain(body.world).is_in_void(body.at);
    if !world.entities.species_of(id).mob && !body.is_player() {
        if is_in_void {
            lifetime::remove(world, id, "void");
        }
        return;
    }
    if !world.entities.is_active(id) || (world.entities.is_invulnerable(id) && !is_in_void) {
        return;
    }
    despawn_if_hostile_in_peace(world, id);
    if is_in_void {
        harm(world, id, "void", 4.0);
    }
    if is_in_a_wall(world, id) {
        harm(world, id, "suffocation", 1.0);
    }
    hold_breath(world, id);
    suffer_fire(world, id);
}

fn despawn_if_hostile_in_peace(world: &mut World, id: EntityId) {
    let is_peaceful = world.worlds[world.entities[id].world].weather.difficulty == Difficulty::Peaceful;
    if is_peaceful && world.entities.species_of(id).hostile && world.sim.timers[id.slot()].spared_until <= world.now() {
        world.sim.timers[id.slot()].spared_until = world.now() + DESPAWN_RETRY_AFTER;
        attempt(world, ResolvedAttempt::by(&world.entities[id], Deed::Despawn).because("peaceful"));
    }
}

fn is_in_a_wall(world: &World, id: EntityId) -> bool {
    let body = &world.entities[id];
    world.entities.species_of(id).movement != Movement::Direct
        && world.worlds.terrain(body.world).shape_at_point(body.eyes()) == Shape::Solid
}

fn hold_breath(world: &mut World, id: EntityId) {
    let before = world.sim.timers[id.slot()].seconds_submerged;
    let is_holding_breath = world.entities.species_of(id).drowns && is_submerged(world, id);
    let seconds_submerged = if is_holding_breath { before.saturating_add(1) } else { 0 };
    // To write it for nothing would have its other timers looked at too.
    if seconds_submerged != before {
        world.sim.timers[id.slot()].seconds_submerged = seconds_submerged;
    }
    if seconds_submerged > BREATH_SECONDS {
        harm(world, id, "drowning", 2.0);
    }
}

pub(crate) fn hurt_by_fall(world: &mut World, id: EntityId, distance: f64) {
    if distance > LONGEST_SAFE_FALL && world.entities[id].species != SpeciesId::ITEM {
        harm(world, id, "fall", (distance - LONGEST_SAFE_FALL).ceil());
    }
}

pub(super) fn harm(world: &mut World, id: EntityId, cause: &str, amount: f64) {
    attempt(world, ResolvedAttempt::by_surroundings(&world.entities[id], Deed::Damage, cause).amount(amount));
}

pub(super) fn is_submerged(world: &World, id: EntityId) -> bool {
    motion::footing(world, id).is_submerged(world.entities[id].at)
}

pub(super) fn is_rained_on(world: &World, id: EntityId) -> bool {
    let body = &world.entities[id];
    world.worlds[body.world].weather.rain && world.worlds.terrain(body.world).is_under_sky(cell_of(body.eyes()))
}
