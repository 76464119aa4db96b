use super::{Reply, cost};
use crate::runtime::Runtime;
use crate::runtime::bindings::wit::store::{self, Entry};
use crate::runtime::instance::Context;

impl store::Host for Context {
    fn get(&mut self, key: String) -> Reply<Option<Entry>> {
        let guest = self.charge(cost::WRITE + key.len())?;
        let Runtime { store, world, .. } = &mut self.runtime;
        let entry = store.get(world.guest_name(guest), &key)?;
        self.charge(entry.as_ref().map_or(0, |entry| entry.value.len()))?;
        Ok(entry.map(|entry| Entry { value: entry.value, version: entry.version }))
    }

    fn put(&mut self, key: String, value: String, expected: u64) -> Reply<u64> {
        let guest = self.change(cost::EVENT + key.len() + value.len())?;
        let Runtime { store, world, .. } = &mut self.runtime;
        Ok(store.put(world.guest_name(guest), &key, value, expected)?)
    }
}
