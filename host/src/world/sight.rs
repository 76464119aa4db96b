//! Where an entity looks, and what lies along its line of sight.

use glam::DVec3;

use super::{Body, EntityId, World};

/// How far ahead an entity looks when nothing has caught its eye.
const IDLE_GAZE: f64 = 16.0;

#[derive(Clone, Copy, Debug)]
pub(super) enum Gaze {
    Point(DVec3),
    Entity(EntityId),
}

pub(super) fn face(body: &mut Body, point: DVec3) {
    let ahead = point - body.at;
    if ahead.x.abs().max(ahead.z.abs()) > 1e-9 {
        body.yaw = libm::atan2(-ahead.x, ahead.z).to_degrees();
    }
}

impl World {
    /// The point that it is looking at.
    pub(crate) fn gaze(&self, id: EntityId) -> DVec3 {
        self.fixed_gaze(id).unwrap_or_else(|| {
            let body = &self.entities[id];
            let (sin, cos) = libm::sincos(body.yaw.to_radians());
            body.eyes() + DVec3::new(-sin, 0.0, cos) * IDLE_GAZE
        })
    }

    fn fixed_gaze(&self, id: EntityId) -> Option<DVec3> {
        match self.entities.motions[id.slot()].gaze? {
            Gaze::Point(point) => Some(point),
            Gaze::Entity(other) => self.entities.is_here(other).then(|| self.entities[other].centre()),
        }
    }

    pub(crate) fn look_at_point(&mut self, id: EntityId, point: DVec3) {
        self.look(id, Gaze::Point(point));
    }

    pub(super) fn look(&mut self, id: EntityId, gaze: Gaze) {
        self.entities.motions[id.slot()].gaze = Some(gaze);
        self.turn_to_gaze(id);
    }

    pub(super) fn turn_to_gaze(&mut self, id: EntityId) {
        if let Some(point) = self.fixed_gaze(id).filter(|_| !self.entities.motions[id.slot()].is_travelling()) {
            face(&mut self.entities[id], point);
        }
    }

    /// The entities in range whose hit boxes the viewer's gaze meets before any block, nearest first.
    pub(crate) fn in_line_of_sight(&self, viewer: EntityId, range: f64) -> Vec<EntityId> {
        let viewer = &self.entities[viewer];
        let Some(direction) = (self.gaze(viewer.id) - viewer.eyes()).try_normalize() else { return Vec::new() };
        let mut hits: Vec<_> = (self.around(viewer.realm, viewer.at, range))
            .filter(|body| body.id != viewer.id && body.centre().distance(viewer.centre()) <= range + 1e-9)
            .filter_map(|body| Some((distance_to_box(viewer.eyes(), direction, body)?, body.id)))
            .filter(|(distance, _)| {
                self.can_see(viewer.realm, viewer.eyes(), viewer.eyes() + direction * (distance - 1e-6).max(0.0))
            })
            .collect();
        hits.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        hits.into_iter().map(|(_, id)| id).collect()
    }
}

/// How far a ray goes before it enters a body's hit box, if it does.
fn distance_to_box(origin: DVec3, direction: DVec3, body: &Body) -> Option<f64> {
    let half = DVec3::new(body.size.width, body.size.height, body.size.width) / 2.0;
    let (mut enters, mut leaves) = (0.0_f64, f64::INFINITY);
    for axis in 0..3 {
        let [low, high] = [-half[axis], half[axis]].map(|side| body.centre()[axis] + side - origin[axis]);
        if direction[axis] != 0.0 {
            let (a, b) = (low / direction[axis], high / direction[axis]);
            (enters, leaves) = (enters.max(a.min(b)), leaves.min(a.max(b)));
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (enters <= leaves).then_some(enters)
}
