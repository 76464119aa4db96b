//! What a game, a player or a scenario can do to the host.
//!
//! Names of species, blocks, items, worlds and attributes match in any spelling. Entity ids are exact.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

/// How far from the origin anything may be, on each axis.
pub(crate) const WORLD_EDGE: f64 = 30_000_000.0;

/// A point, as `[x, y, z]`. Where a block is wanted, it means the block that holds the point.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Position(#[schemars(inner(range(min = -WORLD_EDGE, max = WORLD_EDGE)))] pub [f64; 3]);

impl From<[f64; 3]> for Position {
    fn from(coordinates: [f64; 3]) -> Self {
        Self(coordinates)
    }
}

/// An entity or a place.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Target {
    /// An entity's id.
    Entity(String),
    /// A position.
    Position(Position),
}

/// One thing done to the host, between ticks. Serialised, it is a scenario's step.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's summary explains its fields")]
pub enum Action {
    /// Adds an entity.
    Spawn(Spawn),
    /// Removes `who`.
    Remove { who: String },
    /// Sets the attributes in `to`. Null restores a default.
    Set { who: String, to: Map<String, Value> },
    /// Starts `who` along a path, at `speed` blocks a second.
    Walk {
        who: String,
        to: Position,
        #[schemars(range(min = MIN_SPEED, max = MAX_SPEED))]
        speed: Option<f64>,
    },
    /// Starts `who` in a straight line. It stays in the air until it walks.
    Fly {
        who: String,
        to: Position,
        #[schemars(range(min = MIN_SPEED, max = MAX_SPEED))]
        speed: Option<f64>,
    },
    /// Moves `who` at once, to another `world` if one is named.
    Teleport { who: String, to: Position, world: Option<String> },
    /// Turns `who` to face something.
    Look { who: String, at: Target },
    /// Starts a player's session.
    Join { who: String },
    /// Ends a player's session.
    Quit { who: String },
    /// Right-clicks with the held item. `hold` true keeps the button down, and false lets it go.
    Use { who: String, on: Option<Target>, hold: Option<bool> },
    /// Throws one of the held item.
    Throw { who: String, to: Position },
    /// Places a block, or fills a box.
    Place(Place),
    /// Breaks a block.
    Break { at: Position, world: Option<String>, who: Option<String> },
    /// Asks leave for something, which happens unless a guard refuses.
    Attempt(Attempt),
    /// Changes a world's time and weather.
    World(Sky),
    /// Unloads or loads the 16 x 16 column that holds `at`.
    Chunk { at: Position, world: Option<String>, loaded: bool },
    /// Stops and starts the host and its guests. A `crash` skips their shutdown and keeps every entity.
    Restart {
        #[serde(default)]
        crash: bool,
    },
    /// The store says what a key holds. Only a recording does this by hand.
    Stored(Stored),
    /// The store's database has gone away for this `cause`, or come back. Only a recording does this by hand.
    Database { up: bool, cause: Option<String> },
}

impl Action {
    pub(crate) fn is_from_store(&self) -> bool {
        matches!(self, Self::Stored(_) | Self::Database { .. })
    }

    /// Reads an action written as a scenario's step, as forgivingly as a scenario is read.
    pub fn from_json(step: Value) -> Result<Self, crate::Error> {
        crate::json::read(step).map_err(crate::Error::with_path_spelt_out)
    }
}

pub(crate) const MIN_SPEED: f64 = 0.001;
pub(crate) const MAX_SPEED: f64 = 10_000.0;

/// A new entity.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
pub struct Spawn {
    /// What actions and events call it.
    pub id: String,
    /// Its species, or `player`.
    pub kind: String,
    /// The middle of its feet.
    #[serde(default)]
    pub at: Position,
    /// The default is the first world.
    pub world: Option<String>,
    /// In degrees: 0 faces +z, and 90 faces -x.
    #[serde(default)]
    pub yaw: f64,
    /// Attributes, declared by the host or a guest.
    #[serde(flatten)]
    pub attributes: Map<String, Value>,
}

/// A block, or a box of them.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Place {
    /// Its kind. `air` clears.
    pub block: String,
    /// Where it goes, or one corner of the box.
    pub at: Position,
    /// The opposite corner.
    pub to: Option<Position>,
    /// Overlays the kind's default state.
    #[serde(default)]
    pub state: Map<String, Value>,
    /// The default is the world of `who`, or else the first.
    pub world: Option<String>,
    /// Who places it.
    pub who: Option<String>,
}

/// Something that the world asks leave for. Keys that it lacks make it do less, or nothing.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Attempt {
    /// What is attempted.
    pub what: Deed,
    /// Who acts. Harm from the surroundings has none.
    pub who: Option<String>,
    /// Who suffers.
    pub target: Option<String>,
    /// The default is the world of `who` or `target`, or else the first.
    pub world: Option<String>,
    /// Where.
    pub at: Option<Position>,
    /// How much: damage, a blast's radius, the length of a push, or a number of items.
    #[schemars(range(min = 0))]
    pub amount: Option<f64>,
    /// Why, such as `fall`.
    pub cause: Option<String>,
    /// The item dropped, launched, fed or traded.
    pub item: Option<String>,
    /// The block placed.
    pub block: Option<String>,
    /// The species that it turns into.
    pub into: Option<String>,
}

/// The kinds of [`Attempt`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Deed {
    #[default]
    Target,
    Damage,
    Ignite,
    Launch,
    Fuse,
    Explode,
    Push,
    BreakBlock,
    PlaceBlock,
    DropItem,
    PickUp,
    Teleport,
    Transform,
    Despawn,
    Sound,
    Ride,
    Shear,
    Leash,
    Trade,
    Bucket,
    Dye,
    Feed,
    Haunt,
}

/// A world's time and weather. What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Sky {
    /// The default is the first world.
    pub world: Option<String>,
    /// The time of day. It starts as `day`.
    pub time: Option<Time>,
    /// Whether the time of day advances. It starts off.
    pub cycle: Option<bool>,
    /// It starts as `new`, and moves on with each day that passes.
    pub moon: Option<Moon>,
    /// It starts dry.
    pub rain: Option<bool>,
    /// It starts as `normal`.
    pub difficulty: Option<Difficulty>,
    /// In degrees. It starts at 20.
    #[schemars(range(min = -1000, max = 1000))]
    pub temperature: Option<f64>,
}

/// A time of day.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Time {
    /// Tick 6,000.
    Day,
    /// Tick 18,000.
    Night,
    /// A tick of the 24,000. Night is 13,000 to 22,999.
    #[serde(untagged)]
    Tick(#[schemars(range(max = 23_999))] u32),
}

/// The phases of the moon.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Moon {
    New,
    WaxingCrescent,
    FirstQuarter,
    WaxingGibbous,
    Full,
    WaningGibbous,
    LastQuarter,
    WaningCrescent,
}

/// How dangerous a world is. `peaceful` despawns hostile mobs; the rest scale the damage they do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the names say it")]
pub enum Difficulty {
    Peaceful,
    Easy,
    Normal,
    Hard,
}

/// What the store holds under one key.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Stored {
    /// Whose key it is.
    pub guest: String,
    /// The key.
    pub key: String,
    /// Its value, if it has one.
    pub value: Option<String>,
    /// How many times it has been written.
    #[serde(default)]
    pub version: u64,
    /// How this host's oldest unsaved write to the key went, if that is the news.
    pub write: Option<WriteOutcome>,
}

/// What became of a write to the store.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum WriteOutcome {
    /// The database has committed it.
    Saved,
    /// Another host changed the key first.
    Refused,
}

/// A command for a guest.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Call {
    /// The guest's name.
    pub guest: String,
    /// The command's name.
    pub command: String,
    /// Its arguments. Null means none.
    pub args: Value,
    /// The player who asks, and who needs the command's permission. With none, the operator asks.
    pub by: Option<String>,
    /// The owner of what it registers, which lasts until it is unloaded like a guest. The default is `scenario`.
    pub owner: Option<String>,
}

impl Call {
    /// A command that the operator asks for.
    pub fn new(guest: impl Into<String>, command: impl Into<String>, args: Value) -> Self {
        Self { guest: guest.into(), command: command.into(), args, ..Self::default() }
    }
}
