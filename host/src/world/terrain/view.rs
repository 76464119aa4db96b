//! Questions about one world's blocks.

use glam::{DVec3, IVec3};

use super::blocks::{BlockId, Blocks, Variety};
use super::map::TerrainMap;
use super::palette_entry::{BlockFilter, PaletteEntry};
use crate::model::block::TALLEST;
use crate::model::shape::Shape;
use crate::model::space::{Region, cell_of};
use crate::work;

/// How far under the lowest block the void begins.
const VOID_DEPTH: f64 = 64.0;

/// One world's terrain, with the palette that says what its blocks are.
#[derive(Clone, Copy)]
pub(crate) struct TerrainView<'a> {
    map: &'a TerrainMap,
    blocks: &'a Blocks,
}

impl<'a> TerrainView<'a> {
    pub(super) fn new(map: &'a TerrainMap, blocks: &'a Blocks) -> Self {
        Self { map, blocks }
    }

    pub(crate) fn block_at(self, at: IVec3) -> BlockId {
        self.map.get(at)
    }

    pub(crate) fn entry_at(self, at: IVec3) -> &'a PaletteEntry {
        &self.blocks[self.block_at(at)]
    }

    pub(crate) fn variety(self) -> Variety {
        self.blocks.variety
    }

    pub(crate) fn is_air(self, at: IVec3) -> bool {
        self.block_at(at) == BlockId::AIR
    }

    pub(crate) fn kind_at(self, at: IVec3) -> &'a str {
        &self.blocks[self.block_at(at)].kind
    }

    pub(crate) fn shape_at(self, at: IVec3) -> Shape {
        self.blocks[self.block_at(at)].shape
    }

    /// The shape of what is at a point, which is `Open` above a slab.
    pub(crate) fn shape_at_point(self, at: DVec3) -> Shape {
        let cell = cell_of(at);
        let block = self.entry_at(cell);
        if block.reaches(at.y - f64::from(cell.y)) { block.shape } else { Shape::Open }
    }

    pub(crate) fn has_in(self, region: Region, test: impl Fn(&PaletteEntry) -> bool) -> bool {
        self.map.any(region, |block| test(&self.blocks[block]))
    }

    /// Whether a block that passes the test reaches into the box between two corners.
    #[inline]
    pub(crate) fn has_between(self, low: DVec3, high: DVec3, test: impl Fn(&PaletteEntry) -> bool) -> bool {
        let cells = Region { min: cell_of(low), max: cell_of(high) };
        if self.variety().has_parts { self.has_part_between(cells, low, high, test) } else { self.has_in(cells, test) }
    }

    fn has_part_between(self, cells: Region, low: DVec3, high: DVec3, test: impl Fn(&PaletteEntry) -> bool) -> bool {
        let reaches_from = |level: i32| {
            let (low, high) = (low.y - f64::from(level), high.y - f64::from(level));
            self.has_in(cells.at_level(level), |block| block.top > low && block.bottom < high && test(block))
        };
        (self.has_in(cells, &test) && (cells.min.y..=cells.max.y).any(reaches_from))
            || (self.variety().has_tall
                && low.y < f64::from(cells.min.y - 1) + TALLEST
                && reaches_from(cells.min.y - 1))
    }

    /// The highest top, no higher than `limit`, of the obstacles that end partway up these cells of one level.
    pub(crate) fn highest_part(self, cells: Region, limit: f64) -> Option<f64> {
        let Variety { has_parts, has_tall, .. } = self.variety();
        if !has_parts {
            return None;
        }
        let level = cells.min.y;
        let mut highest = None;
        for under in 0..=i32::from(has_tall) {
            let top_of = |block: &PaletteEntry| f64::from(level - under) + block.top;
            let ends_here = |block: &PaletteEntry| {
                let rise = block.top - f64::from(under);
                0.0 < rise && rise < 1.0 && top_of(block) <= limit
            };
            let layer = cells.at_level(level - under);
            if self.has_in(layer, ends_here) {
                let blocks = layer.cells().take_while(|_| !work::is_overspent()).map(|cell| self.entry_at(cell));
                highest = blocks.filter(|block| ends_here(block)).map(top_of).chain(highest).reduce(f64::max);
            }
        }
        highest
    }

    pub(crate) fn is_loaded(self, at: DVec3) -> bool {
        self.map.is_loaded(cell_of(at))
    }

    pub(crate) fn is_all_loaded(self) -> bool {
        self.map.unloaded_chunks().is_empty()
    }

    pub(crate) fn is_under_sky(self, at: IVec3) -> bool {
        !self.map.any_above(at, |block| self.blocks[block].shape.is_roof())
    }

    pub(crate) fn is_in_void(self, at: DVec3) -> bool {
        at.y <= f64::from(self.map.lowest()) - VOID_DEPTH && self.blocks[self.map.ground()].shape != Shape::Water
    }

    /// The cells in a region whose blocks pass the test, in the sections where something was placed.
    pub(crate) fn find_in(self, region: Region, test: impl Fn(&PaletteEntry) -> bool) -> Vec<IVec3> {
        self.map.find(region, |block| test(&self.blocks[block]))
    }

    /// The blocks of these kinds whose floors' middles are in range, nearest first.
    pub(crate) fn find_near(self, near: DVec3, range: f64, kinds: &BlockFilter) -> Vec<IVec3> {
        let distance = |cell: &IVec3| (cell.as_dvec3() + DVec3::new(0.5, 0.0, 0.5)).distance_squared(near);
        let region = Region::around(cell_of(near), range.ceil() as i32 + 1);
        let mut found = self.find_in(region, |block| !work::is_overspent() && kinds.admits(block));
        found.retain(|cell| distance(cell) <= range * range && self.map.is_loaded(*cell));
        work::spend_on_sort(found.len());
        // The bits of a positive float sort as the float does.
        found.sort_by_cached_key(|cell| distance(cell).to_bits());
        found
    }
}
