//! Species and their habits, as a scenario, a manifest or a game defines them.

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// By id.
pub(crate) type SpeciesDefinitions = IndexMap<String, SpeciesDefinition>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Movement {
    /// Along the ground, by path.
    #[default]
    Walks,
    /// Through the air, by path.
    Flies,
    /// Straight to where it is sent, through anything.
    Direct,
}

/// A species. What is left out comes from the species it is `like`, or else from a plain mob.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Species")]
pub(crate) struct SpeciesDefinition {
    /// The species that it copies, and that guests take it for.
    pub(crate) like: Option<String>,
    /// Its English name. The default is its id in title case.
    pub(crate) name: Option<String>,
    #[schemars(range(min = 0.01, max = 64))]
    pub(crate) width: Option<f64>,
    #[schemars(range(min = 0.01, max = 64))]
    pub(crate) height: Option<f64>,
    /// In blocks a second.
    #[schemars(range(min = 0, max = 100))]
    pub(crate) speed: Option<f64>,
    #[schemars(range(min = 0.01, max = 1_000_000))]
    pub(crate) health: Option<f64>,
    pub(crate) movement: Option<Movement>,
    pub(crate) hostile: Option<bool>,
    pub(crate) animal: Option<bool>,
    /// Whether it has a spawn egg.
    pub(crate) egg: Option<bool>,
    /// Whether it shows a boss bar.
    pub(crate) boss: Option<bool>,
    pub(crate) fireproof: Option<bool>,
    pub(crate) drowns: Option<bool>,
    /// What it does by itself.
    #[schemars(length(max = 16))]
    pub(crate) habits: Option<Vec<Habit>>,
}

impl SpeciesDefinition {
    pub(crate) fn like(model: String) -> Self {
        Self { like: Some(model), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(tag = "habit", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Habit {
    /// Targets the nearest player in sight, and hits them when they are in reach.
    Hit {
        #[schemars(range(min = 0, max = 1_000_000))]
        damage: f64,
    },
    /// Targets the nearest player in sight, and shoots.
    Shoot { projectile: String },
    /// Lights its fuse when a player is within `range`.
    Fuse {
        #[schemars(range(min = 0, max = 16))]
        range: f64,
    },
    /// Drops an item, between half of `every` ticks and all of them after the last.
    Drop {
        item: String,
        #[schemars(range(min = 2))]
        every: u32,
    },
    /// Picks up items lying in reach.
    PickUp {},
    /// Leaves a block where it stands.
    Trail { block: String },
    /// Breaks the blocks that it touches: any, or `only` these kinds.
    Break { only: Option<Vec<String>> },
    /// Teleports when rain falls on it.
    FleeRain {},
    /// Turns into another species once a condition has held for `after` ticks.
    Transform { into: String, when: Condition, after: u32 },
    /// Catches fire in daylight.
    BurnByDay {},
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Condition {
    Always,
    Submerged,
    /// In any world that hasn't `nether` in its name.
    OutsideNether,
}
