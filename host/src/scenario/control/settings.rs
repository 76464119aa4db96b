//! The key `explore` of a scenario file. The doc comments here are the descriptions in its schema.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How `petwright explore` goes on from a file's steps.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Explore")]
pub struct ExploreSettings {
    /// How many random steps each run takes.
    #[schemars(range(min = 1, max = 10_000))]
    pub steps: usize,
    /// The kinds of step to leave out.
    pub without: Vec<StepKind>,
}

impl Default for ExploreSettings {
    fn default() -> Self {
        Self { steps: 100, without: Vec::new() }
    }
}

/// A kind of random step.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum StepKind {
    /// A player walks, sneaks or lies down.
    Walk,
    /// A player takes an item, and clicks an entity or a block.
    Click,
    /// A player throws an item.
    Throw,
    /// A player places or breaks blocks.
    Build,
    /// A player hits a mob, and may kill it.
    Hit,
    /// A player teleports, perhaps to another world.
    Teleport,
    /// A player vanishes or spectates, and comes back.
    Vanish,
    /// A player dies, and is revived.
    Die,
    /// A player quits, and joins again.
    Quit,
    /// The time of day, the moon or the rain changes.
    Weather,
    /// A chunk is unloaded, and loaded again.
    Chunk,
    /// A guest's command is run.
    Command,
    /// A guest is reloaded.
    Reload,
    /// The host restarts, and players join again.
    Restart,
    /// The host crashes, and players join again.
    Crash,
}

impl StepKind {
    /// Every kind.
    pub const ALL: [Self; 15] = {
        use StepKind::*;
        [Walk, Click, Throw, Build, Hit, Teleport, Vanish, Die, Quit, Weather, Chunk, Command, Reload, Restart, Crash]
    };
}
