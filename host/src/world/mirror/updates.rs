//! What a mirror tells its game at the end of a tick. It looks only at the entities that have been touched.

use super::details;
use super::knowledge::GameKnowledge;
use crate::model::event::{HostEvent, Rounded};
use crate::model::pose::{Handle, Pose};
use crate::world::World;
use crate::world::entity::{EntityId, Scope, Touch};

/// Given `poses`, a move or turn within a world goes there, and not in an event.
pub(in crate::world) fn send_updates(world: &mut World, game: &mut GameKnowledge, mut poses: Option<&mut Vec<Pose>>) {
    if world.guards.take_has_changed() {
        world.entities.touch_all(Touch::Body);
    }
    if world.journal.changes.has_new_declarations() {
        world.entities.touch_all(Touch::Attributes);
    }
    let follow_poses = do_guards_follow_poses(world);
    game.make_room(world.entities.slot_count());
    for slot in 0..world.entities.slot_count() {
        let touch = match world.entities.take_touch(slot) {
            Touch::Reported | Touch::Pose if follow_poses => Touch::Body,
            touch => touch,
        };
        if touch > Touch::Reported
            && let Some(id) = world.entities.in_slot(slot)
        {
            send_update(world, game, id, touch, poses.as_deref_mut());
        }
    }
    world.journal.changes.clear();
}

/// A guard may ask about a pose, or about an attribute that only an entity in some pose has.
fn do_guards_follow_poses(world: &World) -> bool {
    world.guards.read_poses()
        || world.entities.attributes.iter().any(|(_, attribute)| match &attribute.scope {
            Scope::Matching(patterns) => patterns.iter().any(|pattern| pattern.reads_pose()),
            _ => false,
        })
}

fn send_update(world: &mut World, game: &mut GameKnowledge, id: EntityId, touch: Touch, poses: Option<&mut Vec<Pose>>) {
    let mut changes = None;
    if touch > Touch::Pose {
        if world.journal.changes.has_appeared(id) {
            game.forget(id);
        }
        changes = details::catch_up(world, game.details_mut(id), id, touch);
    }

    let body = &world.entities[id];
    let old = game.replace_place(body);
    let has_new_world = old.is_none_or(|old| old.world != body.world);
    let mut at = old.is_none_or(|old| old.at != body.at).then_some(body.at);
    let mut yaw = old.is_none_or(|old| old.yaw != body.yaw).then_some(Rounded(body.yaw));
    if has_new_world {
        changes.get_or_insert_default().world = Some(world.worlds[body.world].name.clone());
    } else if let Some(poses) = poses
        && (at.is_some() || yaw.is_some())
    {
        poses.push(Pose { entity: Handle::from_bits(id.bits()), at: body.at.into(), yaw: body.yaw });
        at = None;
        yaw = None;
    }
    if at.is_some() || yaw.is_some() || changes.is_some() {
        world.emit(HostEvent::Update { id: world.entities.label(id).clone(), at, yaw, changes });
    }
}
