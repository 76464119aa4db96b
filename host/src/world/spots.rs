//! Finding room for a body: beside an entity, or on a floor.

use glam::DVec3;

use super::{Body, EntityId, Region, Size, World};

/// How far from the preferred place, and from the anchor, room is looked for.
const SEARCH_RADIUS: i32 = 2;
/// How far below a point a floor is looked for.
const DEEPEST_LANDING: i32 = 32;

impl World {
    /// Where an entity could stand on a floor at or below a point, even one that flies.
    pub(crate) fn foothold(&self, id: EntityId, near: DVec3) -> Option<DVec3> {
        let body = &self.entities[id];
        let footing = self.footing_for(body.realm, body.size, false);
        let below = (0..=DEEPEST_LANDING).map(|drop| near.with_y(near.y.floor() - f64::from(drop)));
        footing.ground(near).or_else(|| below.take_while(|&at| footing.fits(at)).find(|&at| footing.has_floor(at)))
    }

    /// The place closest to `preferred` where the body fits in the anchor's sight, and clear of the
    /// anchor if that can be had. Also returns how many places were tried.
    pub(crate) fn spot_beside(
        &self,
        anchor: EntityId,
        preferred: DVec3,
        size: Size,
        is_airborne: bool,
    ) -> (Option<DVec3>, usize) {
        let anchor = &self.entities[anchor];
        let footing = self.footing_for(anchor.realm, size, is_airborne);
        let is_in_sight = |at: DVec3| {
            self.can_see(anchor.realm, anchor.eyes(), at + DVec3::Y * (size.height / 2.0).min(anchor.size.height))
        };
        let is_good = |&at: &DVec3| footing.can_stand(at) && is_in_sight(at);
        let preferred = anchor.at + (preferred - anchor.at).clamp_length_max(size.width + anchor.size.width + 8.0);
        let exact = if is_airborne { preferred } else { preferred.with_y(preferred.y.floor()) };
        if !overlaps(anchor, exact, size) && is_good(&exact) {
            return (Some(exact), 1);
        }
        let nodes = [preferred, anchor.at]
            .into_iter()
            .flat_map(|centre| Region::around(footing.node_at(centre), SEARCH_RADIUS).cells());
        let mut options: Vec<_> = nodes.map(|node| footing.stance(node)).filter(|&at| footing.has_floor(at)).collect();
        options.sort_by_cached_key(|&at| (overlaps(anchor, at, size), at.distance_squared(preferred).to_bits()));
        (options.iter().copied().find(is_good), 2 * (2 * SEARCH_RADIUS as usize + 1).pow(3))
    }
}

fn overlaps(anchor: &Body, at: DVec3, size: Size) -> bool {
    let apart = at - anchor.at;
    apart.x.abs().max(apart.z.abs()) < (anchor.size.width + size.width) / 2.0
        && (-size.height..anchor.size.height).contains(&apart.y)
}
