//! Moving an entity at once, with no journey.

use glam::DVec3;

use super::coasting::Coast;
use super::journey::halt;
use super::state::Motion;
use crate::model::event::{EntitySummary, HostEvent};
use crate::model::space::{WORLD_EDGE, wrap_degrees};
use crate::world::entity::{AttributeId, AttributeValue, Body, EntityId};
use crate::world::terrain::WorldId;
use crate::world::{Details, SubscriptionEvent, SubscriptionKind, World, lifetime, state};

/// A game may hear from its players only a few times a second.
const TICKS_THAT_A_REPORTED_MOVE_LASTS: u8 = 5;

/// Everything that moves an entity ends here.
#[inline(always)]
pub(super) fn relocate(world: &mut World, id: EntityId, world_id: WorldId, at: DVec3) {
    let is_in_another_chunk = world.entities.move_to(id, world_id, at);
    if is_in_another_chunk {
        lifetime::unload_if_stranded(world, id);
    }
}

/// As [`relocate`], and ends whatever motion it had.
pub(super) fn stop_and_relocate(world: &mut World, id: EntityId, world_id: WorldId, at: DVec3) {
    halt(world, id);
    let motion = &mut world.motions[id];
    motion.fall = None;
    motion.gaze = None;
    motion.last_search = None;
    relocate(world, id, world_id, at.clamp(DVec3::splat(-WORLD_EDGE), DVec3::splat(WORLD_EDGE)));
}

/// Puts an entity somewhere in its world, with no event.
pub(crate) fn put(world: &mut World, id: EntityId, at: DVec3, yaw: f64) {
    world.entities.set_yaw(id, wrap_degrees(yaw));
    stop_and_relocate(world, id, world.entities[id].world, at);
}

pub(crate) fn teleport(world: &mut World, id: EntityId, world_id: WorldId, to: DVec3) {
    announce_teleport(world, id, world_id, to);
    state::set_attribute(world, id, AttributeId::RIDING, AttributeValue::None);
    stop_and_relocate(world, id, world_id, to);
}

/// Tells the trace, the guests, the claims and its riders that an entity is about to be moved at once.
pub(super) fn announce_teleport(world: &mut World, id: EntityId, world_id: WorldId, to: DVec3) {
    let entity = EntitySummary { world: world.worlds[world_id].name.clone(), at: to, ..state::summary(world, id) };
    world.emit(HostEvent::Teleport { entity });
    let details = Details::Teleported { new_world: world.entities[id].world != world_id };
    world.journal.publish(SubscriptionEvent::about(id, SubscriptionKind::Teleported).with(details));
    world.claims.reconsider(id);
    world.motions.just_teleported.insert(id);
}

/// Puts an entity where a `move` action says it is. It keeps its goal, and finds a new way there.
pub(crate) fn take_reported_move(world: &mut World, id: EntityId, to: DVec3, yaw: Option<f64>) {
    let Body { world: world_id, at, yaw: old_yaw, .. } = world.entities[id];
    let yaw = yaw.unwrap_or(old_yaw);
    if to != at {
        world.motions.moving_for[id.slot()] = TICKS_THAT_A_REPORTED_MOVE_LASTS + 1;
    }
    if (to != at || yaw != old_yaw) && !matches!(world.motions.by_slot.note(id.slot()), Coast::Carried) {
        world.motions[id].gaze = None;
        if to != at {
            lose_the_way(&mut world.motions[id]);
        }
    }
    world.entities.set_yaw(id, yaw);
    relocate(world, id, world_id, to);
}

fn lose_the_way(motion: &mut Motion) {
    motion.settled_at = None;
    motion.fall = None;
    if let Some(journey) = &mut motion.journey
        && journey.planned_at.is_some()
    {
        journey.route.clear();
    }
}
