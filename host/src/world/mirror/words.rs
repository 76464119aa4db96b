//! Taking in a game's own blocks, species and worlds.

use std::collections::BTreeSet;

use crate::action::{Declare, Sky};
use crate::error::{At, Result, bail};
use crate::name;
use crate::world::realm::MAX_REALMS;
use crate::world::{Notice, Topic, UNKNOWN, World};

const MAX_KINDS: usize = 65_536;

impl World {
    /// Takes them all, or none.
    pub(crate) fn take_words(&mut self, Declare { blocks, species, worlds }: &Declare) -> Result<()> {
        let mut kinds = self.blocks.kinds().count();
        for name in blocks.keys() {
            kinds += usize::from(self.blocks.check_reshape(name).map_err(|error| error.at_key(name)).at("blocks")?);
        }
        let names = worlds.iter().map(|name| name::check_and_fold("world's name", name));
        let mut new_worlds = names.collect::<Result<Vec<_>>>().at("worlds")?;
        let mut seen = BTreeSet::new();
        new_worlds.retain(|name| !self.realms.contains_key(&**name) && seen.insert(name.clone()));
        if kinds > MAX_KINDS || self.realms.len() + new_worlds.len() > MAX_REALMS {
            bail!(Limit, "this is over the limit of {MAX_KINDS} kinds of block, or of {MAX_REALMS} worlds");
        }

        if !species.is_empty() {
            let mut table = self.species.clone();
            table.extend(species).at("species")?;
            self.species = table;
            self.entities.ids_where(|_| true).into_iter().for_each(|id| self.resize(id));
            self.notify(Notice::general(Topic::Species));
        }
        blocks.iter().for_each(|(name, &shape)| self.blocks.reshape(name, shape));
        self.realms.values_mut().for_each(|realm| realm.terrain.revision += 1);
        for name in new_worlds {
            self.add_realm(&name, UNKNOWN)?;
            self.set_sky(&Sky { world: Some(name.into()), ..Sky::default() })?;
        }
        Ok(())
    }
}
