//! What an operator lets one guest use.

use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;

/// The operator's caps on one guest. Going over its fuel or memory is a fault, and the rest are refusals.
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
    Going over its fuel or memory is a fault, and the rest are refusals.")]
pub struct Limits {
    /// The most fuel in one tick or action, however much the guest asks for. A unit is about one wasm instruction.
    pub fuel: u64,
    /// The most memory, in MiB, over all of its memories and tables.
    pub memory_mib: u64,
    /// Grants to withhold, though the guest asks for them.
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

/// Something that a guest must ask for in its manifest, and that an operator can withhold.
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
}

impl fmt::Display for Grant {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&format!("{self:?}").to_lowercase())
    }
}
