//! `wit/state.wit`: the interfaces `rows` and `store`.

use super::{ImportResult, cost};
use crate::Grant;
use crate::json;
use crate::runtime::bindings::wit::rows;
use crate::runtime::bindings::wit::store::{self, Entry};
use crate::runtime::guests::Context;
use crate::runtime::quotas::size_in_a_map;
use crate::store::{StoreKey, ValueChange};
use crate::world::GuestId;

/// How many keys a guest may start to watch in a tick or an action: this, and one more for each entity.
const KEYS_A_TICK: usize = 20_000;
const WORK_TO_MERGE_A_VALUE: usize = 800;

impl rows::Host for Context {
    fn get(&mut self, key: String) -> ImportResult<Option<String>> {
        let guest = self.charge(cost::WRITE + key.len())?;
        Ok(self.runtime.rows.get(guest, &key).cloned())
    }

    fn set(&mut self, key: String, value: Option<String>) -> ImportResult<()> {
        let guest = self.change(cost::EVENT + 4 * key.len())?;
        let size = |value: &String| size_in_a_map(&key, value);
        let growth = value.as_ref().map_or(0, size).saturating_sub(self.runtime.rows.get(guest, &key).map_or(0, size));
        if growth > 0 {
            self.make_room_to_keep(growth)?;
        }
        self.runtime.rows.set(guest, key, value);
        Ok(())
    }

    fn scan(&mut self, prefix: String) -> ImportResult<Vec<(String, String)>> {
        let guest = self.charge(cost::WRITE)?;
        self.scan_rows(guest, &prefix)
    }
}

impl Context {
    pub(super) fn scan_rows(&mut self, of: GuestId, prefix: &str) -> ImportResult<Vec<(String, String)>> {
        let size: usize =
            self.runtime.rows.scan(of, prefix).map(|(key, value)| cost::LOOKUP + key.len() + value.len()).sum();
        self.charge(prefix.len() + size)?;
        Ok(self.runtime.rows.scan(of, prefix).map(|(key, value)| (key.clone(), value.clone())).collect())
    }
}

impl store::Host for Context {
    fn get(&mut self, key: String) -> ImportResult<Entry> {
        let key = self.key_to_watch(&key)?;
        let (entry, loading) = self.runtime.store_cache.get(&key);
        Ok(Entry { value: entry.value.as_deref().map(String::from), version: entry.version, loading })
    }

    fn put(&mut self, key: String, value: Option<String>, expected: u64) -> ImportResult<()> {
        self.change(cost::EVENT)?;
        let key = self.key_to_watch(&key)?;
        let change = self.runtime.store_cache.prepare_put(&key, value.map(Into::into), expected)?;
        self.queue(&key, change)
    }

    fn merge(&mut self, key: String, patch: String) -> ImportResult<()> {
        self.change(cost::EVENT)?;
        let key = self.key_to_watch(&key)?;
        let patch = json::to_text(&json::parse_object(&patch)?.into());
        self.queue(&key, ValueChange::Merge(patch.into()))
    }

    fn unwatch(&mut self, key: String) -> ImportResult<()> {
        self.change(0)?;
        let key = self.key(&key)?;
        self.runtime.store_cache.unwatch(&key);
        Ok(())
    }
}

impl Context {
    fn key(&mut self, name: &str) -> ImportResult<StoreKey> {
        let guest = self.charge(cost::WRITE + name.len())?;
        self.require(Grant::Store)?;
        Ok(StoreKey::new(self.world().guest_name(guest), name)?)
    }

    fn key_to_watch(&mut self, name: &str) -> ImportResult<StoreKey> {
        let key = self.key(name)?;
        if !self.runtime.store_cache.is_watched(&key) {
            self.charge(3 * cost::EVENT)?;
            self.make_room_to_keep(size_in_a_map(name, ""))?;
            // Unwatching frees the memory, but not the database's time.
            self.usage().tick.keys_watched += 1;
            let asked = self.usage().tick.keys_watched;
            let limit = KEYS_A_TICK + self.runtime.quotas.entities_at_renewal();
            self.quota(asked, limit, "keys newly watched in a tick")?;
        }
        Ok(key)
    }

    fn queue(&mut self, key: &StoreKey, change: ValueChange) -> ImportResult<()> {
        let unsaved = self.runtime.store_cache.usage_of(&key.guest).unsaved;
        self.quota(unsaved + 1, self.limits().unsaved_writes, "writes waiting to be saved")?;
        let (before, _) = self.runtime.store_cache.get(key);
        if let ValueChange::Merge(patch) = &change {
            // It is parsed, merged and written out, here and again by the store.
            let values =
                json::most_values_in(before.value.as_deref().unwrap_or_default()) + json::most_values_in(patch);
            self.charge(WORK_TO_MERGE_A_VALUE * values)?;
        }
        self.charge(10 * before.bytes())?;
        let after = change.applied_to(&before)?;
        self.make_room_to_keep(size_in_a_map("", "") + change.bytes() + after.bytes().saturating_sub(before.bytes()))?;

        let new_key = if before.version == 0 { size_in_a_map(&key.name, "") } else { 0 };
        let added = (self.usage().bytes_added_to_store + new_key + after.bytes()).saturating_sub(before.bytes());
        self.quota(added.div_ceil(1 << 20), self.limits().state_mib, "MiB added to the store since the host started")?;
        self.usage().bytes_added_to_store = added;
        self.runtime.store_cache.write(key, change, after);
        Ok(())
    }
}
