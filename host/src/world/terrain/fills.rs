//! Terrain read back as a short list of fills.

use glam::IVec3;

use super::blocks::BlockId;
use super::map::TerrainMap;
use super::section::{LAST, Section};
use crate::model::space::{Region, SIDE_BITS};

struct LayeredFill<Block = BlockId> {
    /// Fills of one layer never overlap, and lie over those of the layers before.
    layer: usize,
    region: Region,
    block: Block,
}

impl TerrainMap {
    /// Fills that, in order, turn bare ground into this terrain.
    pub(crate) fn fills(&self) -> impl Iterator<Item = (Region, BlockId)> {
        merged(self.pieces().collect()).into_iter().map(|fill| (fill.region, fill.block))
    }

    /// As [`Self::fills`], with none that crosses the edge of a section.
    pub(crate) fn fills_by_section(&self) -> impl Iterator<Item = (Region, BlockId)> {
        self.pieces().map(|fill| (fill.region, fill.block))
    }

    fn pieces(&self) -> impl Iterator<Item = LayeredFill> {
        let mut sections: Vec<_> = self.sections.iter().collect();
        sections.sort_unstable_by_key(|(key, _)| key.to_array());
        sections.into_iter().flat_map(|(&key, section)| self.fills_of(key, section))
    }

    fn fills_of(&self, key: IVec3, section: &Section) -> Vec<LayeredFill> {
        let origin = key << SIDE_BITS;
        let is_needed = |fill: &LayeredFill| fill.layer > 0 || fill.block != self.background(key.y);
        match section {
            Section::Boxes(boxes) => {
                let corner = |local: [u8; 3]| origin + IVec3::from(local.map(i32::from));
                let fills = boxes.iter().enumerate().map(|(layer, filled)| LayeredFill {
                    layer,
                    region: Region::between(corner(filled.min), corner(filled.max)),
                    block: filled.block,
                });
                fills.filter(is_needed).collect()
            }
            Section::Cells(..) => {
                let cells = Region::between(origin, origin + LAST).cells();
                let fills = cells.map(|at| LayeredFill { layer: 0, region: Region::cell(at), block: section.get(at) });
                merged(fills.filter(is_needed).collect())
            }
        }
    }
}

/// Fills that cover a region as these runs do, in the order of [`Region::cells`].
pub(crate) fn fills_of_runs<Block: Copy + Ord>(
    region: Region,
    runs: impl Iterator<Item = (u32, Block)>,
) -> impl Iterator<Item = (Region, Block)> {
    let size = region.max - region.min + 1;
    let mut done = 0;
    let mut strips = Vec::new();
    for (count, block) in runs {
        let end = done + count as i32;
        while done < end {
            let at = region.min + IVec3::new(done % size.x, done / size.x / size.z, done / size.x % size.z);
            let length = (end - done).min(size.x - done % size.x);
            strips.push(LayeredFill { layer: 0, region: Region::between(at, at + IVec3::X * (length - 1)), block });
            done += length;
        }
    }
    merged(strips).into_iter().map(|fill| (fill.region, fill.block))
}

/// As [`fills_of_runs`], but quicker and with more boxes: at most five for each run, joined to no other's.
pub(super) fn boxes_of_runs(
    region: Region,
    mut runs: impl Iterator<Item = (u32, BlockId)>,
) -> impl Iterator<Item = (Region, BlockId)> {
    let size = region.max - region.min + 1;
    let layer = size.x * size.z;
    let mut at = IVec3::ZERO;
    let mut left = 0;
    let mut block = BlockId::AIR;
    std::iter::from_fn(move || {
        while left == 0 {
            (left, block) = runs.next().map(|(count, block)| (count as i32, block))?;
        }
        let extent = if at.x > 0 || left < size.x {
            IVec3::new(left.min(size.x - at.x), 1, 1)
        } else if at.z > 0 || left < layer {
            IVec3::new(size.x, 1, (left / size.x).min(size.z - at.z))
        } else {
            size.with_y(left / layer)
        };
        let part = Region { min: region.min + at, max: region.min + at + extent - 1 };
        left -= extent.element_product();
        at += extent - IVec3::new(0, 1, 1);
        if at.x == size.x {
            at = IVec3::new(0, at.y, at.z + 1);
        }
        if at.z == size.z {
            at = IVec3::new(0, at.y + 1, 0);
        }
        Some((part, block))
    })
}

/// Joins like fills that meet face to face, along each axis in turn. The result is in order of layer.
fn merged<Block: Copy + Ord>(mut fills: Vec<LayeredFill<Block>>) -> Vec<LayeredFill<Block>> {
    for axis in [0, 2, 1] {
        let profile = |LayeredFill { layer, region, block }: &LayeredFill<Block>| {
            (*layer, *block, [1, 2].map(|turn| (region.min[(axis + turn) % 3], region.max[(axis + turn) % 3])))
        };
        fills.sort_unstable_by_key(|fill| (profile(fill), fill.region.min[axis]));
        fills.dedup_by(|next, kept| {
            let is_joined = profile(next) == profile(kept) && next.region.min[axis] == kept.region.max[axis] + 1;
            if is_joined {
                kept.region.max = next.region.max;
            }
            is_joined
        });
    }
    fills
}
