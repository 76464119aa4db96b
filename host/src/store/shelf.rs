//! What a host knows of the store: the entries that guests watch, under their writes that aren't saved yet.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::{Change, Entry, Key, Request};
use crate::error::{Result, bail};

/// About what a slot or a queued write takes, besides its text.
const OVERHEAD: usize = 128;

#[derive(Default)]
pub(crate) struct Shelf {
    slots: BTreeMap<Key, Slot>,
    tallies: BTreeMap<Arc<str>, Tally>,
    requests: Vec<Request>,
}

#[derive(Default)]
struct Slot {
    /// `None` while it is loading.
    saved: Option<Entry>,
    unsaved: VecDeque<Change>,
    /// `saved`, as the unsaved writes will leave it.
    view: Entry,
    is_watched: bool,
}

/// What the shelf holds for one guest.
#[derive(Clone, Copy, Default)]
pub(crate) struct Tally {
    pub(crate) bytes: usize,
    pub(crate) unsaved: usize,
}

impl Slot {
    fn bytes(&self, key: &Key) -> usize {
        OVERHEAD + key.name.len() + self.view.bytes()
    }
}

impl Shelf {
    pub(crate) fn tally(&self, guest: &str) -> Tally {
        self.tallies.get(&*crate::name::fold(guest)).copied().unwrap_or_default()
    }

    pub(crate) fn unsaved(&self) -> usize {
        self.tallies.values().map(|tally| tally.unsaved).sum()
    }

    pub(crate) fn take_requests(&mut self) -> Vec<Request> {
        std::mem::take(&mut self.requests)
    }

    pub(crate) fn is_watched(&self, key: &Key) -> bool {
        self.slots.get(key).is_some_and(|slot| slot.is_watched)
    }

    /// The entry as its guest should see it, and whether it is still loading. The key is watched from now on.
    pub(crate) fn get(&mut self, key: &Key) -> (Entry, bool) {
        if !self.is_watched(key) {
            self.requests.push(Request::Watch(key.clone()));
            self.edit(key, |slot, _| slot.is_watched = true);
        }
        let slot = &self.slots[key];
        (slot.view.clone(), slot.saved.is_none())
    }

    /// A compare-and-set against what the guest can see.
    pub(crate) fn prepare_put(&mut self, key: &Key, value: Option<Arc<str>>, expected: u64) -> Result<Change> {
        match self.get(key) {
            (_, true) => bail!(Unavailable, "`{}` is still loading", key.name),
            (over, _) if over.version == expected => Ok(Change::Put { value, over }),
            (over, _) => bail!(Conflict, "`{}` is at version {}, not {expected}", key.name, over.version),
        }
    }

    /// Queues a change to a watched key. `after` is what it makes of the guest's view.
    pub(crate) fn write(&mut self, key: &Key, change: Change, after: Entry) {
        // The store keeps the key that it is given, so it is given the copy that is kept here anyway.
        let kept = self.slots.get_key_value(key).map_or(key, |(kept, _)| kept);
        self.requests.push(Request::Write(kept.clone(), change.clone()));
        self.edit(key, |slot, tally| {
            (tally.unsaved, tally.bytes) = (tally.unsaved + 1, tally.bytes + OVERHEAD + change.bytes());
            slot.unsaved.push_back(change);
            slot.view = after;
        });
    }

    /// Its unsaved writes go on.
    pub(crate) fn unwatch(&mut self, key: &Key) {
        if self.is_watched(key) {
            self.requests.push(Request::Unwatch(key.clone()));
            self.edit(key, |slot, _| slot.is_watched = false);
        }
    }

    pub(crate) fn unwatch_all(&mut self, guest: &str) {
        let guest = crate::name::fold(guest);
        let keys: Vec<_> = self.slots.keys().filter(|key| *key.guest == *guest).cloned().collect();
        keys.iter().for_each(|key| self.unwatch(key));
    }

    /// Takes in what the store now holds, which may be the outcome of the key's oldest unsaved write.
    /// Returns whether its guest would see a difference.
    pub(crate) fn hear(&mut self, key: &Key, entry: Entry, settles_write: bool) -> bool {
        self.edit(key, |slot, tally| {
            let mut foreseen = slot.saved.replace(entry.clone());
            let was_loading = foreseen.is_none();
            if let Some(change) = slot.unsaved.pop_front_if(|_| settles_write) {
                (tally.unsaved, tally.bytes) = (tally.unsaved - 1, tally.bytes - OVERHEAD - change.bytes());
                foreseen = foreseen.map(|before| change.applied_to(&before).unwrap_or(before));
            }
            if slot.unsaved.is_empty() {
                slot.unsaved.shrink_to_fit();
            }
            // Otherwise a long queue would be replayed once for each write in it.
            if foreseen.as_ref() == Some(&entry) && !slot.unsaved.is_empty() {
                return false;
            }
            let view = slot.unsaved.iter().fold(entry, |entry, change| change.applied_to(&entry).unwrap_or(entry));
            let before = std::mem::replace(&mut slot.view, view);
            slot.is_watched && (was_loading || before.value != slot.view.value)
        })
    }

    /// Keeps the tally true, and drops a slot that nothing needs.
    fn edit<T>(&mut self, key: &Key, edit: impl FnOnce(&mut Slot, &mut Tally) -> T) -> T {
        let tally = self.tallies.entry(key.guest.clone()).or_default();
        let known = self.slots.remove_entry(key).inspect(|(key, slot)| tally.bytes -= slot.bytes(key));
        let (key, mut slot) = known.unwrap_or_else(|| (key.clone(), Slot::default()));
        let result = edit(&mut slot, tally);
        if slot.is_watched || !slot.unsaved.is_empty() {
            tally.bytes += slot.bytes(&key);
            self.slots.insert(key, slot);
        }
        result
    }
}
