//! Riders and leads.

use glam::DVec3;

use super::journey::go;
use super::placement::{announce_teleport, relocate, stop_and_relocate};
use crate::model::time::seconds;
use crate::world::entity::{AttributeId, AttributeValue, Body, Entities, EntityId};
use crate::world::nav::Footing;
use crate::world::{World, state};

/// How far a lead reaches, in blocks.
const LEAD_LENGTH: f64 = 6.0;
/// Farther than this from whoever holds it, a lead slips.
const LEAD_SLIPS_AT: f64 = 12.0;
/// In blocks a second.
const PULL_SPEED: f64 = 6.0;
/// After a pull has failed, only a straight one is tried for this long.
const SNAG_TIME: u64 = seconds(1);
/// To mount something from farther than this is to teleport.
const MOUNTING_REACH: f64 = 8.0;
const TALLEST_PILE: usize = 16;

pub(crate) fn hold_links(world: &mut World) {
    seat_riders(world);
    let now = world.now();
    world.motions.snagged_until.retain(|_, until| *until > now);
    for led in linked_by(world, AttributeId::LEASH) {
        pull_on_lead(world, led);
    }
}

/// For before a chunk is unloaded, so that no rider is left in it by a mount that has just gone.
pub(crate) fn bring_riders_along(world: &mut World) {
    if !world.motions.just_teleported.is_empty() {
        seat_riders(world);
    }
}

fn seat_riders(world: &mut World) {
    // From the bottom of each pile up, so that no rider trails a tick behind.
    let mut riders = linked_by(world, AttributeId::RIDING);
    riders.sort_by_key(|&rider| pile_under(&world.entities, rider).take(TALLEST_PILE).count());
    for rider in riders {
        match partner(&world.entities, rider, AttributeId::RIDING) {
            Some(mount) if !carries(&world.entities, rider, mount) => seat(world, rider, mount),
            _ => unlink(world, rider, AttributeId::RIDING),
        }
    }
    world.motions.just_teleported.clear();
}

fn seat(world: &mut World, rider: EntityId, mount: EntityId) {
    let Body { world: world_id, at, yaw, size, .. } = world.entities[mount];
    world.entities.set_yaw(rider, yaw);
    let body = &world.entities[rider];
    // Under a low ceiling it ducks, rather than be carried with its head in a block.
    let upright = at + DVec3::Y * size.height * 0.8;
    let ducked = upright.min(at + DVec3::Y * (size.height - body.size.height).max(0.0));
    let has_headroom = Footing::new(world.worlds.terrain(world_id), body.size, true).fits(upright);
    let seat = if has_headroom { upright } else { ducked };

    let is_mounting = !world.motions[rider].is_seated;
    let is_out_of_reach = is_mounting && body.at.distance(at).min(body.at.distance(seat)) > MOUNTING_REACH;
    if body.world != world_id || is_out_of_reach || world.motions.just_teleported.contains(&mount) {
        announce_teleport(world, rider, world_id, seat);
        stop_and_relocate(world, rider, world_id, seat);
    } else {
        relocate(world, rider, world_id, seat);
    }
    if is_mounting {
        world.motions[rider].is_seated = true;
    }
}

fn pull_on_lead(world: &mut World, led: EntityId) {
    let body = &world.entities[led];
    let holder = partner(&world.entities, led, AttributeId::LEASH).map(|holder| &world.entities[holder]);
    match holder {
        Some(holder) if holder.world == body.world && holder.at.distance(body.at) <= LEAD_SLIPS_AT => {
            if holder.at.distance(body.at) > LEAD_LENGTH && !world.motions.is_moving(led) {
                let towards = holder.at;
                go(world, led, towards, PULL_SPEED, LEAD_LENGTH / 2.0, None);
                if let Some(journey) = &mut world.motions[led].journey {
                    journey.is_pulled = true;
                }
            }
        }
        _ => unlink(world, led, AttributeId::LEASH),
    }
}

pub(super) fn note_snag(world: &mut World, led: EntityId) {
    let until = world.now() + SNAG_TIME;
    world.motions.snagged_until.entry(led).or_insert(until);
}

fn linked_by(world: &World, link: AttributeId) -> Vec<EntityId> {
    let mut linked = world.entities.having(link);
    linked.retain(|&id| !world.duties.leaves_to_game(&world.entities[id]));
    linked
}

fn partner(entities: &Entities, id: EntityId, link: AttributeId) -> Option<EntityId> {
    entities.linked(id, link).filter(|&other| entities.is_active(other) && entities.is_active(id))
}

fn unlink(world: &mut World, id: EntityId, link: AttributeId) {
    if world.entities.is_here(id) {
        state::set_attribute(world, id, link, AttributeValue::None);
    }
}

/// The entity, its mount, and so on down. It has no end if they ride each other.
fn pile_under(entities: &Entities, top: EntityId) -> impl Iterator<Item = EntityId> {
    std::iter::successors(Some(top), |&rider| entities.linked(rider, AttributeId::RIDING))
}

/// Whether `mount` is somewhere on top of `rider`, or the pile is too tall to tell.
fn carries(entities: &Entities, rider: EntityId, mount: EntityId) -> bool {
    pile_under(entities, mount).enumerate().any(|(depth, under)| under == rider || depth > TALLEST_PILE)
}

/// Whether a lead stops it going there. It can always move closer to what holds it.
pub(super) fn is_held_back(world: &World, id: EntityId, to: DVec3) -> bool {
    let anchor = if let AttributeValue::Position(post) = world.entities.stored(id, AttributeId::TIED_TO) {
        **post
    } else if let Some(holder) = world.entities.linked(id, AttributeId::LEASH)
        && !world.motions.is_moving(holder)
    {
        world.entities[holder].at
    } else {
        return false;
    };
    to.distance(anchor) > LEAD_LENGTH.max(world.entities[id].at.distance(anchor)) + 1e-9
}
