//! Where a body of a given size fits, stands, and can go in a straight line.

use glam::{DVec3, IVec3};

use crate::model::shape::Shape;
use crate::model::space::{HitBox, Region, cell_of, floor};
use crate::world::terrain::{PaletteEntry, TerrainView};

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
    pub(super) terrain: TerrainView<'a>,
    pub(super) size: HitBox,
    pub(crate) is_airborne: bool,
    pub(super) keeps_to_loaded: bool,
    /// Whether its paths keep its head above water.
    pub(super) needs_air: bool,
    /// Whether it takes what is harmful for an obstacle.
    shuns_harm: bool,
}

/// How many whole cells a length takes.
fn cells_for(length: f64) -> f64 {
    -f64::from(floor(-length))
}

/// The level of the cells that something at this height could be standing on.
pub(crate) fn level_under(at: DVec3) -> i32 {
    (-1_i32).saturating_sub(floor(-at.y))
}

fn ends_at(block: &PaletteEntry, level: i32, at: DVec3) -> bool {
    (f64::from(level) + block.top - at.y).abs() < SKIN
}

/// Points along a line, ending with `to`.
pub(super) fn points_along(from: DVec3, to: DVec3) -> impl Iterator<Item = DVec3> {
    let count = cells_for(from.distance(to) / STRIDE).max(1.0);
    (1..=count as u32).map(move |step| from + (to - from) * (f64::from(step) / count))
}

impl<'a> Footing<'a> {
    pub(crate) fn new(terrain: TerrainView<'a>, size: HitBox, is_airborne: bool) -> Self {
        Self { terrain, size, is_airborne, keeps_to_loaded: true, needs_air: false, shuns_harm: true }
    }

    /// For a player, who may go where chunks are unloaded.
    pub(crate) fn beyond_loaded_chunks(self) -> Self {
        Self { keeps_to_loaded: false, ..self }
    }

    pub(crate) fn needing_air(self, needs_air: bool) -> Self {
        Self { needs_air, ..self }
    }

    /// For finding a way out of harm, which may lead through some.
    pub(super) fn braving_harm(self) -> Self {
        Self { shuns_harm: false, ..self }
    }

    pub(crate) fn is_giant(&self) -> bool {
        cells_for(self.size.width).powi(2) * cells_for(self.size.height) > GIANT_CELLS
    }

    /// Two corners of the box that the body fills as it goes from one point to another, and some space beside it.
    pub(super) fn span(&self, a: DVec3, b: DVec3) -> (DVec3, DVec3) {
        let half = (self.size.width / 2.0 - SKIN).max(0.0);
        let top = (self.size.height - SKIN).max(SKIN);
        (a.min(b) + DVec3::new(-half, SKIN, -half), a.max(b) + DVec3::new(half, top, half))
    }

    /// The cells of one level that the body is over.
    pub(super) fn columns(&self, at: DVec3, level: i32) -> Region {
        let (low, high) = self.span(at, at);
        Region { min: cell_of(low), max: cell_of(high) }.at_level(level)
    }

    /// The same between two points, with those that it touches. That is enough to stand on.
    fn underfoot(&self, a: DVec3, b: DVec3, level: i32) -> Region {
        let half = self.size.width / 2.0 + SKIN;
        Region { min: cell_of(a.min(b) - half), max: cell_of(a.max(b) + half) }.at_level(level)
    }

    pub(super) fn shape(&self, at: IVec3) -> Shape {
        self.terrain.shape_at(at)
    }

    fn is_free(&self, a: DVec3, b: DVec3) -> bool {
        let (low, high) = self.span(a, b);
        !self.terrain.has_between(low, high, |block| block.shape.obstructs() || (self.shuns_harm && block.is_harmful()))
    }

    fn may_enter(&self, at: DVec3) -> bool {
        !self.keeps_to_loaded || self.terrain.is_loaded(at)
    }

    pub(crate) fn fits(&self, at: DVec3) -> bool {
        self.may_enter(at) && self.is_free(at, at)
    }

    pub(crate) fn is_swimming(&self, at: DVec3) -> bool {
        self.shape(cell_of(at + DVec3::Y * SKIN)) == Shape::Water
    }

    /// Whether its feet are on top of a block of such a shape.
    fn is_on(&self, at: DVec3, test: fn(Shape) -> bool) -> bool {
        let is_topped_by = |level: i32| {
            let is_under = |block: &PaletteEntry| test(block.shape) && ends_at(block, level, at);
            self.terrain.has_in(self.underfoot(at, at, level), is_under)
        };
        let level = level_under(at);
        is_topped_by(level) || (self.terrain.variety().has_tall && is_topped_by(level - 1))
    }

    /// Whether something stops it falling.
    pub(crate) fn is_held_up(&self, at: DVec3) -> bool {
        self.is_on(at, Shape::obstructs) || self.is_swimming(at)
    }

    /// Whether it would choose to be here, given that it fits.
    pub(super) fn has_floor(&self, at: DVec3) -> bool {
        self.is_airborne
            || (self.is_on(at, Shape::is_floor) && !(self.shuns_harm && self.is_over_harm(at)))
            || self.is_swimming(at)
    }

    /// Where it would be in this point's cell: on the highest slab or the like that is there, or else at the bottom.
    pub(crate) fn settle(&self, at: DVec3) -> DVec3 {
        let level = floor(at.y + SKIN);
        let has_parts = self.terrain.variety().has_parts;
        let part = has_parts.then(|| self.terrain.highest_part(self.columns(at, level), f64::MAX));
        at.with_y(part.flatten().unwrap_or(level.into()))
    }

    /// The heights at which something might stop it, as it falls from a point to `lowest`.
    pub(crate) fn ledges(&self, from: DVec3, lowest: f64) -> impl Iterator<Item = DVec3> {
        let in_level = move |level: i32| {
            let part = self.terrain.highest_part(self.underfoot(from, from, level), from.y);
            part.into_iter().chain([level.into()])
        };
        (floor(lowest)..=floor(from.y))
            .rev()
            .flat_map(in_level)
            .filter(move |&y| y >= lowest)
            .map(move |y| from.with_y(y))
    }

    pub(super) fn can_stand(&self, at: DVec3) -> bool {
        self.fits(at) && self.has_floor(at)
    }

    /// Whether it fits all the way along a line, floor or no floor.
    pub(crate) fn can_sweep(&self, from: DVec3, to: DVec3) -> bool {
        if self.terrain.is_all_loaded() && self.is_free(from, to) {
            return true;
        }
        let mut last = from;
        for at in points_along(from, to) {
            if !self.may_enter(at) || !self.is_free(last, at) {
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
        let level = level_under(from);
        let is_paving =
            |block: &PaletteEntry| block.shape == Shape::Solid && ends_at(block, level, from) && !block.is_harmful();
        let is_paved = || !self.terrain.has_in(self.underfoot(from, to, level), |block| !is_paving(block));
        self.can_sweep(from, to)
            && (self.is_airborne || is_paved() || points_along(from, to).all(|at| self.has_floor(at)))
            && !self.takes_a_dive(from, to)
    }

    /// The place to stand that a rough position means: there, or a little above or below, or in the
    /// middle of that block.
    pub(crate) fn ground(&self, at: DVec3) -> Option<DVec3> {
        let here = if self.is_airborne { at } else { self.settle(at) };
        if self.can_stand(here) {
            return Some(here);
        }
        let centred = self.cell_stance(self.node_at(here));
        for rise in [0.0, 1.0, -1.0, -2.0, 2.0, -3.0] {
            let above = here + DVec3::Y * rise;
            let above = if self.is_airborne { above.max(self.settle(above)) } else { self.settle(above) };
            for option in [above, self.settle(centred + DVec3::Y * rise)] {
                if self.can_stand(option) {
                    return Some(option);
                }
            }
        }
        None
    }

    /// Paths run over a grid of nodes, each the lowest corner of the cells that the body would fill.
    pub(super) fn stance(&self, node: IVec3) -> DVec3 {
        self.settle(self.cell_stance(node))
    }

    /// As [`Self::stance`], but at the bottom of the cell whatever is in it.
    pub(super) fn cell_stance(&self, node: IVec3) -> DVec3 {
        let half = cells_for(self.size.width) / 2.0;
        node.as_dvec3() + DVec3::new(half, 0.0, half)
    }

    pub(super) fn node_at(&self, at: DVec3) -> IVec3 {
        let half = cells_for(self.size.width) / 2.0;
        cell_of(at + DVec3::new(0.5 - half, SKIN, 0.5 - half))
    }
}
