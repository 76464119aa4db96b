//! The list of named worlds, and the palette of blocks that they share.

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::Arc;

use glam::IVec2;
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::blocks::{BlockId, Blocks};
use super::map::TerrainMap;
use super::view::TerrainView;
use super::weather::Weather;
use crate::error::{At, Result, bail};
use crate::json::{self, Object};
use crate::model::event::HostEvent;
use crate::model::name;
use crate::model::space::Region;
use crate::world::GuestId;

pub(crate) const MAX_WORLDS: usize = 4096;

/// A named world's place in the list. The default is the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct WorldId(u16);

impl WorldId {
    pub(crate) fn index(self) -> usize {
        self.0.into()
    }

    /// As a guest knows it.
    pub(crate) fn number(self) -> u32 {
        self.0.into()
    }
}

/// One world, such as `overworld`.
pub(crate) struct NamedWorld {
    pub(crate) name: Arc<str>,
    pub(crate) map: TerrainMap,
    pub(crate) weather: Weather,
}

/// What one guest has brought into being, for its quotas.
#[derive(Clone, Copy, Default)]
pub(crate) struct Built {
    pub(crate) sections: usize,
    pub(crate) block_states: usize,
}

#[derive(Default)]
pub(crate) struct Worlds {
    pub(crate) blocks: Blocks,
    by_name: IndexMap<Arc<str>, NamedWorld, FxBuildHasher>,
    pub(super) built: BTreeMap<GuestId, Built>,
    /// No event tells of it, so a viewer watches this.
    pub(crate) times_cleared: u64,
}

impl Worlds {
    pub(crate) fn new(blocks: Blocks) -> Self {
        Self { blocks, ..Self::default() }
    }

    /// `ground` is a block's name, or `none`.
    pub(crate) fn add(&mut self, name: &str, ground: &str) -> Result<WorldId> {
        let name: Arc<str> = name::check_and_fold("world's name", name)?.into();
        if self.by_name.contains_key(&name) {
            bail!(Conflict, "there is already a world `{name}`");
        }
        if self.count() >= MAX_WORLDS {
            bail!(Limit, "the host is at its limit of {MAX_WORLDS} worlds");
        }
        let ground = if name::same(ground, "none") { "air" } else { ground };
        let ground = self.blocks.intern(ground, &Object::new()).at("ground")?;
        let id = WorldId(self.count() as u16);
        self.by_name
            .insert(name.clone(), NamedWorld { name, map: TerrainMap::on(ground), weather: Weather::default() });
        Ok(id)
    }

    pub(crate) fn count(&self) -> usize {
        self.by_name.len()
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = WorldId> + use<> {
        (0..self.count() as u16).map(WorldId)
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(|name| &**name)
    }

    pub(crate) fn get(&self, name: &str) -> Option<WorldId> {
        self.by_name.get_index_of(&*name::fold(name)).map(|index| WorldId(index as u16))
    }

    pub(crate) fn find(&self, name: &str) -> Result<WorldId> {
        self.get(name).ok_or_else(|| name::unknown("world", name, self.names()))
    }

    /// The world named, or else the fallback, or else the first.
    pub(crate) fn find_or(&self, name: Option<&str>, fallback: Option<WorldId>) -> Result<WorldId> {
        match name {
            Some(name) => self.find(name).at("world"),
            None => Ok(fallback.unwrap_or_default()),
        }
    }

    /// Checks a number that a guest gave.
    pub(crate) fn resolve(&self, number: u32) -> Result<WorldId> {
        if number as usize >= self.count() {
            bail!(Invalid, "there is no world number {number}");
        }
        Ok(WorldId(number as u16))
    }

    pub(crate) fn terrain(&self, id: WorldId) -> TerrainView<'_> {
        TerrainView::new(&self[id].map, &self.blocks)
    }

    pub(super) fn world_mut(&mut self, id: WorldId) -> &mut NamedWorld {
        &mut self.by_name[id.index()]
    }

    pub(crate) fn advance_weather(&mut self) {
        for world in self.by_name.values_mut() {
            world.weather.advance();
        }
    }

    /// Returns whether that changed anything.
    pub(crate) fn set_chunk_loaded(&mut self, id: WorldId, chunk: IVec2, is_loaded: bool) -> bool {
        self.world_mut(id).map.set_loaded(chunk, is_loaded)
    }

    /// For a snapshot, which fills the terrain with no event.
    pub(crate) fn map_to_restore(&mut self, id: WorldId) -> &mut TerrainMap {
        &mut self.world_mut(id).map
    }

    /// Has every path and foothold checked again, since some kind of block may have another shape.
    pub(crate) fn note_reshaped_blocks(&mut self) {
        for world in self.by_name.values_mut() {
            world.map.note_change();
        }
    }

    /// Goes up whenever any world's revision does.
    pub(crate) fn total_revision(&self) -> u64 {
        self.by_name.values().map(|world| world.map.revision()).sum()
    }

    pub(crate) fn built_by(&self, guest: GuestId) -> Built {
        self.built.get(&guest).copied().unwrap_or_default()
    }

    /// Makes each world as it was when new.
    pub(crate) fn clear(&mut self) {
        let mut last_block_in_use = BlockId::UNKNOWN;
        for world in self.by_name.values_mut() {
            world.map.clear();
            world.weather = Weather::default();
            last_block_in_use = last_block_in_use.max(world.map.ground());
        }
        self.blocks.keep_first(last_block_in_use.index() + 1);
        self.built.clear();
        self.times_cleared += 1;
    }

    /// The fields of a `sky` event.
    pub(crate) fn describe(&self, id: WorldId) -> Object {
        let ground = match &*self.blocks[self[id].map.ground()].kind {
            "air" => "none",
            kind => kind,
        };
        let mut fields = json::object([("world", (*self[id].name).into()), ("ground", ground.into())]);
        fields.extend(self[id].weather.describe());
        fields
    }

    pub(crate) fn fill_event(&self, id: WorldId, region: Region, block: BlockId) -> HostEvent {
        HostEvent::Block {
            world: self[id].name.clone(),
            at: region.min,
            to: (region.min != region.max).then_some(region.max),
            block: self.blocks.summary(block),
        }
    }
}

impl Index<WorldId> for Worlds {
    type Output = NamedWorld;

    fn index(&self, id: WorldId) -> &NamedWorld {
        &self.by_name[id.index()]
    }
}
