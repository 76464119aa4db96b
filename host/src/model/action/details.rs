//! The actions that have too many keys to list in a variant, and their words.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Position;

/// A new entity.
///
/// Its id must not be in use.
///
/// ```
/// use petwright::{Host, Spawn};
///
/// let mut host = Host::builder().build()?;
/// let pup = Spawn::new("pup", "wolf", [2.5, 0.0, 0.5]).with("baby", true);
/// host.apply(&pup.clone().into())?;
///
/// assert_eq!(host.state("pup").unwrap()["baby"], true);
/// assert!(host.apply(&pup.into()).is_err());
/// # Ok::<(), petwright::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[non_exhaustive]
#[schemars(description = "A new entity.")]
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
///
/// A box gives one `block` event, however many blocks it holds.
///
/// ```
/// use petwright::{Host, Place};
///
/// let mut wall = Place::new("stone", [0.0, 0.0, 0.0]);
/// wall.to = Some([9.0, 2.0, 0.0].into());
///
/// let mut host = Host::builder().build()?;
/// host.apply(&wall.into())?;
///
/// let events = host.take_events();
/// assert_eq!(events.len(), 1);
/// assert_eq!(events[0].fields()["block"], "stone");
/// # Ok::<(), petwright::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
#[schemars(description = "A block, or a box of them.")]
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

/// A world's time and weather. What is left out stays as it is.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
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
