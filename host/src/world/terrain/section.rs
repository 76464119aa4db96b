//! A cube of 16 blocks to a side.

use glam::IVec3;
use smallvec::{SmallVec, smallvec};

use super::blocks::BlockId;
use crate::model::space::{Region, SIDE_BITS};
use crate::work;

/// The last coordinate within a section, which is also the mask that gives one.
pub(super) const LAST: i32 = (1 << SIDE_BITS) - 1;
/// With more boxes than this, a section is quicker to read as an array.
const MAX_BOXES: usize = 12;
/// Fewer cells than this are quicker to read than the boxes that might cover them.
const FEW_CELLS: i32 = 32;
const WORK_PER_BOX: usize = 3;
const WORK_PER_CELL: usize = 3;

/// A box within a section. Both corners are inside it.
#[derive(Clone, Copy)]
pub(super) struct FilledBox {
    pub(super) min: [u8; 3],
    pub(super) max: [u8; 3],
    pub(super) block: BlockId,
}

/// Most sections hold a few boxes, so a long wall or a wide floor costs bytes a section, not kilobytes.
pub(super) enum Section {
    /// Later boxes lie over earlier ones, and the first covers the section.
    Boxes(SmallVec<[FilledBox; 2]>),
    /// Every cell, and for each block a box round everywhere that it has been: the index of blocks by kind.
    Cells(Box<[BlockId; 4096]>, Vec<FilledBox>),
}

impl FilledBox {
    fn of(part: Region, block: BlockId) -> Self {
        let local = |at: IVec3| (at & LAST).to_array().map(|coordinate| coordinate as u8);
        Self { min: local(part.min), max: local(part.max), block }
    }

    fn region(&self) -> Region {
        Region { min: self.min.map(i32::from).into(), max: self.max.map(i32::from).into() }
    }

    fn paint(&self, cells: &mut [BlockId; 4096]) {
        let Region { min, max } = self.region();
        for y in min.y..max.y + 1 {
            for z in min.z..max.z + 1 {
                let row = offset(IVec3::new(0, y, z));
                cells[row + min.x as usize..row + max.x as usize + 1].fill(self.block);
            }
        }
    }

    fn meets(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.min[axis] <= other.max[axis] && other.min[axis] <= self.max[axis])
    }

    fn covers(&self, other: &Self) -> bool {
        (0..3).all(|axis| self.min[axis] <= other.min[axis] && other.max[axis] <= self.max[axis])
    }

    fn widened_to(self, other: &Self) -> Self {
        let min = std::array::from_fn(|axis| self.min[axis].min(other.min[axis]));
        Self { min, max: std::array::from_fn(|axis| self.max[axis].max(other.max[axis])), ..self }
    }
}

fn offset(at: IVec3) -> usize {
    let IVec3 { x, y, z } = at & LAST;
    (y << 8 | z << 4 | x) as usize
}

fn note_bounds(bounds: &mut Vec<FilledBox>, filled: FilledBox) {
    work::spend(bounds.len());
    match bounds.iter_mut().find(|known| known.block == filled.block) {
        Some(known) => *known = known.widened_to(&filled),
        None => bounds.push(filled),
    }
}

impl Section {
    pub(super) fn of(block: BlockId) -> Self {
        Self::Boxes(smallvec![FilledBox { min: [0; 3], max: [LAST as u8; 3], block }])
    }

    /// The block that fills it, if it was filled at one go.
    pub(super) fn only_block(&self) -> Option<BlockId> {
        match self {
            Self::Boxes(boxes) if let [only] = boxes.as_slice() => Some(only.block),
            _ => None,
        }
    }

    pub(super) fn get(&self, at: IVec3) -> BlockId {
        match self {
            Self::Cells(cells, _) => cells[offset(at)],
            Self::Boxes(boxes) => {
                work::spend(WORK_PER_CELL + WORK_PER_BOX * boxes.len());
                let cell = FilledBox::of(Region::cell(at), BlockId::AIR);
                boxes.iter().rev().find(|filled| filled.covers(&cell)).map_or(BlockId::AIR, |filled| filled.block)
            }
        }
    }

    pub(super) fn fill(&mut self, part: Region, block: BlockId) {
        let filled = FilledBox::of(part, block);
        match self {
            _ if filled.min == [0; 3] && filled.max == [LAST as u8; 3] => *self = Self::of(block),
            Self::Cells(cells, bounds) => {
                filled.paint(cells);
                note_bounds(bounds, filled);
            }
            Self::Boxes(boxes) => {
                boxes.retain(|under| (under.min, under.max) != (filled.min, filled.max));
                boxes.push(filled);
                if boxes.len() > MAX_BOXES {
                    let mut cells = Box::new([BlockId::AIR; 4096]);
                    work::spend(WORK_PER_CELL * cells.len());
                    let mut bounds = Vec::new();
                    for filled in boxes {
                        filled.paint(&mut cells);
                        note_bounds(&mut bounds, *filled);
                    }
                    *self = Self::Cells(cells, bounds);
                }
            }
        }
    }

    /// Whether any block in a part of it passes the test.
    pub(super) fn any(&self, part: Region, test: impl Fn(BlockId) -> bool) -> bool {
        match self {
            Self::Boxes(boxes) => {
                work::spend(WORK_PER_BOX * boxes.len());
                let asked = FilledBox::of(part, BlockId::AIR);
                let mut may_be_hidden = false;
                for filled in boxes.iter().rev().filter(|filled| filled.meets(&asked)) {
                    if test(filled.block) {
                        return !may_be_hidden || part.any_cell(|at| test(self.get(at)));
                    } else if filled.covers(&asked) {
                        break;
                    }
                    may_be_hidden = true;
                }
                false
            }
            Self::Cells(cells, _) => {
                let is_small = (part.max - part.min + 1).element_product() < FEW_CELLS;
                let part = if is_small { Some(part) } else { self.narrow(part, &test) };
                let mut cells_read = 0;
                let passes = |at| {
                    cells_read += 1;
                    test(cells[offset(at)])
                };
                let is_found = part.is_some_and(|part| part.any_cell(passes));
                work::spend(WORK_PER_CELL * cells_read);
                is_found
            }
        }
    }

    /// The least of a part that could hold every block there that passes the test.
    pub(super) fn narrow(&self, part: Region, test: impl Fn(BlockId) -> bool) -> Option<Region> {
        let boxes: &[_] = match self {
            Self::Boxes(boxes) => boxes,
            Self::Cells(_, bounds) => bounds,
        };
        work::spend(2 * WORK_PER_BOX * boxes.len());
        let asked = FilledBox::of(part, BlockId::AIR);
        let likely = boxes.iter().copied().filter(|filled| filled.meets(&asked) && test(filled.block));
        let Region { min, max } = likely.reduce(|all, next| all.widened_to(&next))?.region();
        let origin = part.min & !LAST;
        Some(Region { min: part.min.max(origin + min), max: part.max.min(origin + max) })
    }
}
