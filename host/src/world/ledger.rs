//! What the world holds on each guest's account, for its quotas.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::{EntityId, GuestId, Value};

/// A value no bigger than this costs about what its cell does, and isn't worth a line of its own.
const PETTY_BYTES: usize = 64;

#[derive(Default)]
pub(super) struct Account {
    pub(super) entities: usize,
    pub(super) bytes: usize,
}

#[derive(Default)]
pub(super) struct Ledger {
    accounts: BTreeMap<GuestId, Account>,
    /// By entity and attribute: who wrote a large value, and its size.
    lines: FxHashMap<(EntityId, usize), (GuestId, usize)>,
}

impl Ledger {
    pub(super) fn account(&mut self, guest: GuestId) -> &mut Account {
        self.accounts.entry(guest).or_default()
    }

    pub(super) fn bill(&mut self, id: EntityId, attribute: usize, bytes: usize, guest: GuestId) {
        if bytes > PETTY_BYTES && self.lines.insert((id, attribute), (guest, bytes)).is_none() {
            self.account(guest).bytes += bytes;
        }
    }

    pub(super) fn release(&mut self, id: EntityId, attribute: usize, old: &Value) {
        if old.heap_bytes() > PETTY_BYTES
            && let Some((guest, bytes)) = self.lines.remove(&(id, attribute))
        {
            self.account(guest).bytes -= bytes;
        }
    }
}
