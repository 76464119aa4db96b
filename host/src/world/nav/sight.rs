//! What a straight line of sight meets.

use glam::DVec3;

use super::footing::points_along;
use crate::model::space::{Region, cell_of};
use crate::world::entity::Body;
use crate::world::terrain::TerrainView;

/// Whether no block stands between two points.
pub(crate) fn can_see(terrain: TerrainView, from: DVec3, to: DVec3) -> bool {
    !terrain.has_in(Region::between(cell_of(from), cell_of(to)), |block| block.shape.blocks_sight())
        || !points_along(from, to).any(|at| terrain.shape_at_point(at).blocks_sight())
}

/// How far a ray goes before it enters a body's hit box, if it does.
pub(crate) fn distance_to_hit_box(origin: DVec3, direction: DVec3, body: &Body) -> Option<f64> {
    let half = DVec3::new(body.size.width, body.size.height, body.size.width) / 2.0;
    let mut enters = 0.0_f64;
    let mut leaves = f64::INFINITY;
    for axis in 0..3 {
        let low = body.centre()[axis] - half[axis] - origin[axis];
        let high = body.centre()[axis] + half[axis] - origin[axis];
        if direction[axis] != 0.0 {
            let to_low = low / direction[axis];
            let to_high = high / direction[axis];
            enters = enters.max(to_low.min(to_high));
            leaves = leaves.min(to_low.max(to_high));
        } else if low > 0.0 || high < 0.0 {
            return None;
        }
    }
    (enters <= leaves).then_some(enters)
}
