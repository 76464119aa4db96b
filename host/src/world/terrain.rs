//! One world's voxels: endless ground, and sparse sections for whatever was placed.

mod fills;
mod section;

use std::collections::hash_map::Entry;

use glam::{IVec2, IVec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

pub(super) use self::fills::fills_of_runs;
use self::section::Section;
use super::blocks::BlockId;

/// Sections and chunks are 16 blocks to a side.
pub(super) const SIDE_BITS: i32 = 4;
const LAST: i32 = (1 << SIDE_BITS) - 1;

/// A box of cells. Both corners are inside it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Region {
    pub(crate) min: IVec3,
    pub(crate) max: IVec3,
}

impl Region {
    pub(crate) fn between(a: IVec3, b: IVec3) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub(crate) fn cell(at: IVec3) -> Self {
        Self { min: at, max: at }
    }

    pub(super) fn around(centre: IVec3, radius: i32) -> Self {
        Self { min: centre - radius, max: centre + radius }
    }

    pub(crate) fn volume(self) -> f64 {
        (self.max - self.min + 1).as_dvec3().element_product()
    }

    pub(crate) fn cells(self) -> impl Iterator<Item = IVec3> {
        let Self { min, max } = self;
        (min.y..=max.y)
            .flat_map(move |y| (min.z..=max.z).flat_map(move |z| (min.x..=max.x).map(move |x| IVec3::new(x, y, z))))
    }

    /// As `cells().any(…)`, which the compiler makes much slower.
    fn any_cell(self, mut test: impl FnMut(IVec3) -> bool) -> bool {
        let (min, end) = (self.min, self.max + 1);
        (min.y..end.y).any(|y| (min.z..end.z).any(|z| (min.x..end.x).any(|x| test(IVec3::new(x, y, z)))))
    }

    pub(super) fn is_in_one_section(self) -> bool {
        self.sections().min == self.sections().max
    }

    fn sections(self) -> Self {
        Self { min: self.min >> SIDE_BITS, max: self.max >> SIDE_BITS }
    }

    /// The part of this region inside a section.
    fn within(self, section: IVec3) -> Self {
        let origin = section << SIDE_BITS;
        Self { min: self.min.max(origin), max: self.max.min(origin + LAST) }
    }
}

#[derive(Default)]
pub(crate) struct Terrain {
    /// What fills everything below y = 0. If it is unknown, so is everything above.
    ground: BlockId,
    sections: FxHashMap<IVec3, Section>,
    /// The height map: the levels at which each chunk has a section.
    levels: FxHashMap<IVec2, SmallVec<[i32; 2]>>,
    /// No block was placed below the one, nor at or above the other.
    pub(super) lowest: i32,
    ceiling: i32,
    pub(super) unloaded: FxHashSet<IVec2>,
    /// Goes up with each change that could matter to a path or a foothold.
    pub(super) revision: u64,
}

impl Terrain {
    pub(super) fn on(ground: BlockId) -> Self {
        Self { ground, ..Self::default() }
    }

    pub(super) fn ground(&self) -> BlockId {
        self.ground
    }

    pub(super) fn section_count(&self) -> usize {
        self.sections.len()
    }

    fn background(&self, y: i32) -> BlockId {
        if y < 0 || self.ground == BlockId::UNKNOWN { self.ground } else { BlockId::AIR }
    }

    pub(crate) fn get(&self, at: IVec3) -> BlockId {
        let section = (self.lowest..self.ceiling).contains(&at.y).then(|| self.sections.get(&(at >> SIDE_BITS)));
        section.flatten().map_or(self.background(at.y), |section| section.get(at))
    }

    pub(super) fn fill(&mut self, region: Region, block: BlockId) {
        (self.lowest, self.ceiling) = (self.lowest.min(region.min.y), self.ceiling.max(region.max.y + 1));
        for key in region.sections().cells() {
            let background = self.background(key.y);
            let section = self.sections.entry(key).or_insert_with(|| {
                self.levels.entry(key.xz()).or_default().push(key.y);
                Section::of(background)
            });
            section.fill(region.within(key), block);
            // A mirror forgets as its players roam, and must give the memory back.
            let whole = Region::between(key << SIDE_BITS, (key << SIDE_BITS) + LAST);
            if (block, background) == (BlockId::UNKNOWN, BlockId::UNKNOWN)
                && !section.any(whole, |other| other != block)
            {
                self.forget(key);
            }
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
        if region.max.y < self.lowest || region.min.y >= self.ceiling {
            return test(self.background(region.min.y));
        }
        region.sections().any_cell(|key| match self.sections.get(&key) {
            None => test(self.background(key.y)),
            Some(section) => section.any(region.within(key), &test),
        })
    }

    /// The cells in the region that pass the test, among the sections where something was placed.
    pub(super) fn find(&self, region: Region, test: impl Fn(BlockId) -> bool) -> Vec<IVec3> {
        let (mut found, Region { min, max }) = (Vec::new(), region.sections());
        let built = Region {
            min: min.with_y(min.y.max(self.lowest >> SIDE_BITS)),
            max: max.with_y(max.y.min((self.ceiling - 1) >> SIDE_BITS)),
        };
        for (key, section) in built.cells().filter_map(|key| Some((key, self.sections.get(&key)?))) {
            let likely = section.narrow(region.within(key), &test);
            found.extend(likely.into_iter().flat_map(Region::cells).filter(|&at| test(section.get(at))));
        }
        found
    }

    /// Whether any block above this cell passes the test.
    pub(super) fn any_above(&self, at: IVec3, test: impl Fn(BlockId) -> bool) -> bool {
        let above = Region { min: at + IVec3::Y, max: at.with_y(i32::MAX) };
        let levels = self.levels.get(&chunk_of(at)).into_iter().flatten();
        // The ground is above a cell unless it was dug away, which one look per section settles.
        let mut underground = (above.min.y >> SIDE_BITS)..0;
        (test(self.ground) && underground.any(|level| !self.sections.contains_key(&(at >> SIDE_BITS).with_y(level))))
            || (levels.filter(|&&level| level >= above.min.y >> SIDE_BITS))
                .any(|&level| self.any(above.within((at >> SIDE_BITS).with_y(level)), &test))
    }

    pub(crate) fn is_loaded(&self, at: IVec3) -> bool {
        self.unloaded.is_empty() || !self.unloaded.contains(&chunk_of(at))
    }
}

pub(super) fn chunk_of(at: IVec3) -> IVec2 {
    at.xz() >> SIDE_BITS
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;
    use crate::json::Object;
    use crate::world::blocks::Blocks;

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
            let mut terrain = Terrain::on(palette[2]);
            fills.iter().for_each(|&(a, b, kind)| terrain.fill(Region::between(a, b), palette[kind]));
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
