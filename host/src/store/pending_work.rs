//! What a backend still has to read and write for its host, and what it has already reported.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::{StoreKey, StoreOperation, ValueChange, VersionedValue};
use crate::{Action, Stored, WriteOutcome};

#[derive(Default)]
pub(super) struct PendingWork {
    /// Each watched key, with the value last reported, if one has been.
    watched: BTreeMap<StoreKey, Option<VersionedValue>>,
    /// Watched keys that must be read.
    pub(super) stale: BTreeSet<StoreKey>,
    pub(super) writes: VecDeque<(StoreKey, ValueChange)>,
}

pub(super) struct FinishedWrite {
    outcome: WriteOutcome,
    /// What the key holds afterwards.
    value: VersionedValue,
}

impl PendingWork {
    pub(super) fn add(&mut self, operations: Vec<StoreOperation>) {
        for operation in operations {
            match operation {
                StoreOperation::Watch(key) => {
                    self.watched.insert(key.clone(), None);
                    self.stale.insert(key);
                }
                StoreOperation::Unwatch(key) => {
                    self.watched.remove(&key);
                    self.stale.remove(&key);
                }
                StoreOperation::Write(key, change) => self.writes.push_back((key, change)),
            }
        }
    }

    /// Marks a watched key as stale, unless this is the version that was last reported.
    #[cfg(any(feature = "sqlite", feature = "mysql"))]
    pub(super) fn note_version(&mut self, key: StoreKey, version: u64) {
        let Some(reported) = self.watched.get(&key) else { return };
        if reported.as_ref().is_none_or(|reported| reported.version != version) {
            self.stale.insert(key);
        }
    }

    pub(super) fn mark_all_stale(&mut self) {
        self.stale = self.watched.keys().cloned().collect();
    }

    /// Returns the answer for the host, unless it has this value already or doesn't watch the key.
    pub(super) fn finish_read(&mut self, key: &StoreKey, value: VersionedValue) -> Option<Action> {
        self.stale.remove(key);
        let reported = self.watched.get_mut(key)?;
        if reported.as_ref() == Some(&value) {
            return None;
        }
        let answer = stored_action(key, &value, None);
        *reported = Some(value);
        Some(answer)
    }

    /// Takes the oldest write off the queue, and returns the answer for the host.
    pub(super) fn finish_oldest_write(&mut self, write: FinishedWrite) -> Option<Action> {
        let (key, _) = self.writes.pop_front()?;
        let answer = stored_action(&key, &write.value, Some(write.outcome));
        if let Some(reported) = self.watched.get_mut(&key) {
            *reported = Some(write.value);
        }
        Some(answer)
    }
}

/// A change that is refused leaves the value as it is.
pub(super) fn apply_change(change: &ValueChange, value: &mut VersionedValue) -> FinishedWrite {
    let outcome = match change.applied_to(value) {
        Ok(changed) => {
            *value = changed;
            WriteOutcome::Saved
        }
        Err(_) => WriteOutcome::Refused,
    };
    FinishedWrite { outcome, value: value.clone() }
}

fn stored_action(key: &StoreKey, held: &VersionedValue, write: Option<WriteOutcome>) -> Action {
    Action::Stored(Stored {
        guest: key.guest.to_string(),
        key: key.name.to_string(),
        value: held.value.as_deref().map(String::from),
        version: held.version,
        write,
    })
}
