//! Finding room for a body: beside an entity, on a floor, or along a leap.

use glam::{DVec3, IVec3};

use super::footing::Footing;
use super::sight::can_see;
use crate::model::space::{HitBox, Region};
use crate::work;
use crate::world::entity::Body;
use crate::world::terrain::TerrainView;

/// How far from the preferred place, and from the anchor, room is looked for.
const SEARCH_RADIUS: i32 = 2;
/// How far below a point a floor is looked for.
const DEEPEST_LANDING: i32 = 32;
/// These two are in blocks.
const LONGEST_LEAP: f64 = 8.0;
const LEAP_CLEARANCE: f64 = 0.25;

/// Where a body could stand on a floor at or below a point, even one that flies.
pub(crate) fn foothold(terrain: TerrainView, size: HitBox, near: DVec3) -> Option<DVec3> {
    let footing = Footing::new(terrain, size, false);
    let below = (0..=DEEPEST_LANDING).map(|drop| footing.settle(near.with_y(near.y.floor() - f64::from(drop))));
    footing.ground(near).or_else(|| below.take_while(|&at| footing.fits(at)).find(|&at| footing.has_floor(at)))
}

/// The place closest to `preferred` where the body fits in the anchor's sight, and clear of the
/// anchor if that can be had.
pub(crate) fn spot_beside(
    terrain: TerrainView,
    anchor: &Body,
    preferred: DVec3,
    size: HitBox,
    is_airborne: bool,
) -> Option<DVec3> {
    let footing = Footing::new(terrain, size, is_airborne);
    let middle = DVec3::Y * (size.height / 2.0).min(anchor.size.height);
    let is_good = |at: DVec3| footing.can_stand(at) && can_see(terrain, anchor.eyes(), at + middle);
    let preferred = anchor.at + (preferred - anchor.at).clamp_length_max(size.width + anchor.size.width + 8.0);
    let is_clear_and_good = |at: DVec3| !overlaps(anchor.at, anchor.size, at, size) && is_good(at);
    let exact = if is_airborne { preferred } else { footing.settle(preferred) };
    if is_clear_and_good(exact) {
        return Some(exact);
    }
    // A path is a little lower than the grass beside it, so the floor may be in the next level up or down.
    for next_level in [DVec3::Y, DVec3::NEG_Y].map(|rise| footing.settle(preferred + rise)) {
        if !is_airborne && (next_level.y - preferred.y).abs() < 0.25 && is_clear_and_good(next_level) {
            return Some(next_level);
        }
    }

    if let Some(close_by) = places_close_to(footing, preferred).find(|&at| is_clear_and_good(at)) {
        return Some(close_by);
    }

    let mut options = Vec::new();
    for centre in [preferred, anchor.at] {
        for node in Region::around(footing.node_at(centre), SEARCH_RADIUS).cells() {
            work::spend(30);
            let at = footing.stance(node);
            if footing.has_floor(at) {
                options.push(at);
            }
        }
    }
    work::spend_on_sort(options.len());
    options.sort_by_cached_key(|&at| {
        (overlaps(anchor.at, anchor.size, at, size), at.distance_squared(preferred).to_bits())
    });
    options.into_iter().find(|&at| work::is_overspent() || is_good(at))
}

/// The places on the grid that are close to a point, nearest first. On a slope one of them nearly always serves.
fn places_close_to(footing: Footing, point: DVec3) -> impl Iterator<Item = DVec3> {
    /// Every place that is nearer than this is in one of the nine columns round the point.
    const CLOSE: f64 = 1.5;
    let (middle, reach) = (footing.node_at(point), IVec3::new(1, SEARCH_RADIUS, 1));
    let mut places = Vec::new();
    for node in (Region { min: middle - reach, max: middle + reach }).cells() {
        work::spend(30);
        let at = footing.stance(node);
        if at.distance_squared(point) < CLOSE * CLOSE {
            places.push(at);
        }
    }
    work::spend_on_sort(places.len());
    places.sort_by_key(|at| at.distance_squared(point).to_bits());
    places.into_iter().take_while(|_| !work::is_overspent())
}

/// Whether two bodies in these places would be inside each other.
pub(crate) fn overlaps(one: DVec3, one_size: HitBox, other: DVec3, other_size: HitBox) -> bool {
    let apart = other - one;
    apart.x.abs().max(apart.z.abs()) < (one_size.width + other_size.width) / 2.0
        && (-other_size.height..one_size.height).contains(&apart.y)
}

/// The points that a short jump passes through after it leaves `from`, if there is room for it.
pub(crate) fn leap_arc(footing: Footing, from: DVec3, to: DVec3) -> Option<Vec<DVec3>> {
    if from.distance(to) > LONGEST_LEAP {
        return None;
    }
    let height = from.y.max(to.y) + LEAP_CLEARANCE;
    let direct = [from, from.midpoint(to).with_y(height), to];
    // This one clears the edge of a ledge, which the direct one would clip.
    let square = [from, from.with_y(height), to.with_y(height), to];
    for arc in [&direct[..], &square[..]] {
        if arc.windows(2).all(|leg| footing.can_sweep(leg[0], leg[1])) {
            return Some(arc[1..].to_vec());
        }
    }
    None
}
