//! The spatial index: which entities are in each chunk.

use std::collections::BinaryHeap;

use glam::{DVec3, IVec2, Vec3Swizzles};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Body, Entities, EntityId};
use crate::model::space::{SIDE_BITS, cell_of, chunk_of};
use crate::work;
use crate::world::terrain::WorldId;

const WORK_PER_CHUNK: usize = 20;
const WORK_PER_BODY: usize = 20;

type ChunkLists = FxHashMap<IVec2, SmallVec<[EntityId; 6]>>;

/// By world. Dormant entities stay listed, so that their chunk can wake them.
#[derive(Default)]
pub(super) struct SpatialIndex(Vec<ChunkLists>);

impl SpatialIndex {
    fn chunks_mut(&mut self, world: WorldId) -> &mut ChunkLists {
        if self.0.len() <= world.index() {
            self.0.resize_with(world.index() + 1, ChunkLists::default);
        }
        &mut self.0[world.index()]
    }
}

fn chunk_at(at: DVec3) -> IVec2 {
    chunk_of(cell_of(at))
}

fn chunks_around(near: DVec3, range: f64) -> impl Iterator<Item = IVec2> {
    let min = chunk_at(near - range);
    let max = chunk_at(near + range);
    (min.y..=max.y).flat_map(move |z| (min.x..=max.x).map(move |x| IVec2::new(x, z)))
}

/// The chunks that a range touches, nearest first, each with the square of the distance to it.
fn chunks_by_gap(near: DVec3, range: f64) -> SmallVec<[(f64, IVec2); 9]> {
    let with_gap = |chunk: IVec2| {
        let corner = (chunk << SIDE_BITS).as_dvec2();
        (near.xz().distance_squared(near.xz().clamp(corner, corner + f64::from(1 << SIDE_BITS))), chunk)
    };
    let mut chunks: SmallVec<[_; 9]> = chunks_around(near, range).map(with_gap).collect();
    work::spend(WORK_PER_CHUNK * chunks.len());
    chunks.sort_unstable_by_key(|(gap_squared, chunk)| (gap_squared.to_bits(), chunk.to_array()));
    chunks
}

impl Entities {
    pub(super) fn enter_spatial_index(&mut self, id: EntityId) {
        let Body { world, at, .. } = self[id];
        let listed = self.spatial_index.chunks_mut(world).entry(chunk_at(at)).or_default();
        listed.push(id);
        self.bodies[id.slot()].index_in_chunk = listed.len() as u32 - 1;
    }

    pub(super) fn leave_spatial_index(&mut self, id: EntityId) {
        let Body { world, at, index_in_chunk, .. } = self[id];
        let chunks = self.spatial_index.chunks_mut(world);
        let Some(listed) = chunks.get_mut(&chunk_at(at)) else { return };
        listed.swap_remove(index_in_chunk as usize);
        if let Some(moved) = listed.get(index_in_chunk as usize) {
            self.bodies[moved.slot()].index_in_chunk = index_in_chunk;
        } else if listed.is_empty() {
            chunks.remove(&chunk_at(at));
        }
    }

    /// Moves a body, keeping the index true. Returns whether it is in another chunk now.
    #[inline(always)]
    pub(crate) fn move_to(&mut self, id: EntityId, world: WorldId, at: DVec3) -> bool {
        let body = self.pose_mut(id);
        if body.world == world && chunk_at(body.at) == chunk_at(at) {
            body.at = at;
            return false;
        }
        self.move_to_another_chunk(id, world, at);
        true
    }

    #[inline(never)]
    fn move_to_another_chunk(&mut self, id: EntityId, world: WorldId, at: DVec3) {
        self.leave_spatial_index(id);
        if self[id].world != world {
            self.body_mut(id).world = world;
        }
        self.pose_mut(id).at = at;
        self.enter_spatial_index(id);
    }

    /// With those that are dormant, in no order.
    pub(crate) fn in_chunk(&self, world: WorldId, chunk: IVec2) -> &[EntityId] {
        let listed = self.spatial_index.0.get(world.index()).and_then(|chunks| chunks.get(&chunk));
        let listed = listed.map_or(&[][..], SmallVec::as_slice);
        work::spend(WORK_PER_CHUNK + WORK_PER_BODY * listed.len());
        listed
    }

    /// Every entity in the chunks that a range touches.
    pub(crate) fn around(&self, world: WorldId, near: DVec3, range: f64) -> impl Iterator<Item = &Body> {
        let listed = chunks_around(near, range).flat_map(move |chunk| self.in_chunk(world, chunk));
        listed.filter(|&&id| self.is_here(id)).map(|&id| &self[id])
    }

    /// Shows the entities in range to `visit`, the nearest chunk's first, until it returns true. Returns whether it did.
    pub(crate) fn any_within(
        &self,
        world: WorldId,
        near: DVec3,
        range: f64,
        mut visit: impl FnMut(&Body) -> bool,
    ) -> bool {
        for (_, chunk) in chunks_by_gap(near, range) {
            for &id in self.in_chunk(world, chunk) {
                let body = &self.bodies[id.slot()];
                if body.at.distance_squared(near) <= range * range && self.is_here(id) && visit(body) {
                    return true;
                }
            }
        }
        false
    }

    /// Up to `limit` entities in range that pass the test, nearest first.
    pub(crate) fn nearest(
        &self,
        world: WorldId,
        near: DVec3,
        range: f64,
        limit: usize,
        test: impl Fn(&Body) -> bool,
    ) -> Vec<EntityId> {
        // The bits of a positive float sort as the float does.
        let mut found = BinaryHeap::<(u64, EntityId)>::new();
        let mut reach_squared = range * range;
        // The reach shrinks as they are found, so in a crowd few bodies are tested and most chunks are never read.
        for (gap_squared, chunk) in chunks_by_gap(near, range) {
            if gap_squared > reach_squared {
                break;
            }
            for &id in self.in_chunk(world, chunk) {
                let body = &self.bodies[id.slot()];
                let distance_squared = body.at.distance_squared(near);
                if distance_squared > reach_squared || !self.is_here(id) || !test(body) {
                    continue;
                }
                work::spend(WORK_PER_BODY);
                found.push((distance_squared.to_bits(), id));
                if found.len() > limit {
                    found.pop();
                    reach_squared = found.peek().map_or(0.0, |&(farthest, _)| f64::from_bits(farthest));
                }
            }
        }
        work::spend_on_sort(found.len());
        let mut found = found.into_vec();
        found.sort_unstable();
        found.into_iter().map(|(_, id)| id).collect()
    }
}
