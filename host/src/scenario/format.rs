//! The shape of a scenario file. The doc comments here are the descriptions in its schema.

use std::borrow::Cow;

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer};

use super::builds::Build;
use super::control::ExploreSettings;
use crate::json::{self, Json, Object};
use crate::model::species::SpeciesDefinitions;
use crate::world::entity::MAX_ENTITIES;
use crate::{Action, Call, Difficulty, Limits, Mirror, Moon, Place, Position, Sky, Spawn, Target, Time};

pub(super) const MAX_TICKS: u64 = 100_000_000;

/// The JSON Schema of a scenario file, in its usual spelling.
pub fn schema() -> Json {
    json::schema_for_editors::<Scenario>()
}

/// A world, some steps, and what should come of them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "petwright scenario")]
pub(super) struct Scenario {
    /// The default is the file's name.
    pub(super) name: Option<String>,
    /// Seeds every random stream.
    #[serde(default)]
    pub(super) seed: u64,
    /// Makes the world a mirror of a game's, which the steps then stand in for.
    pub(super) mirror: Option<Mirror>,
    /// Built-in guests by name, and `.wasm` files by their paths from this file. The default is every built-in guest.
    pub(super) guests: Option<Vec<String>>,
    /// A folder of strangers' guests, by its path from this file. Each holds only what the `mods.json` there allows.
    pub(super) mods: Option<String>,
    /// Each guest's config, by its name.
    #[serde(default)]
    pub(super) config: Object,
    /// The operator's caps on each guest, by its name.
    #[serde(default)]
    pub(super) limits: IndexMap<String, Limits>,
    /// Species to add to the table.
    #[serde(default)]
    pub(super) species: SpeciesDefinitions,
    /// A snapshot to start from, by its path from this file. Its worlds and entities take the place of those here.
    pub(super) restore: Option<String>,
    /// Set in a recording, whose steps hold all that the store said.
    pub(super) store: Option<StoreMode>,
    /// Set in a recording that may part from its live run.
    pub(super) inexact: Option<Inexact>,
    /// The first is the default. With none, there is one `overworld`.
    #[serde(default)]
    pub(super) worlds: IndexMap<String, WorldSetup>,
    /// Who is there at the start.
    #[serde(default)]
    #[schemars(length(max = MAX_ENTITIES))]
    pub(super) entities: Vec<Spawn>,
    /// What must hold after every step and tick.
    #[serde(default)]
    pub(super) always: Vec<Always>,
    /// How `petwright explore` goes on from the steps.
    #[serde(default)]
    pub(super) explore: ExploreSettings,
    /// Done in order, between ticks.
    pub(super) steps: Vec<Step>,
}

/// From where a replay may differ from the run that was recorded.
#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Inexact {
    /// The first tick that may differ.
    pub(super) from: u64,
    /// What happened then.
    pub(super) because: String,
}

/// Where the store's answers come from, when it isn't a store.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[schemars(rename = "Answers")]
pub(super) enum StoreMode {
    Recorded,
}

/// A world as it starts.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "World")]
pub(super) struct WorldSetup {
    /// Fills everything below y = 0. The default is `grass`, or in a mirror `unknown`, and `none` is a void.
    pub(super) ground: Option<String>,
    /// The default is `day`.
    time: Option<Time>,
    /// Whether the time of day advances.
    cycle: Option<bool>,
    /// The default is `new`.
    moon: Option<Moon>,
    /// Whether it is raining.
    rain: Option<bool>,
    /// The default is `normal`.
    difficulty: Option<Difficulty>,
    /// In degrees. The default is 20.
    #[schemars(range(min = -1000, max = 1000))]
    temperature: Option<f64>,
    /// Minecraft builds, which are placed before `blocks`.
    #[serde(default)]
    pub(super) builds: Vec<Build>,
    /// Later entries overwrite earlier ones.
    #[serde(default)]
    blocks: Vec<BlockFill>,
}

/// A block, or a box of them.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Fill")]
struct BlockFill {
    /// Its kind. `air` clears.
    block: String,
    /// Where it goes, or one corner of the box.
    at: Position,
    /// The opposite corner.
    to: Option<Position>,
    /// Overlays the kind's default state.
    #[serde(default)]
    state: Object,
}

impl WorldSetup {
    pub(super) fn sky(&self, name: &str) -> Sky {
        let Self { time, cycle, moon, rain, difficulty, temperature, .. } = *self;
        Sky { world: Some(name.into()), time, cycle, moon, rain, difficulty, temperature }
    }

    pub(super) fn places(&self, name: &str) -> impl Iterator<Item = Place> {
        self.blocks.iter().map(move |BlockFill { block, at, to, state }| Place {
            block: block.clone(),
            at: *at,
            to: *to,
            state: state.clone(),
            world: Some(name.into()),
            who: None,
        })
    }
}

/// One thing to do or to check.
#[derive(Deserialize, JsonSchema)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
pub(super) enum Step {
    /// Advances the clock.
    Wait { r#for: Ticks },
    /// Loads a guest, by name or path.
    Load(LoadStep),
    /// Unloads a guest, or ends an owner that a call named with `as`.
    Unload { guest: String },
    /// Reloads a guest, from the path if one is given.
    Reload(LoadStep),
    /// Runs a guest's command.
    Call(CallStep),
    /// Checks an entity or a block.
    Expect(Expect),
    /// Checks the events of the last action, and all since.
    ExpectEvent(ExpectEvent),
    #[serde(untagged)]
    Act(Action),
}

impl Step {
    /// Whether `expect-event` starts looking afresh from here.
    pub(super) fn is_action(&self) -> bool {
        !matches!(self, Self::Wait { .. } | Self::Expect(_) | Self::ExpectEvent(_))
    }

    pub(super) fn most_ticks(&self) -> u64 {
        match self {
            Self::Wait { r#for } => r#for.0,
            Self::Expect(Expect { within, r#for, .. }) | Self::ExpectEvent(ExpectEvent { within, r#for, .. }) => {
                within.0 + r#for.0
            }
            _ => 0,
        }
    }
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Load")]
pub(super) struct LoadStep {
    pub(super) guest: String,
    /// Its config. The default is the scenario's for `load`, and the one that it has for `reload`.
    pub(super) config: Option<Json>,
    /// Its limits from now on, even if the step fails.
    pub(super) limits: Option<Limits>,
    /// The step must fail, with this text in its error.
    pub(super) fails: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Call")]
pub(super) struct CallStep {
    pub(super) guest: String,
    pub(super) command: String,
    #[serde(default)]
    pub(super) args: Json,
    /// The owner of what it registers. The default is `scenario`.
    pub(super) r#as: Option<String>,
    /// The player who asks. With none, the operator does.
    pub(super) by: Option<String>,
    /// A pattern that the result must match.
    #[serde(default, deserialize_with = "deserialize_keeping_null")]
    pub(super) returns: Option<Json>,
    /// The call must fail, with this text in its error.
    pub(super) fails: Option<String>,
}

impl From<&CallStep> for Call {
    fn from(step: &CallStep) -> Self {
        Self {
            by: step.by.clone(),
            owner: step.r#as.clone(),
            ..Self::new(&step.guest, &step.command, step.args.clone())
        }
    }
}

fn deserialize_keeping_null<'de, D: Deserializer<'de>>(source: D) -> Result<Option<Json>, D::Error> {
    Json::deserialize(source).map(Some)
}

/// Declares a struct that has the keys of a condition and some of its own. Serde can't flatten one struct into another
/// that refuses unknown keys.
macro_rules! with_condition {
    ($(#[$meta:meta])* struct $name:ident { $($own:tt)* }) => {
        $(#[$meta])*
        #[derive(Deserialize, JsonSchema)]
        #[serde(deny_unknown_fields)]
        pub(super) struct $name {
            /// An id, or a pattern that some entity matches.
            pub(super) who: Option<Who>,
            /// A block, in place of `who`.
            pub(super) at: Option<Position>,
            /// The world that it must be in.
            pub(super) world: Option<String>,
            /// False means that there must be no such thing.
            pub(super) exists: Option<bool>,
            /// A pattern over its state.
            pub(super) has: Option<Object>,
            /// What to measure `distance` from.
            pub(super) near: Option<Target>,
            /// A number or a range. The default is at most 1.
            pub(super) distance: Option<Json>,
            $($own)*
        }

        impl $name {
            pub(super) fn condition(&self) -> Condition {
                Condition {
                    who: self.who.clone(),
                    at: self.at,
                    world: self.world.clone(),
                    exists: self.exists,
                    has: self.has.clone(),
                    near: self.near.clone(),
                    distance: self.distance.clone(),
                }
            }
        }
    };
}

with_condition! {
    /// Something that is true or false of an entity or a block.
    struct Condition {}
}

with_condition! {
    struct Expect {
        /// Ticks until it holds, for this long at most.
        #[serde(default)]
        pub(super) within: Ticks,
        /// It must hold for this long.
        #[serde(default)]
        pub(super) r#for: Ticks,
    }
}

with_condition! {
    /// An expectation that must hold all the time.
    struct Always {
        /// It applies only while this holds.
        pub(super) when: Option<Condition>,
        /// How long it may be false.
        #[serde(default)]
        pub(super) grace: Ticks,
    }
}

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Who {
    Id(String),
    Pattern(Object),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ExpectEvent {
    /// The event's name.
    pub(super) event: String,
    /// A pattern over its keys.
    #[serde(default)]
    pub(super) has: Object,
    /// A number or a range. The default is at least 1.
    pub(super) count: Option<Json>,
    /// Ticks until it holds, for this long at most.
    #[serde(default)]
    pub(super) within: Ticks,
    /// Waits this long first.
    #[serde(default)]
    pub(super) r#for: Ticks,
}

#[derive(Clone, Copy, Default, Deserialize)]
pub(super) struct Ticks(pub(super) u64);

impl JsonSchema for Ticks {
    fn schema_name() -> Cow<'static, str> {
        "Duration".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A number of ticks, or text such as \"14s\" or \"2.5m\".",
            "type": ["integer", "string"],
            "format": "duration",
            "minimum": 0,
            "maximum": MAX_TICKS,
        })
    }
}
