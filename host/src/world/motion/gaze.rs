//! Where an entity looks, and what lies along its line of sight.

use glam::DVec3;

use crate::work;
use crate::world::entity::{Entities, EntityId};
use crate::world::{World, nav};

/// How far ahead an entity looks when nothing has caught its eye.
const IDLE_GAZE_DISTANCE: f64 = 16.0;

#[derive(Clone, Copy, Debug)]
pub(crate) enum Gaze {
    Point(DVec3),
    Entity(EntityId),
}

pub(super) fn face(entities: &mut Entities, id: EntityId, point: DVec3) {
    let ahead = point - entities[id].at;
    if ahead.x.abs().max(ahead.z.abs()) > 1e-9 {
        entities.set_yaw(id, libm::atan2(-ahead.x, ahead.z).to_degrees());
    }
}

/// The point that it is looking at.
pub(crate) fn gaze_point(world: &World, id: EntityId) -> DVec3 {
    if let Some(point) = fixed_gaze_point(world, id) {
        return point;
    }
    let body = &world.entities[id];
    let (sin, cos) = libm::sincos(body.yaw.to_radians());
    body.eyes() + DVec3::new(-sin, 0.0, cos) * IDLE_GAZE_DISTANCE
}

fn fixed_gaze_point(world: &World, id: EntityId) -> Option<DVec3> {
    match world.motions[id].gaze? {
        Gaze::Point(point) => Some(point),
        Gaze::Entity(other) => world.entities.is_here(other).then(|| world.entities[other].centre()),
    }
}

pub(crate) fn look(world: &mut World, id: EntityId, gaze: Gaze) {
    world.motions[id].gaze = Some(gaze);
    turn_to_gaze(world, id);
}

/// One that is on its way somewhere faces the way that it is going.
pub(super) fn turn_to_gaze(world: &mut World, id: EntityId) {
    if world.motions[id].journey.is_none()
        && let Some(point) = fixed_gaze_point(world, id)
    {
        face(&mut world.entities, id, point);
    }
}

/// The entities in range whose hit boxes the viewer's gaze meets before any block, nearest first.
pub(crate) fn in_line_of_sight(world: &World, viewer: EntityId, range: f64) -> Vec<EntityId> {
    let viewer = &world.entities[viewer];
    let eyes = viewer.eyes();
    let Some(direction) = (gaze_point(world, viewer.id) - eyes).try_normalize() else { return Vec::new() };
    let terrain = world.worlds.terrain(viewer.world);
    let mut hits = Vec::new();
    for body in world.entities.around(viewer.world, viewer.at, range) {
        if body.id != viewer.id
            && body.centre().distance(viewer.centre()) <= range + 1e-9
            && !work::is_overspent()
            && let Some(distance) = nav::distance_to_hit_box(eyes, direction, body)
            && nav::can_see(terrain, eyes, eyes + direction * (distance - 1e-6).max(0.0))
        {
            hits.push((distance, body.id));
        }
    }
    work::spend_on_sort(hits.len());
    hits.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    hits.into_iter().map(|(_, id)| id).collect()
}
