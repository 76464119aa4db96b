//! Each guest's limits, and what counts against them.

use std::collections::BTreeMap;

use super::Limits;
use crate::world::GuestId;

/// What a guest has used. It outlasts the guest's instance, so a fault wins no fresh quota but fuel.
#[derive(Default)]
pub(crate) struct Usage {
    pub(crate) tick: TickUsage,
    pub(crate) bytes_added_to_store: usize,
    /// When each refusal may next be logged.
    pub(crate) next_log: BTreeMap<String, u64>,
}

/// What it has used in this tick or action.
#[derive(Default)]
pub(crate) struct TickUsage {
    pub(crate) fuel: u64,
    /// What others burnt in serving its requests. That counts against it, and not against them.
    pub(crate) fuel_commissioned: u64,
    pub(crate) events: usize,
    pub(crate) event_text: usize,
    pub(crate) log_lines: usize,
    pub(crate) keys_watched: usize,
}

#[derive(Default)]
pub(crate) struct Quotas {
    limits: BTreeMap<GuestId, Limits>,
    /// `None` is a guest that is still declaring itself.
    usage: BTreeMap<Option<GuestId>, Usage>,
    entities_at_renewal: usize,
}

impl Quotas {
    pub(crate) fn set_limits(&mut self, guest: GuestId, limits: Limits) {
        self.limits.insert(guest, limits);
    }

    pub(crate) fn limits_of(&self, guest: GuestId) -> &Limits {
        self.limits.get(&guest).unwrap_or(Limits::usual())
    }

    pub(crate) fn usage(&mut self, guest: Option<GuestId>) -> &mut Usage {
        self.usage.entry(guest).or_default()
    }

    pub(crate) fn tick_usage(&mut self, guest: GuestId) -> &mut TickUsage {
        &mut self.usage(Some(guest)).tick
    }

    /// How many entities there were as this tick or action began, so that spawning wins no more quota.
    pub(crate) fn entities_at_renewal(&self) -> usize {
        self.entities_at_renewal
    }

    pub(crate) fn renew(&mut self, entity_count: usize) {
        self.entities_at_renewal = entity_count;
        for usage in self.usage.values_mut() {
            usage.tick = TickUsage::default();
        }
    }

    /// Has each refusal logged again the next time that it happens.
    pub(crate) fn forget_logged_refusals(&mut self) {
        for usage in self.usage.values_mut() {
            usage.next_log.clear();
        }
    }
}

/// About how much memory a key and a value take in a map.
pub(crate) fn size_in_a_map(key: &str, value: &str) -> usize {
    key.len() + value.len() + 96
}
