//! What an operator lets one guest use.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::Deserialize;
use wasmtime::ResourceLimiter;

use super::{Runtime, system_memory};
use crate::error::{Result, bail};
use crate::world::GuestId;

/// The operator's caps on one guest. Going over its fuel or memory is a fault, and the rest are refusals.
#[derive(Clone, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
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
    pub(super) const DEFAULT: Self = Self {
        fuel: 5_000_000_000,
        memory_mib: 256,
        deny: Vec::new(),
        entities: 150_000,
        state_mib: 64,
        unsaved_writes: 100_000,
        entries: 4096,
        log_lines: 100,
    };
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

/// What a guest has used. It outlasts the guest's instance, so a fault wins no fresh quota but fuel.
#[derive(Default)]
pub(super) struct Usage {
    pub(super) tick: TickUsage,
    pub(super) bytes_added_to_store: usize,
    /// When each refusal may next be logged.
    pub(super) next_log: BTreeMap<String, u64>,
}

/// What it has used in this tick or action.
#[derive(Default)]
pub(super) struct TickUsage {
    pub(super) fuel: u64,
    /// What others burnt in serving its requests. That counts against it, and not against them.
    pub(super) fuel_commissioned: u64,
    pub(super) events: usize,
    pub(super) event_text: usize,
    pub(super) log_lines: usize,
    pub(super) keys_watched: usize,
}

/// Sums every memory and table, where wasmtime's own limiter caps each by itself.
pub(super) struct MemoryMeter {
    pub(super) limit_mib: u64,
    /// Whether, in this call, the system has refused a growth that the limit allowed.
    pub(super) was_refused_by_system: bool,
    used: u64,
    last_charge: u64,
}

impl MemoryMeter {
    pub(super) fn new(limit_mib: u64) -> Self {
        Self { limit_mib, was_refused_by_system: false, used: 0, last_charge: 0 }
    }

    fn charge(&mut self, bytes: usize) -> wasmtime::Result<bool> {
        self.last_charge = bytes as u64;
        self.used = self.used.saturating_add(self.last_charge);
        if self.used > self.limit_mib.saturating_mul(1 << 20) {
            wasmtime::bail!("it went over its memory limit of {} MiB", self.limit_mib);
        }
        Ok(true)
    }
}

/// A growth past the maximum that the guest itself declared is turned down before it is charged.
impl ResourceLimiter for MemoryMeter {
    fn memory_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        if maximum.is_some_and(|maximum| desired > maximum) {
            return Ok(false);
        }
        self.charge(desired.saturating_sub(current))
    }

    fn memory_grow_failed(&mut self, error: wasmtime::Error) -> wasmtime::Result<()> {
        // Wasmtime also reports sizes that the memory's type can't hold, without having asked for them first.
        if system_memory::is_refusal(&error) {
            self.used -= std::mem::take(&mut self.last_charge);
            self.was_refused_by_system = true;
        }
        Ok(())
    }

    fn table_growing(&mut self, current: usize, desired: usize, maximum: Option<usize>) -> wasmtime::Result<bool> {
        if maximum.is_some_and(|maximum| desired > maximum) {
            return Ok(false);
        }
        self.charge(desired.saturating_sub(current).saturating_mul(size_of::<u64>()))
    }
}

impl Runtime {
    pub(super) fn check_grant(&self, guest: GuestId, grant: Grant) -> Result<()> {
        if !self.guest(guest).is_some_and(|guest| guest.plugin.manifest.grants.contains(&grant)) {
            bail!(Denied, "needs the grant `{grant}`, which its manifest doesn't ask for");
        }
        if self.limits.get(&guest).is_some_and(|limits| limits.deny.contains(&grant)) {
            bail!(Denied, "needs the grant `{grant}`, which the operator has withheld");
        }
        Ok(())
    }
}
