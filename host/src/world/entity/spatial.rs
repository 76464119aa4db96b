//! The spatial index: which entities are in each chunk.

use glam::{DVec3, IVec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Body, Entities, EntityId};
use crate::model::space::{cell_of, chunk_of};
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
    #[inline]
    pub(crate) fn move_to(&mut self, id: EntityId, world: WorldId, at: DVec3) -> bool {
        let body = self.pose_mut(id);
        if body.world == world && chunk_at(body.at) == chunk_at(at) {
            body.at = at;
            return false;
        }
        self.move_to_another_chunk(id, world, at);
        true
    }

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
        let min = chunk_at(near - range);
        let max = chunk_at(near + range);
        let chunks = (min.y..=max.y).flat_map(move |z| (min.x..=max.x).map(move |x| IVec2::new(x, z)));
        let listed = chunks.flat_map(move |chunk| self.in_chunk(world, chunk));
        listed.filter(|&&id| self.is_here(id)).map(|&id| &self[id])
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
        let mut found = Vec::new();
        for body in self.around(world, near, range) {
            let distance_squared = body.at.distance_squared(near);
            if distance_squared <= range * range && test(body) {
                // The bits of a positive float sort as the float does.
                found.push((distance_squared.to_bits(), body.id));
            }
        }
        if found.len() > limit {
            found.select_nth_unstable(limit);
            found.truncate(limit);
        }
        work::spend_on_sort(found.len());
        found.sort_unstable();
        found.into_iter().map(|(_, id)| id).collect()
    }
}
