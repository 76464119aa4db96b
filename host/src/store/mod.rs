//! Values that outlast the world: what a player chose, as opposed to where things are.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::error::{Error, bail};

/// A stored value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Entry {
    /// The value.
    pub value: String,
    /// Counts the writes to its key, from 1.
    pub version: u64,
}

/// Keyed values, in a space for each guest. It is called during the tick, so it must not block.
pub trait Store: Send {
    /// The entry under a guest's key.
    fn get(&mut self, guest: &str, key: &str) -> Result<Option<Entry>, Error>;

    /// Writes a value if the key's version is still `expected` (0 for a new key), and returns the new
    /// version. Otherwise it fails with [`ErrorKind::Conflict`](crate::ErrorKind::Conflict).
    fn put(&mut self, guest: &str, key: &str, value: String, expected: u64) -> Result<u64, Error>;
}

/// A [`Store`] in memory. Its clones share their entries.
#[derive(Clone, Debug, Default)]
pub struct MemoryStore(Arc<Mutex<BTreeMap<(String, String), Entry>>>);

impl MemoryStore {
    fn entries(&self) -> MutexGuard<'_, BTreeMap<(String, String), Entry>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Store for MemoryStore {
    fn get(&mut self, guest: &str, key: &str) -> Result<Option<Entry>, Error> {
        Ok(self.entries().get(&(guest.into(), key.into())).cloned())
    }

    fn put(&mut self, guest: &str, key: &str, value: String, expected: u64) -> Result<u64, Error> {
        let (mut entries, place) = (self.entries(), (guest.into(), key.into()));
        let current = entries.get(&place).map_or(0, |entry| entry.version);
        if current != expected {
            bail!(Conflict, "`{key}` is at version {current}, not {expected}");
        }
        entries.insert(place, Entry { value, version: current + 1 });
        Ok(current + 1)
    }
}
