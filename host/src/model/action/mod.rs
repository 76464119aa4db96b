//! What a game, a player or a scenario can do to the host.
//!
//! Names of species, blocks, items, worlds and attributes match in any spelling. Entity ids are exact.

mod attempt;
mod details;
mod extent;
mod mirror;
mod shorthand;
mod text;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub use self::attempt::{Attempt, Deed};
pub use self::details::{Difficulty, Moon, Place, Sky, Spawn, Stored, Time, WriteOutcome};
pub use self::mirror::{Block, Declare, Mirror, Move, Terrain};
pub(crate) use self::text::{CheckedMove, DEPTH_IN_SCENARIO, PlainAction};
use super::space::WORLD_EDGE;
use super::time::LATEST_CLOCK;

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
///
/// A later release may add keys to any variant, so make one with a function below, from its struct, or
/// [from JSON](Self::from_json).
///
/// ```
/// use petwright::{Action, Host, Spawn};
/// use serde_json::json;
///
/// let rename = Action::set("rex", "name", "Rex");
/// let step = json!({"do": "set", "who": "rex", "to": {"name": "Rex"}});
/// assert_eq!(Action::from_json(step)?, rename);
///
/// let mut host = Host::builder().build()?;
/// host.apply(&Spawn::new("rex", "wolf", [0.0; 3]).into())?;
/// host.apply(&rename)?;
/// assert_eq!(host.state("rex").unwrap()["name"], "Rex");
/// # Ok::<(), petwright::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each variant's summary explains its fields")]
#[schemars(description = "One thing done to the host, between ticks. Serialised, it is a scenario's step.\n\n\
    Any of them may gain keys, so make one with a function below, from its struct, or [from JSON](Self::from_json).")]
pub enum Action {
    /// Adds an entity.
    Spawn(Spawn),
    /// Removes `who`.
    #[non_exhaustive]
    Remove { who: String },
    /// Sets the attributes in `to`. Null restores a default.
    #[non_exhaustive]
    Set { who: String, to: Map<String, Value> },
    /// Starts `who` along a path, at `speed` blocks a second.
    #[non_exhaustive]
    Walk {
        who: String,
        to: Position,
        #[schemars(range(min = MIN_SPEED, max = MAX_SPEED))]
        speed: Option<f64>,
    },
    /// Starts `who` in a straight line. It stays in the air until it walks.
    #[non_exhaustive]
    Fly {
        who: String,
        to: Position,
        #[schemars(range(min = MIN_SPEED, max = MAX_SPEED))]
        speed: Option<f64>,
    },
    /// Moves `who` at once, to another `world` if one is named.
    #[non_exhaustive]
    Teleport { who: String, to: Position, world: Option<String> },
    /// Turns `who` to face something.
    #[non_exhaustive]
    Look { who: String, at: Target },
    /// Starts a player's session.
    #[non_exhaustive]
    Join { who: String },
    /// Ends a player's session.
    #[non_exhaustive]
    Quit { who: String },
    /// Right-clicks with the held item. `hold` true keeps the button down, and false lets it go.
    #[non_exhaustive]
    Use { who: String, on: Option<Target>, hold: Option<bool> },
    /// Throws one of the held item.
    #[non_exhaustive]
    Throw { who: String, to: Position },
    /// Places a block, or fills a box.
    Place(Place),
    /// Breaks a block.
    #[non_exhaustive]
    Break { at: Position, world: Option<String>, who: Option<String> },
    /// Tries an action, which a guard may refuse.
    Attempt(Attempt),
    /// Changes a world's time and weather.
    World(Sky),
    /// Unloads or loads the 16 x 16 column that holds `at`.
    #[non_exhaustive]
    Chunk { at: Position, world: Option<String>, loaded: bool },
    /// Stops and starts the host and its guests. A `crash` skips their shutdown and keeps every entity.
    #[non_exhaustive]
    Restart {
        #[serde(default)]
        crash: bool,
    },
    /// Says where a game's entities are now. A mirror passes over any that a guest has just removed or moved.
    #[non_exhaustive]
    Move { entities: Vec<Move> },
    /// Teaches the host a game's blocks, species and worlds.
    Declare(Declare),
    /// Says what every block in a box is.
    Terrain(Terrain),
    /// Ends the intent of `who` that has this number, or with none, its latest.
    #[non_exhaustive]
    Arrive {
        who: String,
        intent: Option<u64>,
        #[serde(default)]
        blocked: bool,
    },
    /// Restarts the guests in worlds with no entities or terrain, its clock at `clock` or later.
    #[non_exhaustive]
    Reset {
        #[serde(default)]
        #[schemars(range(max = LATEST_CLOCK))]
        clock: u64,
    },
    /// The store says what a key holds. Only a recording does this by hand.
    Stored(Stored),
    /// The store's database has gone away for this `cause`, or come back. Only a recording does this by hand.
    #[non_exhaustive]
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

/// A command for a guest.
///
/// The operator asks, and needs no permission, unless `by` names a player.
///
/// ```
/// use petwright::{Call, Compiler, ErrorKind, Host, Spawn};
/// use serde_json::json;
///
/// let pets = Compiler::new()?.built_in("pets")?;
/// let mut host = Host::builder().guest(pets, json!({})).build()?;
/// host.apply(&Spawn::new("ana", "player", [0.0; 3]).into())?;
///
/// let mut purge = Call::new("pets", "purge", json!({}));
/// assert_eq!(host.call(&purge)?, 0);
///
/// purge.by = Some("ana".into());
/// assert_eq!(host.call(&purge).unwrap_err().kind(), ErrorKind::Denied);
/// # Ok::<(), petwright::Error>(())
/// ```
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
