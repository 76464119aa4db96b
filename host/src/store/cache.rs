//! A host's copy of the values that guests watch. A guest sees each with its own unsaved writes applied.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use super::{StoreKey, StoreOperation, ValueChange, VersionedValue};
use crate::error::{Result, bail};

/// About what a cached key or a queued write takes, besides its text.
const OVERHEAD_BYTES: usize = 128;

#[derive(Default)]
pub(crate) struct StoreCache {
    keys: BTreeMap<StoreKey, CachedKey>,
    usage_by_guest: BTreeMap<Arc<str>, CacheUsage>,
    operations: Vec<StoreOperation>,
}

#[derive(Default)]
struct CachedKey {
    /// `None` while it is loading.
    saved: Option<VersionedValue>,
    unsaved: VecDeque<ValueChange>,
    /// `saved`, with the unsaved writes applied.
    visible: VersionedValue,
    is_watched: bool,
}

/// What the cache holds for one guest.
#[derive(Clone, Copy, Default)]
pub(crate) struct CacheUsage {
    pub(crate) bytes: usize,
    pub(crate) unsaved: usize,
}

impl CachedKey {
    fn bytes(&self, key: &StoreKey) -> usize {
        OVERHEAD_BYTES + key.name.len() + self.visible.bytes()
    }
}

impl StoreCache {
    pub(crate) fn usage_of(&self, guest: &str) -> CacheUsage {
        self.usage_by_guest.get(&*crate::model::name::fold(guest)).copied().unwrap_or_default()
    }

    pub(crate) fn unsaved(&self) -> usize {
        self.usage_by_guest.values().map(|usage| usage.unsaved).sum()
    }

    pub(crate) fn take_operations(&mut self) -> Vec<StoreOperation> {
        std::mem::take(&mut self.operations)
    }

    pub(crate) fn is_watched(&self, key: &StoreKey) -> bool {
        self.keys.get(key).is_some_and(|cached| cached.is_watched)
    }

    /// The value as its guest should see it, and whether it is still loading. The key is watched from now on.
    pub(crate) fn get(&mut self, key: &StoreKey) -> (VersionedValue, bool) {
        if !self.is_watched(key) {
            self.operations.push(StoreOperation::Watch(key.clone()));
            self.edit(key, |cached, _| cached.is_watched = true);
        }
        let cached = &self.keys[key];
        (cached.visible.clone(), cached.saved.is_none())
    }

    /// A compare-and-set against what the guest can see.
    pub(crate) fn prepare_put(
        &mut self,
        key: &StoreKey,
        value: Option<Arc<str>>,
        expected: u64,
    ) -> Result<ValueChange> {
        let (current, is_loading) = self.get(key);
        if is_loading {
            bail!(Unavailable, "`{}` is still loading", key.name);
        }
        if current.version != expected {
            bail!(Conflict, "`{}` is at version {}, not {expected}", key.name, current.version);
        }
        Ok(ValueChange::Put { value, expected: current })
    }

    /// Queues a change to a watched key. `after` is the value that its guest then sees.
    pub(crate) fn write(&mut self, key: &StoreKey, change: ValueChange, after: VersionedValue) {
        // The backend holds on to the key, so it is given the cache's own, whose text is then shared.
        let kept = self.keys.get_key_value(key).map_or(key, |(kept, _)| kept);
        self.operations.push(StoreOperation::Write(kept.clone(), change.clone()));
        self.edit(key, |cached, usage| {
            usage.unsaved += 1;
            usage.bytes += OVERHEAD_BYTES + change.bytes();
            cached.unsaved.push_back(change);
            cached.visible = after;
        });
    }

    /// The key's unsaved writes are still saved.
    pub(crate) fn unwatch(&mut self, key: &StoreKey) {
        if self.is_watched(key) {
            self.operations.push(StoreOperation::Unwatch(key.clone()));
            self.edit(key, |cached, _| cached.is_watched = false);
        }
    }

    pub(crate) fn unwatch_all(&mut self, guest: &str) {
        let guest = crate::model::name::fold(guest);
        let keys: Vec<_> = self.keys.keys().filter(|key| *key.guest == *guest).cloned().collect();
        for key in &keys {
            self.unwatch(key);
        }
    }

    /// Takes in what the store now holds, which may be the outcome of the key's oldest unsaved write.
    /// Returns whether its guest would see a difference.
    pub(crate) fn apply_answer(&mut self, key: &StoreKey, saved: VersionedValue, settles_write: bool) -> bool {
        self.edit(key, |cached, usage| {
            let was_loading = cached.saved.is_none();
            let mut predicted = cached.saved.replace(saved.clone());
            if settles_write && let Some(change) = cached.unsaved.pop_front() {
                usage.unsaved -= 1;
                usage.bytes -= OVERHEAD_BYTES + change.bytes();
                predicted = predicted.map(|before| change.applied_to(&before).unwrap_or(before));
            }
            if cached.unsaved.is_empty() {
                cached.unsaved.shrink_to_fit();
            } else if predicted.as_ref() == Some(&saved) {
                // The visible value is still right. Working it out would replay a long queue once for each write in it.
                return false;
            }
            let mut visible = saved;
            for change in &cached.unsaved {
                if let Ok(changed) = change.applied_to(&visible) {
                    visible = changed;
                }
            }
            let is_different = was_loading || visible.value != cached.visible.value;
            cached.visible = visible;
            cached.is_watched && is_different
        })
    }

    /// Keeps the guest's usage up to date, and forgets a key that is neither watched nor being written.
    fn edit<T>(&mut self, key: &StoreKey, edit: impl FnOnce(&mut CachedKey, &mut CacheUsage) -> T) -> T {
        let usage = self.usage_by_guest.entry(key.guest.clone()).or_default();
        let (key, mut cached) = match self.keys.remove_entry(key) {
            Some((key, cached)) => {
                usage.bytes -= cached.bytes(&key);
                (key, cached)
            }
            None => (key.clone(), CachedKey::default()),
        };
        let result = edit(&mut cached, usage);
        if cached.is_watched || !cached.unsaved.is_empty() {
            usage.bytes += cached.bytes(&key);
            self.keys.insert(key, cached);
        }
        result
    }
}
