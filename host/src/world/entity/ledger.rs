//! What the entity store holds on each guest's account, for its quotas.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{AttributeValue, EntityId};
use crate::world::GuestId;

/// A value no bigger than this costs about what its cell does, and isn't worth recording.
const SMALL_VALUE_BYTES: usize = 64;

#[derive(Clone, Copy, Default)]
pub(crate) struct Account {
    /// How many entities of its spawning exist.
    pub(crate) entities: usize,
    /// The size of the large values that it wrote.
    pub(crate) bytes: usize,
}

#[derive(Default)]
pub(super) struct Ledger {
    accounts: BTreeMap<GuestId, Account>,
    /// By entity and attribute: who wrote each, and its size.
    large_values: FxHashMap<(EntityId, usize), (GuestId, usize)>,
}

impl Ledger {
    pub(super) fn account(&self, guest: GuestId) -> Account {
        self.accounts.get(&guest).copied().unwrap_or_default()
    }

    pub(super) fn account_mut(&mut self, guest: GuestId) -> &mut Account {
        self.accounts.entry(guest).or_default()
    }

    pub(super) fn charge(&mut self, id: EntityId, attribute: usize, bytes: usize, guest: GuestId) {
        if bytes > SMALL_VALUE_BYTES && self.large_values.insert((id, attribute), (guest, bytes)).is_none() {
            self.account_mut(guest).bytes += bytes;
        }
    }

    pub(super) fn release(&mut self, id: EntityId, attribute: usize, old: &AttributeValue) {
        if old.heap_bytes() > SMALL_VALUE_BYTES
            && let Some((guest, bytes)) = self.large_values.remove(&(id, attribute))
        {
            self.account_mut(guest).bytes -= bytes;
        }
    }
}
