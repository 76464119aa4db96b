//! Each world's sky, asked for at most once in a tick.

use std::collections::btree_map::{BTreeMap, Entry};

use petwright_sdk::world::Sky;
use petwright_sdk::{Result, World};

#[derive(Default)]
pub struct Skies(BTreeMap<World, Sky>);

impl Skies {
    pub fn of(&mut self, world: World) -> Result<&Sky> {
        Ok(match self.0.entry(world) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(unknown) => unknown.insert(world.sky()?),
        })
    }
}
