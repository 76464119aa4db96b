//! Questions about one world's blocks.

use glam::{DVec3, IVec3};

use super::blocks::{BlockId, Blocks};
use super::map::TerrainMap;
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

    pub(crate) fn is_air(self, at: IVec3) -> bool {
        self.block_at(at) == BlockId::AIR
    }

    pub(crate) fn kind_at(self, at: IVec3) -> &'a str {
        &self.blocks[self.block_at(at)].kind
    }

    pub(crate) fn shape_at(self, at: IVec3) -> Shape {
        self.blocks[self.block_at(at)].shape
    }

    pub(crate) fn has_shape_in(self, region: Region, test: impl Fn(Shape) -> bool) -> bool {
        self.map.any(region, |block| test(self.blocks[block].shape))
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

    /// The cells in a region whose kind and shape pass the test, in the sections where something was placed.
    pub(crate) fn find_in(self, region: Region, test: impl Fn(&str, Shape) -> bool) -> Vec<IVec3> {
        self.map.find(region, |block| test(&self.blocks[block].kind, self.blocks[block].shape))
    }

    /// The blocks of these kinds whose floors' middles are in range, nearest first.
    pub(crate) fn find_near(self, near: DVec3, range: f64, kinds: &[impl AsRef<str>]) -> Vec<IVec3> {
        let distance = |cell: &IVec3| (cell.as_dvec3() + DVec3::new(0.5, 0.0, 0.5)).distance_squared(near);
        let region = Region::around(cell_of(near), range.ceil() as i32 + 1);
        let mut kinds: Vec<&str> = kinds.iter().map(AsRef::as_ref).collect();
        work::spend_on_sort(kinds.len());
        kinds.sort_unstable();
        let work_per_cell = 35 + 15 * kinds.len().max(1).ilog2() as usize;
        let mut found = self.find_in(region, |kind, _| {
            work::spend(work_per_cell);
            !work::is_overspent() && kinds.binary_search(&kind).is_ok()
        });
        found.retain(|cell| distance(cell) <= range * range && self.map.is_loaded(*cell));
        work::spend_on_sort(found.len());
        // The bits of a positive float sort as the float does.
        found.sort_by_cached_key(|cell| distance(cell).to_bits());
        found
    }
}
