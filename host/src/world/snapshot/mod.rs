//! The world as a snapshot holds it. These types are the file format, so they change only with its version.

mod attributes;
mod migrate;
mod restore;
mod save;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use self::attributes::SavedAttributes;
pub(crate) use self::restore::{restore_entities, restore_terrain};
pub(crate) use self::save::save;
use super::declarations::SavedAuthors;
use super::declarations::items::DeclaredItemTraits;
use super::entity::AttributeType;
use super::terrain::BlockKind;
use crate::json::{Json, Object};
use crate::model::action::{Difficulty, Moon};
use crate::model::name;

/// It carries the meaning of every word that it uses, since the guest that declared one may not be there later.
#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct SavedWorld {
    pub(crate) clock: u64,
    /// As a scenario defines them.
    species: Json,
    /// Those that guests declared.
    attributes: IndexMap<String, AttributeType>,
    block_kinds: IndexMap<String, BlockKind>,
    /// Those that the game declared.
    #[serde(default, skip_serializing_if = "IndexMap::is_empty")]
    item_traits: DeclaredItemTraits,
    /// Whose the species, blocks and attributes are, so that no guest can take over those of one that isn't there.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    authors: SavedAuthors,
    /// Each kind of block with a state. Terrain refers to them by their place here.
    palette: Vec<(String, Object)>,
    /// Rows hold worlds and entities by number, so both keep their places.
    worlds: Vec<SavedNamedWorld>,
    /// Each slot's last generation, so that the id of an entity that has gone is never given out again.
    generations: Vec<u32>,
    entities: Vec<SavedEntity>,
    /// The number in the last id that the host made up, such as `item#3`.
    #[serde(default)]
    last_serial: u64,
    /// A game will send a mirror's entities and blocks again. Any other world's are nowhere else.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub(crate) is_mirror: bool,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct SavedNamedWorld {
    name: String,
    ground: String,
    time: u32,
    cycle: bool,
    moon: Moon,
    rain: bool,
    difficulty: Difficulty,
    temperature: f64,
    /// The lowest level at which a block was ever placed, which the void is measured from.
    #[serde(default)]
    lowest: i32,
    unloaded_chunks: Vec<[i32; 2]>,
    /// Each with the tick on which it goes out.
    fires: Vec<([i32; 3], u64)>,
    /// Two corners and a block. Each lies within one section, so a small file can't ask for much memory.
    fills: Vec<([i32; 3], [i32; 3], usize)>,
}

#[derive(Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
struct SavedEntity {
    id: String,
    slot: usize,
    kind: String,
    world: String,
    at: [f64; 3],
    yaw: f64,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    hovering: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    spawner: Option<String>,
    /// Its fixed claimant.
    #[serde(skip_serializing_if = "Option::is_none")]
    keeper: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    drops_nothing: bool,
    /// Only those that were written. The rest follow their defaults.
    attributes: SavedAttributes,
    /// The height that it is falling from, and its speed.
    #[serde(skip_serializing_if = "Option::is_none")]
    fall: Option<(f64, f64)>,
    #[serde(default, skip_serializing_if = "is_default")]
    timers: SavedTimers,
}

/// Each is a reading of the clock, but the last.
#[derive(Default, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(super) struct SavedTimers {
    /// One for each habit of its species.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) habits_due: Vec<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) explodes_at: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) changing_since: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) burns_until: Option<u64>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) spared_until: u64,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) seconds_submerged: u32,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

impl SavedWorld {
    pub(crate) fn has_world(&self, name: &str) -> bool {
        self.worlds.iter().any(|world| name::same(&world.name, name))
    }

    pub(crate) fn ids(&self) -> impl Iterator<Item = &str> {
        self.entities.iter().map(|entity| entity.id.as_str())
    }
}
