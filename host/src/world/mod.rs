//! The simulated world: terrain, entities, and what they do by themselves.
//!
//! It knows no wasm and does no IO. To it a guest is only a name that can own things.

mod annotated;
mod apply;
mod attempts;
mod attributes;
mod block_declaration;
mod blocks;
mod building;
mod claims;
mod effects;
mod entities;
mod footing;
mod gravity;
mod grid;
mod habits;
mod items;
mod journal;
mod labels;
mod leap;
mod ledger;
mod lifetime;
mod links;
mod mirror;
mod motion;
mod path;
mod predicate;
mod realm;
mod sight;
mod snapshot;
mod species;
mod spots;
mod state;
mod surroundings;
mod survey;
mod terrain;
mod value;
mod vocabulary;

use std::num::NonZeroU32;
use std::sync::Arc;

use glam::{DVec3, IVec3};
use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

pub(crate) use self::attempts::{Guard, Role, Try};
pub(crate) use self::attributes::{AttributeId, Type};
pub use self::blocks::Shape;
pub(crate) use self::blocks::UNKNOWN;
pub(crate) use self::entities::{Body, EntityId, MAX_ENTITIES, Size};
pub(crate) use self::journal::{Notice, Topic};
pub(crate) use self::lifetime::Newcomer;
pub(crate) use self::predicate::{Author, Predicate};
pub(crate) use self::realm::RealmId;
pub(crate) use self::snapshot::SavedWorld;
pub use self::species::SpeciesTable;
pub(crate) use self::species::{Definition, Definitions, SpeciesId};
pub(crate) use self::terrain::Region;
pub(crate) use self::value::Value;
pub(crate) use self::vocabulary::Additions;
use crate::action::{Position, WORLD_EDGE};
use crate::error::Result;
use crate::random::Random;
use crate::{json, name};

/// A guest's name, interned. It stays the same across unloading and loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct GuestId(NonZeroU32);

impl GuestId {
    fn at(index: usize) -> Self {
        Self(NonZeroU32::MIN.saturating_add(index as u32))
    }
}

pub(crate) struct World {
    pub(crate) now: u64,
    /// Whether its actions come from players who are waiting, rather than from a file.
    pub(crate) is_live: bool,
    mirror: Option<Box<mirror::Mirroring>>,
    pub(crate) species: SpeciesTable,
    pub(crate) attributes: attributes::Attributes,
    pub(crate) blocks: blocks::Blocks,
    pub(crate) entities: entities::Entities,
    pub(crate) guards: attempts::Guards,
    pub(crate) journal: journal::Journal,
    realms: IndexMap<String, realm::Realm, FxBuildHasher>,
    /// Each name as it was first spelt, by its folded spelling.
    guests: IndexMap<String, Arc<str>, FxBuildHasher>,
    /// What each loaded guest has added.
    additions: IndexMap<GuestId, Arc<Additions>, FxBuildHasher>,
    claims: claims::Claims,
    searches: path::Searches,
    fires: building::Fires,
    /// The sum of every terrain's revision, when entities last moved.
    terrain_coasted_over: u64,
    /// How many sections of terrain and block states each guest has brought into being.
    built: std::collections::BTreeMap<GuestId, (usize, usize)>,
    /// Those whose riders have yet to follow them.
    just_teleported: rustc_hash::FxHashSet<EntityId>,
    random: Random,
}

impl World {
    pub(crate) fn new(species: SpeciesTable, seed: u64) -> Self {
        let (attributes, blocks) = (attributes::Attributes::of_host(), blocks::Blocks::of_host());
        Self { species, attributes, blocks, random: Random::new(seed, ""), ..Self::void() }
    }

    /// A world with nothing in it, not even the host's own attributes.
    pub(crate) fn void() -> Self {
        Self {
            now: 0,
            is_live: false,
            mirror: None,
            species: SpeciesTable::empty(),
            attributes: Default::default(),
            blocks: Default::default(),
            entities: Default::default(),
            guards: Default::default(),
            journal: Default::default(),
            realms: Default::default(),
            guests: Default::default(),
            additions: Default::default(),
            claims: Default::default(),
            searches: Default::default(),
            fires: Default::default(),
            terrain_coasted_over: 0,
            built: Default::default(),
            just_teleported: Default::default(),
            random: Random::new(0, ""),
        }
    }

    pub(crate) fn reseed(&mut self, seed: u64) {
        self.random = Random::new(seed, "");
    }

    pub(crate) fn tick(&mut self) {
        self.now += 1;
        self.realms.values_mut().for_each(realm::Realm::tick);
        self.expire_leases();
        self.move_entities();
        self.run_searches();
        self.hold_links();
        if self.mirror.is_none() {
            self.burn_out_fires();
            self.follow_urges();
        }
    }

    pub(crate) fn intern_guest(&mut self, name: &str) -> GuestId {
        let entry = self.guests.entry(name::fold(name).into_owned());
        let id = GuestId::at(entry.index());
        entry.or_insert_with(|| name.into());
        id
    }

    pub(crate) fn guest_named(&self, name: &str) -> Option<GuestId> {
        self.guests.get_index_of(&*name::fold(name)).map(GuestId::at)
    }

    pub(crate) fn guest_name(&self, guest: GuestId) -> &Arc<str> {
        &self.guests[guest.0.get() as usize - 1]
    }

    pub(crate) fn built_by(&self, guest: GuestId) -> (usize, usize) {
        self.built.get(&guest).copied().unwrap_or_default()
    }

    /// Does something for a guest, and counts the sections and block states that it adds.
    pub(crate) fn build_for<T>(&mut self, guest: GuestId, realm: RealmId, work: impl FnOnce(&mut Self) -> T) -> T {
        let measure = |world: &Self| (world[realm].terrain.section_count(), world.blocks.state_count());
        let (before, result, after) = (measure(self), work(self), measure(self));
        let built = self.built.entry(guest).or_default();
        *built = (built.0 + after.0 - before.0, built.1 + after.1 - before.1);
        result
    }

    pub(crate) fn label(&self, id: EntityId) -> &str {
        self.entities[id].label.as_str()
    }

    pub(crate) fn species_of(&self, id: EntityId) -> &species::Species {
        &self.species[self.entities[id].species]
    }
}

/// Refuses a position that is past the edge of the world, or not a number.
pub(crate) fn checked_position(at: DVec3) -> Result<DVec3> {
    for coordinate in at.to_array() {
        json::in_range(coordinate, -WORLD_EDGE, WORLD_EDGE)?;
    }
    Ok(at)
}

/// The block that holds a point.
pub(crate) fn cell_of(at: DVec3) -> IVec3 {
    IVec3::new(floor(at.x), floor(at.y), floor(at.z))
}

/// The baseline x86-64 has no instruction for this, and `f64::floor` calls a library.
fn floor(number: f64) -> i32 {
    let truncated = number as i32;
    truncated.saturating_sub(i32::from(number < f64::from(truncated)))
}

impl Position {
    pub(crate) fn point(self) -> Result<DVec3> {
        checked_position(self.0.into())
    }

    pub(crate) fn cell(self) -> Result<IVec3> {
        self.point().map(cell_of)
    }
}
