//! A store in memory.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use super::backlog::{Backlog, attempt};
use super::{Entry, Key, Link, Patience, Request};
use crate::Action;

#[derive(Clone, Default)]
pub(super) struct Entries(Arc<Mutex<Contents>>);

#[derive(Default)]
struct Contents {
    entries: BTreeMap<Key, Entry>,
    /// Counts every write, so that a link can tell whether another has written.
    revision: u64,
}

pub(super) struct MemoryLink {
    store: Entries,
    backlog: Backlog,
    revision_seen: u64,
}

impl MemoryLink {
    pub(super) fn to(store: Entries) -> Self {
        Self { store, backlog: Backlog::default(), revision_seen: 0 }
    }
}

impl Link for MemoryLink {
    fn send(&mut self, requests: Vec<Request>) {
        self.backlog.add(requests);
    }

    fn receive(&mut self, _: Patience) -> Vec<Action> {
        let (backlog, mut news) = (&mut self.backlog, Vec::new());
        let mut contents = self.store.0.lock().unwrap_or_else(PoisonError::into_inner);
        if self.revision_seen != contents.revision {
            backlog.doubt_everything();
        }
        while let Some(key) = backlog.stale.pop_first() {
            news.extend(backlog.report_read(&key, contents.entries.get(&key).cloned().unwrap_or_default()));
        }
        while let Some((key, change)) = backlog.writes.front() {
            let outcome = attempt(change, contents.entries.entry(key.clone()).or_default());
            contents.revision += 1;
            news.extend(backlog.report_write(outcome));
        }
        self.revision_seen = contents.revision;
        news
    }
}
