//! What an operator lets one guest use.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

/// The operator's caps on one guest. Going over its fuel, time or memory is a fault, and the rest are refusals.
///
/// More caps may be added, so start from the default.
///
/// ```
/// use petwright::{Compiler, Host, Limits};
/// use serde_json::json;
///
/// let petting = Compiler::new()?.built_in("petting")?;
/// let mut limits = Limits::default();
/// limits.fuel = 10;
///
/// let mut host = Host::builder().guest(petting, json!({})).limits("petting", limits).build()?;
/// let events = host.take_events();
/// assert!(events.iter().any(|event| event.name() == "guest" && event.fields()["state"] == "faulted"));
/// # Ok::<(), petwright::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
#[schemars(description = "The operator's caps on one guest. \
    Going over its fuel, time or memory is a fault, and the rest are refusals.")]
pub struct Limits {
    /// The most fuel in one tick or action, however much the guest asks for. A unit is about one wasm instruction.
    pub fuel: u64,
    /// The most real time in one tick or action, in milliseconds, or 0 for no limit. Unset, there is none but under `serve`.
    pub time_ms: Option<u64>,
    /// The most memory, in MiB, over all of its memories and tables.
    pub memory_mib: u64,
    /// Grants to withhold, whether the guest asks for them or holds them unasked.
    pub deny: Vec<Grant>,
    /// The most entities of its spawning that may exist at once.
    pub entities: usize,
    /// The most that the host keeps for it in rows, attributes and the store, in MiB.
    pub state_mib: usize,
    /// The most writes of its own that may be waiting for the store.
    pub unsaved_writes: usize,
    /// The most entries that it may have in the registry.
    pub entries: usize,
    /// The most lines that it may log in one tick or action.
    pub log_lines: usize,
}

impl Limits {
    const DEFAULT: Self = Self {
        fuel: 5_000_000_000,
        time_ms: None,
        memory_mib: 256,
        deny: Vec::new(),
        entities: 150_000,
        state_mib: 64,
        unsaved_writes: 100_000,
        entries: 4096,
        log_lines: 100,
    };

    /// The default, for a caller that needs only to borrow it.
    pub(crate) fn usual() -> &'static Self {
        static USUAL: Limits = Limits::DEFAULT;
        &USUAL
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// Something that an operator can withhold. A guest must ask for it in its manifest, but for the last three.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Grant {
    /// Changing blocks.
    Blocks,
    /// Adding entities, items among them.
    Spawn,
    /// Changing, removing, guarding and borrowing entities that it doesn't drive.
    Entities,
    /// Using the store.
    Store,
    /// Driving entities that aren't of its own species or spawning.
    Claim,
    /// Changing a block or species that it didn't add.
    Redefine,
    /// Consuming a click that involves no entity, block or item of its own.
    Clicks,
}

impl Grant {
    pub(crate) const ALL: [Self; 7] =
        [Self::Blocks, Self::Spawn, Self::Entities, Self::Store, Self::Claim, Self::Redefine, Self::Clicks];

    /// Every guest of the first release had these powers, so none has to ask for them.
    pub(crate) fn is_held_unasked(self) -> bool {
        matches!(self, Self::Claim | Self::Redefine | Self::Clicks)
    }

    /// What it lets a guest do, to follow "it may".
    pub(crate) fn meaning(self) -> &'static str {
        match self {
            Self::Blocks => "change blocks",
            Self::Spawn => "spawn entities",
            Self::Entities => "change, guard and borrow entities that it doesn't drive",
            Self::Store => "use the store",
            Self::Claim => "drive, change and remove entities that it claims, though they aren't its own",
            Self::Redefine => "change blocks and species that it didn't add",
            Self::Clicks => "take players' clicks on anything",
        }
    }
}

impl fmt::Display for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
