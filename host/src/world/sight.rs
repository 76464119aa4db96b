//! What lies along an entity's line of sight.

use glam::DVec3;

use super::{Body, EntityId, World};

impl World {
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
