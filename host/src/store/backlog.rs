//! A link's bookkeeping: what its host has asked for, and what it has been told.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::{Change, Entry, Key, Request};
use crate::{Action, Stored, WriteOutcome};

#[derive(Default)]
pub(super) struct Backlog {
    /// Each with the entry last reported, if one has been.
    watched: BTreeMap<Key, Option<Entry>>,
    /// Watched keys that must be read.
    pub(super) stale: BTreeSet<Key>,
    pub(super) writes: VecDeque<(Key, Change)>,
}

impl Backlog {
    pub(super) fn add(&mut self, requests: Vec<Request>) {
        for request in requests {
            match request {
                Request::Watch(key) => {
                    self.watched.insert(key.clone(), None);
                    self.stale.insert(key);
                }
                Request::Unwatch(key) => {
                    self.watched.remove(&key);
                    self.stale.remove(&key);
                }
                Request::Write(key, change) => self.writes.push_back((key, change)),
            }
        }
    }

    /// Notes that the store holds this version of a key, which needs reading if it is watched and new.
    #[cfg(any(feature = "sqlite", feature = "mysql"))]
    pub(super) fn notice(&mut self, key: Key, version: u64) {
        if self.watched.get(&key).is_some_and(|told| told.as_ref().is_none_or(|told| told.version != version)) {
            self.stale.insert(key);
        }
    }

    pub(super) fn doubt_everything(&mut self) {
        self.stale = self.watched.keys().cloned().collect();
    }

    /// The news of an entry that was read, unless the host knows it already.
    pub(super) fn report_read(&mut self, key: &Key, entry: Entry) -> Option<Action> {
        self.stale.remove(key);
        let told = self.watched.get_mut(key)?.replace(entry.clone());
        (told.as_ref() != Some(&entry)).then(|| news(key, &entry, None))
    }

    /// The news of the oldest write, which leaves the queue.
    pub(super) fn report_write(&mut self, (entry, outcome): (Entry, WriteOutcome)) -> Option<Action> {
        let (key, _) = self.writes.pop_front()?;
        self.watched.entry(key.clone()).and_modify(|told| *told = Some(entry.clone()));
        Some(news(&key, &entry, Some(outcome)))
    }
}

/// Makes a change if it can be made, and gives the entry as that leaves it.
pub(super) fn attempt(change: &Change, entry: &mut Entry) -> (Entry, WriteOutcome) {
    let outcome = change.applied_to(entry).map(|changed| *entry = changed);
    (entry.clone(), if outcome.is_ok() { WriteOutcome::Saved } else { WriteOutcome::Refused })
}

fn news(key: &Key, entry: &Entry, write: Option<WriteOutcome>) -> Action {
    let (guest, key) = (key.guest.to_string(), key.name.to_string());
    Action::Stored(Stored {
        guest,
        key,
        value: entry.value.as_deref().map(String::from),
        version: entry.version,
        write,
    })
}
