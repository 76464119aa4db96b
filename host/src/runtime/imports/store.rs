use super::{Reply, cost};
use crate::Grant;
use crate::json;
use crate::runtime::bindings::wit::store::{self, Entry};
use crate::runtime::instance::Context;
use crate::runtime::rows::size_of_row;
use crate::store::{Change, Key};

/// How many keys a guest may start to watch in a tick or an action: this, and one more for each entity.
const KEYS_A_TICK: usize = 20_000;

impl store::Host for Context {
    fn get(&mut self, key: String) -> Reply<Entry> {
        let key = self.key_to_watch(&key)?;
        let (entry, loading) = self.runtime.shelf.get(&key);
        self.charge(entry.bytes())?;
        Ok(Entry { value: entry.value.as_deref().map(String::from), version: entry.version, loading })
    }

    fn put(&mut self, key: String, value: Option<String>, expected: u64) -> Reply<()> {
        self.change(cost::EVENT + value.as_ref().map_or(0, String::len))?;
        let key = self.key_to_watch(&key)?;
        let change = self.runtime.shelf.prepare_put(&key, value.map(Into::into), expected)?;
        self.queue(&key, change)
    }

    fn merge(&mut self, key: String, patch: String) -> Reply<()> {
        self.change(cost::EVENT + 10 * patch.len())?;
        let key = self.key_to_watch(&key)?;
        let patch = json::Json::from(json::parse_object(&patch)?).to_string();
        self.queue(&key, Change::Merge(patch.into()))
    }

    fn unwatch(&mut self, key: String) -> Reply<()> {
        self.change(0)?;
        let key = self.key(&key)?;
        self.runtime.shelf.unwatch(&key);
        Ok(())
    }
}

impl Context {
    fn key(&mut self, name: &str) -> Reply<Key> {
        let guest = self.charge(cost::WRITE + name.len())?;
        self.require(Grant::Store)?;
        Ok(Key::new(self.world().guest_name(guest), name)?)
    }

    fn key_to_watch(&mut self, name: &str) -> Reply<Key> {
        let key = self.key(name)?;
        if !self.runtime.shelf.is_watched(&key) {
            self.charge(cost::EVENT)?;
            self.make_room_to_keep(size_of_row(name, ""))?;
            // Unwatching frees the memory, but not the database's time.
            self.usage().tick.keys_watched += 1;
            let (asked, limit) = (self.usage().tick.keys_watched, KEYS_A_TICK + self.runtime.entities_at_renewal);
            self.quota(asked, limit, "keys newly watched in a tick")?;
        }
        Ok(key)
    }

    fn queue(&mut self, key: &Key, change: Change) -> Reply<()> {
        let unsaved = self.runtime.shelf.tally(&key.guest).unsaved;
        self.quota(unsaved + 1, self.limits().unsaved_writes, "writes waiting to be saved")?;
        let (before, _) = self.runtime.shelf.get(key);
        self.charge(10 * before.bytes())?;
        let after = change.applied_to(&before)?;
        self.make_room_to_keep(size_of_row("", "") + change.bytes() + after.bytes().saturating_sub(before.bytes()))?;

        let row = if before.version == 0 { size_of_row(&key.name, "") } else { 0 };
        let added = (self.usage().bytes_added_to_store + row + after.bytes()).saturating_sub(before.bytes());
        self.quota(added.div_ceil(1 << 20), self.limits().state_mib, "MiB added to the store since the host started")?;
        self.usage().bytes_added_to_store = added;
        self.runtime.shelf.write(key, change, after);
        Ok(())
    }
}
