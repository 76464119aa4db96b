//! The surroundings: time, random numbers, weather, blocks and species.

use serde::{Deserialize, Serialize};

use crate::bindings::wit::{entity, world as wit};
use crate::{Cell, Entity, Json, Result, Vec3};

/// The clock, in ticks.
pub fn now() -> u64 {
    wit::now()
}

/// The next number of this guest's own seeded stream, from `low` up to but not including `high`.
pub fn random(low: f64, high: f64) -> f64 {
    low + (high - low) * wit::random()
}

/// True with this probability.
pub fn chance(probability: f64) -> bool {
    wit::random() < probability
}

/// Makes an attempt, such as `damage`, which is carried out unless a guard refuses it. `details` is an
/// object with any of `amount`, `cause`, `item`, `block`, `into` and `at`. Returns whether it was allowed.
pub fn attempt(what: &str, who: Option<Entity>, target: Option<Entity>, details: &Json) -> Result<bool> {
    Ok(wit::attempt(what, who.map(|who| who.0), target.map(|target| target.0), &details.to_string())?)
}

/// Whether an item is of one of these kinds, which may include the trait `#food`.
pub fn item_matches(item: &str, kinds: &[String]) -> Result<bool> {
    Ok(wit::item_matches(item, kinds)?)
}

/// One of the host's named worlds.
///
#[doc = example!("gardener")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize, Serialize)]
pub struct World(pub(crate) u32);

impl World {
    /// Every world, with its name.
    pub fn all() -> Result<Vec<(Self, String)>> {
        Ok((0..).map(Self).zip(wit::names()?).collect())
    }

    /// What scenarios and traces call it.
    pub fn name(self) -> Result<String> {
        wit::names()?.into_iter().nth(self.0 as usize).ok_or_else(|| crate::Error::new("there is no such world"))
    }

    /// Its time and weather.
    pub fn sky(self) -> Result<Sky> {
        Ok(serde_json::from_str(&wit::sky(self.0)?)?)
    }

    /// The block in a cell.
    pub fn block(self, at: Cell) -> Result<Block> {
        Ok(serde_json::from_str(&wit::block(self.0, at.into())?)?)
    }

    /// Places a block. `state` is an object that overlays the kind's defaults.
    pub fn set_block(self, at: Cell, kind: &str, state: &Json) -> Result<()> {
        Ok(wit::set_block(self.0, at.into(), kind, &state.to_string())?)
    }

    /// Whether the block in a cell is of one of these kinds. Wherever kinds are listed, one may be a trait that many
    /// names have: `#door`, `#fence`, `#soil`, `#flammable` or `#harmful`.
    pub fn block_matches(self, at: Cell, kinds: &[String]) -> Result<bool> {
        Ok(wit::block_matches(self.0, at.into(), kinds)?)
    }

    /// Up to `limit` placed blocks of these kinds within `range` (64 at most), nearest first.
    pub fn find_blocks(self, near: Vec3, range: f64, kinds: &[String], limit: u32) -> Result<Vec<Cell>> {
        Ok(wit::find_blocks(self.0, near.into(), range, kinds, limit)?.into_iter().map(Cell::from).collect())
    }

    /// Whether nothing stands above a cell.
    pub fn is_under_sky(self, at: Cell) -> Result<bool> {
        Ok(wit::is_under_sky(self.0, at.into())?)
    }

    /// Up to `limit` matching entities within `range` (128 at most), nearest first.
    pub fn nearest(self, near: Vec3, range: f64, pattern: &Json, limit: u32) -> Result<Vec<Entity>> {
        Ok(entity::nearest(self.0, near.into(), range, &pattern.to_string(), limit)?.into_iter().map(Entity).collect())
    }
}

/// A world's time and weather.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Sky {
    /// The tick of the day, from 0 to 23,999.
    pub time: u32,
    /// Whether it is night.
    pub night: bool,
    /// The moon's phase, such as `new` or `full`.
    pub moon: String,
    /// Whether it is raining.
    pub rain: bool,
    /// `peaceful`, `easy`, `normal` or `hard`.
    pub difficulty: String,
    /// In degrees.
    pub temperature: f64,
}

/// A block's kind and state.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Block {
    /// Such as `stone`.
    #[serde(rename = "block")]
    pub kind: String,
    /// An object, with the kind's defaults filled in.
    #[serde(flatten)]
    pub state: Json,
}

impl Block {
    /// A key of its state that counts something. It is 0 if there is no such number, or it is negative.
    pub fn count(&self, key: &str) -> u32 {
        self.state[key].as_f64().map_or(0, |count| count as u32)
    }
}

/// One species of the host's table.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Species {
    /// Such as `snow_golem`.
    pub id: String,
    /// In English.
    pub name: String,
    /// The species that it copies, and that guests should treat it as.
    pub like: Option<String>,
    /// The width of its hit box.
    pub width: f64,
    /// The height of its hit box.
    pub height: f64,
    /// In blocks a second.
    pub speed: f64,
    /// Its full health.
    pub health: f64,
    /// How it gets about.
    pub movement: Movement,
    /// False for players, items and projectiles.
    pub mob: bool,
    /// Whether it is a monster.
    pub hostile: bool,
    /// Whether it is an animal.
    pub animal: bool,
    /// Whether it has a spawn egg.
    pub egg: bool,
}

/// How a species gets about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Movement {
    /// Through the air, by path.
    Flies,
    /// Straight to where it is sent, through anything.
    Direct,
    /// Along the ground, by path.
    #[serde(other)]
    Walks,
}

/// The `species` column: an index into [`Species::all`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SpeciesIndex(pub usize);

impl Species {
    /// The table as it is now. It only grows, and [`On::Species`](crate::On::Species) says when.
    pub fn all() -> Result<Vec<Self>> {
        Ok(serde_json::from_str(&wit::species()?)?)
    }

    /// Whether it is this species, or is like it.
    pub fn counts_as(&self, id: &str) -> bool {
        self.id == id || self.like.as_deref() == Some(id)
    }
}
