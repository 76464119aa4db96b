//! A store in memory.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::pending_work::{PendingWork, apply_change};
use super::{StoreBackend, StoreKey, StoreOperation, VersionedValue, WaitMode};
use crate::Action;

#[derive(Clone, Default)]
pub(super) struct MemoryStore(Arc<Mutex<MemoryContents>>);

#[derive(Default)]
struct MemoryContents {
    values: BTreeMap<StoreKey, VersionedValue>,
    /// Counts every write, so that a backend can tell whether another host has written.
    revision: u64,
}

pub(super) struct MemoryBackend {
    store: MemoryStore,
    pending: PendingWork,
    revision_seen: u64,
}

impl MemoryBackend {
    pub(super) fn new(store: MemoryStore) -> Self {
        Self { store, pending: PendingWork::default(), revision_seen: 0 }
    }
}

impl StoreBackend for MemoryBackend {
    fn send(&mut self, operations: Vec<StoreOperation>) {
        self.pending.add(operations);
    }

    fn receive(&mut self, _: WaitMode) -> Vec<Action> {
        let mut answers = Vec::new();
        let mut contents = self.store.0.lock().unwrap_or_else(PoisonError::into_inner);
        if self.revision_seen != contents.revision {
            self.pending.mark_all_stale();
        }
        while let Some(key) = self.pending.stale.pop_first() {
            let value = contents.values.get(&key).cloned().unwrap_or_default();
            if let Some(answer) = self.pending.finish_read(&key, value) {
                answers.push(answer);
            }
        }
        while let Some((key, change)) = self.pending.writes.front() {
            let write = apply_change(change, contents.values.entry(key.clone()).or_default());
            contents.revision += 1;
            if let Some(answer) = self.pending.finish_oldest_write(write) {
                answers.push(answer);
            }
        }
        self.revision_seen = contents.revision;
        answers
    }
}
