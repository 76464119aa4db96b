//! The places that would do a body harm: under water, in fire, or inside a block.

use glam::DVec3;

use super::footing::{Footing, SKIN, level_under, points_along};
use crate::model::shape::Shape;
use crate::model::space::{Region, cell_of};
use crate::world::sim::LAVA;
use crate::world::terrain::PaletteEntry;

/// From least to worst. A path may lead out of a danger through more of the same, but never into a worse one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Danger {
    None,
    Drowning,
    /// Such as a cactus.
    Harm,
    Fire,
    Lava,
}

impl Footing<'_> {
    pub(crate) fn danger(&self, at: DVec3) -> Danger {
        let touches = |test: fn(&PaletteEntry) -> bool| {
            let (low, high) = self.span(at, at);
            self.terrain.has_between(low, high, test)
                || (!self.is_airborne && !self.is_swimming(at) && self.is_over(at, test))
        };
        if !self.terrain.variety().has_harm || !touches(PaletteEntry::is_harmful) {
            if self.needs_air && self.is_submerged(at) { Danger::Drowning } else { Danger::None }
        } else if touches(|block| block.shape == Shape::Burning && &*block.kind == LAVA) {
            Danger::Lava
        } else if touches(|block| block.shape == Shape::Burning) {
            Danger::Fire
        } else {
            Danger::Harm
        }
    }

    fn is_over(&self, at: DVec3, test: fn(&PaletteEntry) -> bool) -> bool {
        self.terrain.has_in(self.columns(at, level_under(at)), test)
    }

    pub(super) fn is_over_harm(&self, at: DVec3) -> bool {
        self.terrain.variety().has_harm && self.is_over(at, PaletteEntry::is_harmful)
    }

    fn eyes(&self, at: DVec3) -> DVec3 {
        at + DVec3::Y * self.size.eye_height()
    }

    /// A swimmer keeps its head above the top block of water, however short it is.
    fn head(&self, at: DVec3) -> DVec3 {
        self.eyes(at).max(at + DVec3::Y)
    }

    pub(crate) fn is_submerged(&self, at: DVec3) -> bool {
        self.terrain.variety().has_water
            && match self.terrain.shape_at_point(self.head(at)) {
                Shape::Water => true,
                // Under ice there is no surface to come up to.
                Shape::Solid => self.terrain.shape_at_point(self.eyes(at)) == Shape::Water,
                _ => false,
            }
    }

    /// Whether a straight line between two places with air goes under water.
    pub(super) fn takes_a_dive(&self, from: DVec3, to: DVec3) -> bool {
        let near_its_head = || Region { min: cell_of(self.eyes(from.min(to))), max: cell_of(self.head(from.max(to))) };
        self.needs_air
            && self.terrain.variety().has_water
            && self.terrain.has_in(near_its_head(), |block| block.shape == Shape::Water)
            && !self.is_submerged(from)
            && !self.is_submerged(to)
            && points_along(from, to).any(|at| self.is_submerged(at))
    }

    /// Whether a block is where its middle is, anywhere from its feet to its eyes. One that it can stand on top of,
    /// as on a carpet, doesn't count.
    pub(crate) fn is_buried(&self, at: DVec3) -> bool {
        let is_inside = |at: DVec3| {
            let is_wall = |block: &PaletteEntry| block.shape.obstructs() && block.shape != Shape::Unknown;
            self.terrain.has_between(at + DVec3::Y * SKIN, at + DVec3::Y * self.size.eye_height().max(SKIN), is_wall)
        };
        is_inside(at) && is_inside(at.max(self.settle(at)))
    }

    /// Where it would come up for air, if nothing is in the way.
    pub(crate) fn surface_above(&self, at: DVec3) -> Option<DVec3> {
        const DEEPEST: i32 = 128;
        let levels = (1..=DEEPEST).map(|rise| at.with_y(at.y.floor() + f64::from(rise)));
        let surface = levels.take_while(|&at| self.can_stand(at)).find(|&at| !self.is_submerged(at))?;
        self.can_sweep(at, surface).then_some(surface)
    }
}
