//! One world's voxels: endless ground, and sparse sections for whatever was placed.

use std::collections::hash_map::Entry;

use glam::{IVec2, IVec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::blocks::BlockId;
use super::section::{LAST, Section};
use crate::model::space::{Region, SIDE_BITS, chunk_of};
use crate::work;

/// The work of finding one section.
const LOOKUP: usize = 25;

pub(crate) fn is_in_one_section(region: Region) -> bool {
    region.sections().min == region.sections().max
}

/// The part of a region that is inside a section.
fn part_in_section(region: Region, section: IVec3) -> Region {
    let origin = section << SIDE_BITS;
    Region { min: region.min.max(origin), max: region.max.min(origin + LAST) }
}

#[derive(Default)]
pub(crate) struct TerrainMap {
    /// What fills everything below y = 0. If it is unknown, so is everything above.
    ground: BlockId,
    pub(super) sections: FxHashMap<IVec3, Section>,
    /// The height map: the levels at which each chunk has a section.
    levels: FxHashMap<IVec2, SmallVec<[i32; 2]>>,
    /// No block was placed below the one, nor at or above the other.
    lowest: i32,
    ceiling: i32,
    unloaded: FxHashSet<IVec2>,
    /// Goes up with each change that could matter to a path or a foothold.
    revision: u64,
}

impl TerrainMap {
    pub(super) fn on(ground: BlockId) -> Self {
        Self { ground, ..Self::default() }
    }

    pub(crate) fn ground(&self) -> BlockId {
        self.ground
    }

    pub(crate) fn revision(&self) -> u64 {
        self.revision
    }

    pub(super) fn note_change(&mut self) {
        self.revision += 1;
    }

    pub(crate) fn lowest(&self) -> i32 {
        self.lowest
    }

    /// Notes that a block was placed at this level.
    pub(crate) fn reach_down_to(&mut self, level: i32) {
        self.lowest = self.lowest.min(level);
    }

    pub(super) fn clear(&mut self) {
        *self = Self { revision: self.revision + 1, ..Self::on(self.ground) };
    }

    pub(super) fn section_count(&self) -> usize {
        self.sections.len()
    }

    pub(super) fn background(&self, y: i32) -> BlockId {
        if y < 0 || self.ground == BlockId::UNKNOWN { self.ground } else { BlockId::AIR }
    }

    pub(super) fn get(&self, at: IVec3) -> BlockId {
        work::spend(LOOKUP);
        let section = (self.lowest..self.ceiling).contains(&at.y).then(|| self.sections.get(&(at >> SIDE_BITS)));
        section.flatten().map_or(self.background(at.y), |section| section.get(at))
    }

    pub(crate) fn fill(&mut self, region: Region, block: BlockId) {
        self.reach_down_to(region.min.y);
        self.ceiling = self.ceiling.max(region.max.y + 1);
        if is_in_one_section(region) {
            return self.fill_in_section(region.min >> SIDE_BITS, region, block);
        }
        for key in region.sections().cells() {
            self.fill_in_section(key, part_in_section(region, key), block);
        }
    }

    #[inline]
    fn fill_in_section(&mut self, key: IVec3, part: Region, block: BlockId) {
        let background = self.background(key.y);
        // A mirror forgets as its players roam, and must give the memory back.
        let is_forgetting = block == BlockId::UNKNOWN && background == BlockId::UNKNOWN;
        let section = match self.sections.get_mut(&key) {
            Some(section) => section,
            None if is_forgetting => return,
            None => {
                self.levels.entry(key.xz()).or_default().push(key.y);
                self.sections.entry(key).or_insert(Section::of(background))
            }
        };
        section.fill(part, block);
        let whole = Region { min: key << SIDE_BITS, max: (key << SIDE_BITS) + LAST };
        if is_forgetting && !section.any(whole, |other| other != block) {
            self.forget(key);
        }
    }

    fn forget(&mut self, section: IVec3) {
        if self.sections.remove(&section).is_some()
            && let Entry::Occupied(mut levels) = self.levels.entry(section.xz())
        {
            levels.get_mut().retain(|level| *level != section.y);
            if levels.get().is_empty() {
                levels.remove();
            }
        }
    }

    /// Whether any block in the region passes the test. Sections that hold no such block cost one lookup.
    pub(super) fn any(&self, region: Region, test: impl Fn(BlockId) -> bool) -> bool {
        work::spend(LOOKUP);
        if region.max.y < self.lowest || region.min.y >= self.ceiling {
            return test(self.background(region.min.y));
        }
        let any_in_section = |key: IVec3| {
            work::spend(LOOKUP);
            match self.sections.get(&key) {
                None => test(self.background(key.y)),
                Some(section) if let Some(block) = section.only_block() => test(block),
                Some(section) => section.any(part_in_section(region, key), &test),
            }
        };
        if is_in_one_section(region) {
            return any_in_section(region.min >> SIDE_BITS);
        }
        region.sections().any_cell(any_in_section)
    }

    /// The cells in the region that pass the test, among the sections where something was placed.
    pub(super) fn find(&self, region: Region, test: impl Fn(BlockId) -> bool) -> Vec<IVec3> {
        let mut found = Vec::new();
        let Region { min, max } = region.sections();
        let built = Region {
            min: min.with_y(min.y.max(self.lowest >> SIDE_BITS)),
            max: max.with_y(max.y.min((self.ceiling - 1) >> SIDE_BITS)),
        };
        for key in built.cells() {
            work::spend(LOOKUP);
            let Some(section) = self.sections.get(&key) else { continue };
            let likely = section.narrow(part_in_section(region, key), &test);
            found.extend(likely.into_iter().flat_map(Region::cells).filter(|&at| test(section.get(at))));
        }
        found
    }

    /// Whether any block above this cell passes the test.
    pub(super) fn any_above(&self, at: IVec3, test: impl Fn(BlockId) -> bool) -> bool {
        let above = Region { min: at + IVec3::Y, max: at.with_y(i32::MAX) };
        let first_level = above.min.y >> SIDE_BITS;
        let section_at = |level: i32| (at >> SIDE_BITS).with_y(level);
        // The ground is above a cell unless it was dug away, which one look per section settles.
        let is_untouched = |level| {
            work::spend(LOOKUP);
            !self.sections.contains_key(&section_at(level))
        };
        if test(self.ground) && (first_level..0).any(is_untouched) {
            return true;
        }
        let levels = self.levels.get(&chunk_of(at)).map_or(&[][..], SmallVec::as_slice);
        work::spend(LOOKUP + levels.len());
        levels.iter().any(|&level| level >= first_level && self.any(part_in_section(above, section_at(level)), &test))
    }

    pub(crate) fn unloaded_chunks(&self) -> &FxHashSet<IVec2> {
        &self.unloaded
    }

    /// Returns whether that changed anything.
    pub(super) fn set_loaded(&mut self, chunk: IVec2, is_loaded: bool) -> bool {
        let is_change = if is_loaded { self.unloaded.remove(&chunk) } else { self.unloaded.insert(chunk) };
        if is_change {
            self.note_change();
        }
        is_change
    }

    pub(super) fn is_loaded(&self, at: IVec3) -> bool {
        self.unloaded.is_empty() || !self.unloaded.contains(&chunk_of(at))
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::json::Object;
    use crate::world::terrain::Blocks;

    fn corner() -> impl Strategy<Value = IVec3> {
        [-20..20, -20..20, -20..20].prop_map(IVec3::from)
    }

    proptest! {
        #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn terrain_reads_as_the_last_fill_over_each_cell(
            fills in prop::collection::vec((corner(), corner(), 0..3_usize), 0..60),
            probes in prop::collection::vec(corner(), 40),
        ) {
            let mut blocks = Blocks::of_host();
            let palette = ["air", "stone", "grass"].map(|kind| blocks.intern(kind, &Object::new()).unwrap());
            let mut terrain = TerrainMap::on(palette[2]);
            for &(a, b, kind) in &fills {
                terrain.fill(Region::between(a, b), palette[kind]);
            }
            let expected = |at: IVec3| {
                let last = fills.iter().rev().find(|(a, b, _)| at.cmpge(a.min(*b)).all() && at.cmple(a.max(*b)).all());
                palette[last.map_or(if at.y < 0 { 2 } else { 0 }, |fill| fill.2)]
            };
            for at in probes {
                prop_assert_eq!(terrain.get(at), expected(at));
                let near = Region::around(at, 2);
                let is_stone = |block| block == palette[1];
                prop_assert_eq!(terrain.find(near, is_stone).len(), near.cells().filter(|&at| is_stone(expected(at))).count());
                prop_assert_eq!(terrain.any(near, is_stone), near.cells().any(|at| is_stone(expected(at))));
                let covered = (at.y + 1..21).any(|y| expected(at.with_y(y)) != BlockId::AIR);
                prop_assert_eq!(terrain.any_above(at, |block| block != BlockId::AIR), covered);
            }
        }
    }
}
