//! Where a body of a given size fits, stands, and can go in a straight line.

use glam::{DVec3, IVec3};

use super::blocks::{BlockId, Blocks, Shape};
use super::species::Movement;
use super::terrain::Terrain;
use super::{EntityId, RealmId, Region, Size, World, cell_of, floor};

/// Keeps a box that only touches a block from counting as inside it.
pub(super) const SKIN: f64 = 1e-4;
/// The spacing of the checks along a straight line. It is less than any gap a body could fall through.
const STRIDE: f64 = 0.25;
/// The longest straight line that is checked at once.
pub(super) const HORIZON: f64 = 48.0;
/// A body that fills more cells than this is too big to search for.
const GIANT_CELLS: f64 = 100.0;

/// The terrain as one body meets it.
#[derive(Clone, Copy)]
pub(crate) struct Footing<'a> {
    terrain: &'a Terrain,
    blocks: &'a Blocks,
    pub(super) size: Size,
    pub(super) is_airborne: bool,
    /// Only players may go where chunks are unloaded.
    keeps_to_loaded: bool,
}

impl World {
    pub(crate) fn footing(&self, id: EntityId) -> Footing<'_> {
        let body = &self.entities[id];
        let footing = self.footing_for(body.realm, body.size, self.species[body.species].movement != Movement::Walks);
        Footing { keeps_to_loaded: !body.is_player(), ..footing }
    }

    pub(crate) fn footing_for(&self, realm: RealmId, size: Size, is_airborne: bool) -> Footing<'_> {
        Footing { terrain: &self[realm].terrain, blocks: &self.blocks, size, is_airborne, keeps_to_loaded: true }
    }

    /// Whether no block stands between two points. A fence hides nothing.
    pub(crate) fn can_see(&self, realm: RealmId, from: DVec3, to: DVec3) -> bool {
        let hides = |block: BlockId| matches!(self.blocks[block].shape, Shape::Solid | Shape::Stairs | Shape::Door);
        let terrain = &self[realm].terrain;
        !terrain.any(Region::between(cell_of(from), cell_of(to)), hides)
            || !samples(from, to).any(|at| hides(terrain.get(cell_of(at))))
    }
}

/// How many whole cells a length takes.
fn cells_for(length: f64) -> f64 {
    -f64::from(floor(-length))
}

fn is_on_a_level(at: DVec3) -> bool {
    f64::from(at.y as i32) == at.y
}

/// Points along a line, ending with `to`.
fn samples(from: DVec3, to: DVec3) -> impl Iterator<Item = DVec3> {
    let count = cells_for(from.distance(to) / STRIDE).max(1.0);
    (1..=count as u32).map(move |step| from + (to - from) * (f64::from(step) / count))
}

impl Footing<'_> {
    pub(super) fn is_giant(&self) -> bool {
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

    fn any(&self, region: Region, test: impl Fn(Shape) -> bool) -> bool {
        self.terrain.any(region, |block| test(self.blocks[block].shape))
    }

    pub(super) fn shape(&self, at: IVec3) -> Shape {
        self.blocks[self.terrain.get(at)].shape
    }

    fn is_free(&self, region: Region) -> bool {
        !self.any(region, |shape| shape.obstructs() || shape == Shape::Burning)
    }

    fn may_enter(&self, at: DVec3) -> bool {
        !self.keeps_to_loaded || self.terrain.is_loaded(cell_of(at))
    }

    pub(super) fn fits(&self, at: DVec3) -> bool {
        self.may_enter(at) && self.is_free(self.span(at, at))
    }

    pub(super) fn is_swimming(&self, at: DVec3) -> bool {
        self.shape(cell_of(at + DVec3::Y * SKIN)) == Shape::Water
    }

    /// Whether something stops it falling.
    pub(super) fn is_held_up(&self, at: DVec3) -> bool {
        (is_on_a_level(at) && self.any(self.underfoot(at, at), Shape::obstructs)) || self.is_swimming(at)
    }

    /// Whether it would choose to be here, given that it fits.
    pub(super) fn has_floor(&self, at: DVec3) -> bool {
        let is_floor = |shape| matches!(shape, Shape::Solid | Shape::Stairs | Shape::Door);
        let is_safe = || !self.any(self.span(at, at).with_level(at.y as i32 - 1), |shape| shape == Shape::Burning);
        self.is_airborne
            || (is_on_a_level(at) && self.any(self.underfoot(at, at), is_floor) && is_safe())
            || self.is_swimming(at)
    }

    pub(super) fn can_stand(&self, at: DVec3) -> bool {
        self.fits(at) && self.has_floor(at)
    }

    /// Whether it fits all the way along a line, floor or no floor.
    pub(super) fn can_sweep(&self, from: DVec3, to: DVec3) -> bool {
        let mut last = from;
        (self.terrain.unloaded.is_empty() && self.is_free(self.span(from, to)))
            || samples(from, to)
                .all(|at| self.may_enter(at) && self.is_free(self.span(std::mem::replace(&mut last, at), at)))
    }

    /// Whether it can walk, or fly, in a straight line.
    pub(crate) fn is_clear(&self, from: DVec3, to: DVec3) -> bool {
        if from.distance_squared(to) > (HORIZON + 1.0).powi(2) || (!self.is_airborne && from.y != to.y) {
            return false;
        }
        let is_paved = || is_on_a_level(from) && !self.any(self.underfoot(from, to), |shape| shape != Shape::Solid);
        self.can_sweep(from, to) && (self.is_airborne || is_paved() || samples(from, to).all(|at| self.has_floor(at)))
    }

    /// The place to stand that a rough position means: there, or a little above or below, or in the
    /// middle of that block.
    pub(super) fn ground(&self, at: DVec3) -> Option<DVec3> {
        let level = if self.is_airborne { at } else { at.with_y(floor(at.y + SKIN).into()) };
        if self.can_stand(level) {
            return Some(level);
        }
        let centred = self.stance(self.node_at(level));
        let mut options = [0.0, 1.0, -1.0, -2.0, 2.0, -3.0]
            .into_iter()
            .flat_map(|rise| [level, centred].map(|at| at + DVec3::Y * rise));
        options.find(|&at| self.can_stand(at))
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

impl Region {
    fn with_level(self, y: i32) -> Self {
        Self { min: self.min.with_y(y), max: self.max.with_y(y) }
    }
}
