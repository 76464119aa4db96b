//! Where a body of a given size fits, stands, and can go in a straight line.

use glam::{DVec3, IVec3};

use crate::model::shape::Shape;
use crate::model::space::{HitBox, Region, cell_of, floor};
use crate::world::terrain::TerrainView;

/// Keeps a box that only touches a block from counting as inside it.
pub(super) const SKIN: f64 = 1e-4;
/// The spacing of the checks along a straight line. It is less than any gap a body could fall through.
const STRIDE: f64 = 0.25;
/// The longest straight line that is checked at once.
pub(crate) const LONGEST_STRAIGHT_LINE: f64 = 48.0;
/// A body that fills more cells than this is too big to search for.
const GIANT_CELLS: f64 = 100.0;

/// The terrain as one body meets it.
#[derive(Clone, Copy)]
pub(crate) struct Footing<'a> {
    terrain: TerrainView<'a>,
    pub(super) size: HitBox,
    pub(crate) is_airborne: bool,
    keeps_to_loaded: bool,
}

/// How many whole cells a length takes.
fn cells_for(length: f64) -> f64 {
    -f64::from(floor(-length))
}

fn is_on_a_level(at: DVec3) -> bool {
    f64::from(at.y as i32) == at.y
}

/// Points along a line, ending with `to`.
pub(super) fn points_along(from: DVec3, to: DVec3) -> impl Iterator<Item = DVec3> {
    let count = cells_for(from.distance(to) / STRIDE).max(1.0);
    (1..=count as u32).map(move |step| from + (to - from) * (f64::from(step) / count))
}

impl<'a> Footing<'a> {
    pub(crate) fn new(terrain: TerrainView<'a>, size: HitBox, is_airborne: bool) -> Self {
        Self { terrain, size, is_airborne, keeps_to_loaded: true }
    }

    /// For a player, who may go where chunks are unloaded.
    pub(crate) fn beyond_loaded_chunks(self) -> Self {
        Self { keeps_to_loaded: false, ..self }
    }

    pub(crate) fn is_giant(&self) -> bool {
        cells_for(self.size.width).powi(2) * cells_for(self.size.height) > GIANT_CELLS
    }

    /// The cells that the body fills as it goes from one point to another, and some beside them.
    fn span(&self, a: DVec3, b: DVec3) -> Region {
        let half = (self.size.width / 2.0 - SKIN).max(0.0);
        let top = (self.size.height - SKIN).max(SKIN);
        Region {
            min: cell_of(a.min(b) + DVec3::new(-half, SKIN, -half)),
            max: cell_of(a.max(b) + DVec3::new(half, top, half)),
        }
    }

    /// The cells under its feet. Touching the edge of a block is enough to stand on it.
    fn underfoot(&self, a: DVec3, b: DVec3) -> Region {
        let half = self.size.width / 2.0 + SKIN;
        Region {
            min: cell_of(a.min(b) + DVec3::new(-half, -0.5, -half)),
            max: cell_of(a.max(b) + DVec3::new(half, -0.5, half)),
        }
    }

    pub(super) fn shape(&self, at: IVec3) -> Shape {
        self.terrain.shape_at(at)
    }

    fn is_free(&self, region: Region) -> bool {
        !self.terrain.has_shape_in(region, |shape| shape.obstructs() || shape == Shape::Burning)
    }

    fn may_enter(&self, at: DVec3) -> bool {
        !self.keeps_to_loaded || self.terrain.is_loaded(at)
    }

    pub(crate) fn fits(&self, at: DVec3) -> bool {
        self.may_enter(at) && self.is_free(self.span(at, at))
    }

    pub(crate) fn is_swimming(&self, at: DVec3) -> bool {
        self.shape(cell_of(at + DVec3::Y * SKIN)) == Shape::Water
    }

    /// Whether something stops it falling.
    pub(crate) fn is_held_up(&self, at: DVec3) -> bool {
        (is_on_a_level(at) && self.terrain.has_shape_in(self.underfoot(at, at), Shape::obstructs))
            || self.is_swimming(at)
    }

    /// Whether it would choose to be here, given that it fits.
    pub(super) fn has_floor(&self, at: DVec3) -> bool {
        let is_safe =
            || !self.terrain.has_shape_in(self.span(at, at).at_level(at.y as i32 - 1), |shape| shape == Shape::Burning);
        self.is_airborne
            || (is_on_a_level(at) && self.terrain.has_shape_in(self.underfoot(at, at), Shape::is_floor) && is_safe())
            || self.is_swimming(at)
    }

    pub(super) fn can_stand(&self, at: DVec3) -> bool {
        self.fits(at) && self.has_floor(at)
    }

    /// Whether it fits all the way along a line, floor or no floor.
    pub(crate) fn can_sweep(&self, from: DVec3, to: DVec3) -> bool {
        if self.terrain.is_all_loaded() && self.is_free(self.span(from, to)) {
            return true;
        }
        let mut last = from;
        for at in points_along(from, to) {
            if !self.may_enter(at) || !self.is_free(self.span(last, at)) {
                return false;
            }
            last = at;
        }
        true
    }

    /// Whether it can walk, or fly, in a straight line.
    pub(crate) fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        if from.distance_squared(to) > (LONGEST_STRAIGHT_LINE + 1.0).powi(2) || (!self.is_airborne && from.y != to.y) {
            return false;
        }
        let is_paved = || {
            is_on_a_level(from) && !self.terrain.has_shape_in(self.underfoot(from, to), |shape| shape != Shape::Solid)
        };
        self.can_sweep(from, to)
            && (self.is_airborne || is_paved() || points_along(from, to).all(|at| self.has_floor(at)))
    }

    /// The place to stand that a rough position means: there, or a little above or below, or in the
    /// middle of that block.
    pub(crate) fn ground(&self, at: DVec3) -> Option<DVec3> {
        let level = if self.is_airborne { at } else { at.with_y(floor(at.y + SKIN).into()) };
        if self.can_stand(level) {
            return Some(level);
        }
        let centred = self.stance(self.node_at(level));
        for rise in [0.0, 1.0, -1.0, -2.0, 2.0, -3.0] {
            for option in [level + DVec3::Y * rise, centred + DVec3::Y * rise] {
                if self.can_stand(option) {
                    return Some(option);
                }
            }
        }
        None
    }

    /// Paths run over a grid of nodes, each the lowest corner of the cells that the body would fill.
    pub(super) fn stance(&self, node: IVec3) -> DVec3 {
        let half = cells_for(self.size.width) / 2.0;
        node.as_dvec3() + DVec3::new(half, 0.0, half)
    }

    pub(super) fn node_at(&self, at: DVec3) -> IVec3 {
        let half = cells_for(self.size.width) / 2.0;
        cell_of(at + DVec3::new(0.5 - half, SKIN, 0.5 - half))
    }
}
