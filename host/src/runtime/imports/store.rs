use super::{Reply, cost};
use crate::Grant;
use crate::runtime::Runtime;
use crate::runtime::bindings::wit::store::{self, Entry};
use crate::runtime::instance::Context;
use crate::runtime::rows::size_of_row;

impl store::Host for Context {
    fn get(&mut self, key: String) -> Reply<Option<Entry>> {
        let guest = self.charge(cost::WRITE + key.len())?;
        self.require(Grant::Store)?;
        let Runtime { store, world, .. } = &mut self.runtime;
        let entry = store.get(world.guest_name(guest), &key)?;
        self.charge(entry.as_ref().map_or(0, |entry| entry.value.len()))?;
        Ok(entry.map(|entry| Entry { value: entry.value, version: entry.version }))
    }

    fn put(&mut self, key: String, value: String, expected: u64) -> Reply<u64> {
        let guest = self.change(cost::EVENT + key.len() + value.len())?;
        self.require(Grant::Store)?;
        let name = self.world().guest_name(guest).clone();
        let before = self.runtime.store.get(&name, &key)?.map_or(0, |entry| size_of_row(&key, &entry.value));
        let after = size_of_row(&key, &value);
        if after > before {
            self.make_room_to_keep(after - before)?;
        }
        let version = self.runtime.store.put(&name, &key, value, expected)?;
        let stored = &mut self.usage().stored_bytes;
        *stored = (*stored + after).saturating_sub(before);
        Ok(version)
    }
}
