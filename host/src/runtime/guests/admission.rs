//! Taking a guest's declarations into the world, as far as its grants allow.

use super::Plugin;
use super::faults::FaultRecord;
use super::loaded::LoadedGuest;
use crate::error::{Error, Result, bail};
use crate::json::Json;
use crate::model::event::LogLevel;
use crate::model::name;
use crate::random::{Random, seed_at};
use crate::runtime::Runtime;
use crate::world::declarations::{self, Powers};
use crate::world::{GuestId, World};
use crate::{Grant, Limits, SpeciesTable};

impl Plugin {
    /// The grants that its manifest asks for, and those that its declarations need in a new world with no other guest.
    pub(crate) fn needed_grants(&self) -> Vec<Grant> {
        let world = World::new(SpeciesTable::default(), None);
        let reach = declarations::reach_of(&world, self.name(), &self.manifest.declarations);
        let mut needed = self.manifest.grants.clone();
        if reach.claims_others {
            needed.push(Grant::Claim);
        }
        if !reach.redefined.is_empty() {
            needed.push(Grant::Redefine);
        }
        Grant::ALL.into_iter().filter(|grant| needed.contains(grant)).collect()
    }

    fn powers_under(&self, limits: &Limits) -> Powers {
        let holds = |grant: Grant| {
            (grant.is_held_unasked() || self.manifest.grants.contains(&grant)) && !limits.deny.contains(&grant)
        };
        Powers {
            spawn: holds(Grant::Spawn),
            entities: holds(Grant::Entities),
            claim: holds(Grant::Claim),
            redefine: holds(Grant::Redefine),
        }
    }
}

impl Runtime {
    /// Takes in what a guest declares, without starting it.
    pub(crate) fn admit(&mut self, plugin: Plugin, config: Json) -> Result<GuestId> {
        if self.guests.find(plugin.name()).is_ok() {
            bail!(Conflict, "a guest named `{}` is already loaded", plugin.name());
        }
        let id = self.add_to_world(&plugin)?;
        self.broker.end_call_owner(id);
        let random = Random::new(seed_at(self.seed, self.started_at), plugin.name());
        self.guests.insert(LoadedGuest { id, plugin, config, random, faults: FaultRecord::default(), instance: None });
        Ok(id)
    }

    /// Finds what the world would refuse in a build's declarations.
    pub(super) fn check_declarations(&self, plugin: &Plugin, limits: &Limits) -> Result<()> {
        declarations::check(&self.world, plugin.name(), &plugin.manifest.declarations, plugin.powers_under(limits))
    }

    pub(super) fn add_to_world(&mut self, plugin: &Plugin) -> Result<GuestId> {
        let in_guest = |error: Error| {
            error.with_path_spelt_out().context(format_args!("the guest `{}` can't be loaded", plugin.name()))
        };
        self.check_declarations(plugin, self.limits_for(plugin)).map_err(in_guest)?;
        plugin.warn_of(&plugin.manifest.warnings);
        let id = self.world.guest_names.intern(plugin.name());
        let powers = plugin.powers_under(self.limits_for(plugin));
        self.world.declarations.set_powers(id, powers);
        let without_habits = declarations::add(&mut self.world, id, plugin.manifest.declarations.clone())?;
        self.warn_of_withheld(id, plugin, &without_habits);
        Ok(id)
    }

    /// Has the world follow a change to what a running guest is denied.
    pub(in crate::runtime) fn update_powers(&mut self, id: GuestId) {
        let Some(plugin) = self.guests.get(id).map(|guest| guest.plugin.clone()) else { return };
        let old = self.world.declarations.powers_of(id);
        let mut powers = plugin.powers_under(self.limits_for(&plugin));
        if powers.redefine
            && !old.redefine
            && let Err(clash) = self.check_declarations(&plugin, self.limits_for(&plugin))
        {
            self.warn_that_it(id, &format!("can't use the grant `redefine`: {clash}"));
            powers.redefine = false;
        }
        if powers == old {
            return;
        }
        match declarations::change_powers(&mut self.world, id, powers) {
            Ok(without_habits) => self.warn_of_withheld(id, &plugin, &without_habits),
            Err(error) => self.warn_that_it(id, &format!("can't use its new grants: {error}")),
        }
    }

    /// Those that are set for its name, whether or not it is loaded.
    pub(super) fn limits_for(&self, plugin: &Plugin) -> &Limits {
        match self.world.guest_names.get(plugin.name()) {
            Some(id) => self.quotas.limits_of(id),
            None => Limits::usual(),
        }
    }

    /// Nothing refuses the guest these, so only the log tells why part of its manifest does nothing.
    fn warn_of_withheld(&mut self, id: GuestId, plugin: &Plugin, species_without_habits: &[String]) {
        if !species_without_habits.is_empty() {
            let species = list(species_without_habits);
            let cure = "if they come only from `like`, give it `\"habits\": []`";
            self.warn_that_it(id, &format!("lacks the grant `spawn`, so it can't give habits to {species}; {cure}"));
        }
        let powers = self.world.declarations.powers_of(id);
        if powers.claim && powers.redefine {
            return;
        }
        let reach = declarations::reach_of(&self.world, plugin.name(), &plugin.manifest.declarations);
        if !powers.claim && reach.claims_others {
            self.warn_that_it(id, "lacks the grant `claim`, so it drives only its own species and what it spawns");
        }
        if !powers.redefine && !reach.redefined.is_empty() {
            let names = list(&reach.redefined);
            self.warn_that_it(id, &format!("lacks the grant `redefine`, so it can't change {names}"));
        }
    }

    fn warn_that_it(&mut self, id: GuestId, predicate: &str) {
        let text = format!("the guest `{}` {predicate}", self.world.guest_name(id));
        self.world.log(Some(id), LogLevel::Warn, &text);
    }
}

fn list(names: &[String]) -> String {
    name::shorten(&format!("`{}`", names.join("`, `")), 200).into_owned()
}
