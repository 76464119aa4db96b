//! The spatial index: which entities are in each chunk.

use glam::{DVec3, IVec2};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::terrain::chunk_of;
use super::{Body, EntityId, RealmId, World, cell_of};

/// Dormant entities stay listed, so that their chunk can wake them.
#[derive(Default)]
pub(super) struct Grid(FxHashMap<IVec2, SmallVec<[EntityId; 6]>>);

impl Grid {
    pub(super) fn in_chunk(&self, chunk: IVec2) -> &[EntityId] {
        self.0.get(&chunk).map_or(&[], SmallVec::as_slice)
    }
}

pub(super) fn chunk_at(at: DVec3) -> IVec2 {
    chunk_of(cell_of(at))
}

impl World {
    pub(super) fn enter_grid(&mut self, id: EntityId) {
        let Body { realm, at, .. } = self.entities[id];
        let listed = self[realm].grid.0.entry(chunk_at(at)).or_default();
        listed.push(id);
        self.entities[id].grid_index = listed.len() as u32 - 1;
    }

    pub(super) fn leave_grid(&mut self, id: EntityId) {
        let Body { realm, at, grid_index, .. } = self.entities[id];
        let chunks = &mut self[realm].grid.0;
        let Some(listed) = chunks.get_mut(&chunk_at(at)) else { return };
        listed.swap_remove(grid_index as usize);
        match listed.get(grid_index as usize) {
            Some(&moved) => self.entities[moved].grid_index = grid_index,
            None if listed.is_empty() => drop(chunks.remove(&chunk_at(at))),
            None => {}
        }
    }

    /// Moves a body, keeping the index true. Everything that moves an entity ends here.
    #[inline]
    pub(super) fn relocate(&mut self, id: EntityId, realm: RealmId, at: DVec3) {
        let body = &mut self.entities[id];
        if body.realm == realm && chunk_at(body.at) == chunk_at(at) {
            body.at = at;
        } else {
            self.change_chunk(id, realm, at);
        }
    }

    fn change_chunk(&mut self, id: EntityId, realm: RealmId, at: DVec3) {
        self.leave_grid(id);
        (self.entities[id].realm, self.entities[id].at) = (realm, at);
        self.enter_grid(id);
        self.unload_if_stranded(id);
    }

    /// Every entity in the chunks that a range touches.
    pub(crate) fn around(&self, realm: RealmId, near: DVec3, range: f64) -> impl Iterator<Item = &Body> {
        let (min, max) = (chunk_at(near - range), chunk_at(near + range));
        let chunks = (min.y..=max.y).flat_map(move |z| (min.x..=max.x).map(move |x| IVec2::new(x, z)));
        let listed = chunks.flat_map(move |chunk| self[realm].grid.in_chunk(chunk));
        listed.filter(|&&id| self.entities.is_here(id)).map(|&id| &self.entities[id])
    }

    /// Up to `limit` entities in range that pass the test, nearest first.
    pub(crate) fn nearest(
        &self,
        realm: RealmId,
        near: DVec3,
        range: f64,
        limit: usize,
        test: impl Fn(&Body) -> bool,
    ) -> Vec<EntityId> {
        let mut found: Vec<_> = (self.around(realm, near, range))
            .map(|body| (body.at.distance_squared(near), body))
            .filter(|(distance, body)| *distance <= range * range && test(body))
            .map(|(distance, body)| (distance.to_bits(), body.id))
            .collect();
        if found.len() > limit {
            found.select_nth_unstable(limit);
            found.truncate(limit);
        }
        found.sort_unstable();
        found.into_iter().map(|(_, id)| id).collect()
    }
}
