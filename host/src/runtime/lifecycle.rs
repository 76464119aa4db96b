//! Loading, reloading, unloading and restarting guests.

use super::instance::{Fault, Instance};
use super::{Guest, Health, Plugin, Runtime};
use crate::error::{At, Error, Result, bail, error};
use crate::event::fields;
use crate::json::Json;
use crate::plain::plain;
use crate::random::{Random, seed_at};
use crate::world::{GuestId, World};

enum StartFailure {
    /// It said no, usually to its config.
    Refused(Error),
    Faulted(Fault),
}

impl Plugin {
    /// Checks a config against the guest's schema, and returns it spelt as the schema spells it, with its defaults.
    pub(crate) fn read_config(&self, config: &Json, world: &World) -> Result<Json> {
        let config = self.manifest.config_schema.read_config(config, world).at(self.name()).at("config")?;
        self.warn_of(&config.warnings);
        Ok(config.value)
    }

    fn warn_of(&self, warnings: &[String]) {
        for warning in warnings {
            tracing::warn!("in the manifest of the guest `{}`, {}", self.name(), plain(warning));
        }
    }
}

impl Runtime {
    /// Takes in what a guest declares, without starting it.
    pub(crate) fn admit(&mut self, plugin: Plugin, config: Json) -> Result<GuestId> {
        if self.find_guest(plugin.name()).is_ok() {
            bail!(Conflict, "a guest named `{}` is already loaded", plugin.name());
        }
        let id = self.add_to_world(&plugin)?;
        self.end_made_owner(id);
        let random = Random::new(seed_at(self.seed, self.started_at), plugin.name());
        let place = self.guests.partition_point(|guest| guest.plugin.name() < plugin.name());
        self.guests.insert(place, Guest { id, plugin, config, random, health: Health::default(), instance: None });
        Ok(id)
    }

    fn add_to_world(&mut self, plugin: &Plugin) -> Result<GuestId> {
        let additions = &plugin.manifest.additions;
        let in_guest = |error: Error| {
            error.with_path_spelt_out().context(format_args!("the guest `{}` can't be loaded", plugin.name()))
        };
        self.world.check_additions(plugin.name(), additions).map_err(in_guest)?;
        plugin.warn_of(&plugin.manifest.warnings);
        let id = self.world.intern_guest(plugin.name());
        self.world.add(id, additions.clone())?;
        Ok(id)
    }

    pub(crate) fn start_admitted(&mut self) -> Result<()> {
        self.renew_quotas();
        self.world.journal.notices.clear();
        self.guest_ids().into_iter().try_for_each(|id| self.start_first(id))?;
        self.settle();
        Ok(())
    }

    pub(crate) fn load(&mut self, plugin: Plugin, config: Json) -> Result<()> {
        self.renew_quotas();
        let id = self.admit(plugin, config)?;
        let started = self.start_first(id).inspect_err(|_| self.evict(id));
        self.settle();
        started
    }

    fn start_first(&mut self, id: GuestId) -> Result<()> {
        let fault = match self.start(id, "load") {
            Ok(()) => None,
            Err(StartFailure::Faulted(fault)) => Some(fault),
            Err(StartFailure::Refused(error)) => return Err(error),
        };
        self.announce(id, "loaded");
        self.errands.release_held_for(self.world.guest_name(id));
        fault.iter().for_each(|fault| self.report_fault(id, fault));
        Ok(())
    }

    pub(super) fn start_again(&mut self, id: GuestId, cause: &str) {
        match self.start(id, cause) {
            Ok(()) => self.announce(id, "restarted"),
            Err(StartFailure::Faulted(fault)) => self.report_fault(id, &fault),
            Err(StartFailure::Refused(error)) => self.report_fault(id, &Fault::new(error.to_string())),
        }
    }

    fn start(&mut self, id: GuestId, cause: &str) -> Result<(), StartFailure> {
        let Some(guest) = self.guest(id) else { return Ok(()) };
        let plugin = guest.plugin.clone();
        let config = plugin.read_config(&guest.config, &self.world).map_err(StartFailure::Refused)?.to_string();
        let instance = Instance::new(&plugin.code, &self.limits_of(id)).map_err(StartFailure::Faulted)?;
        self.set_instance(id, Some(instance));
        self.world.remind_driver(id);
        self.errands.forget_held_by(id);
        self.tick_usage(id).fuel = 0;
        tracing::debug!(guest = plugin.name(), cause, "starting");

        let started = self.enter(id, |exports, store| exports.lifecycle.call_start(store, cause, &config));
        let Some(Err(refusal)) = started.transpose().map_err(StartFailure::Faulted)? else { return Ok(()) };
        self.set_instance(id, None);
        let message = format!("the guest `{}` won't start: {}", plugin.name(), refusal.message);
        let Some(pointer) = refusal.config_path else { return Err(StartFailure::Refused(error!(Failed, "{message}"))) };
        let (error, path) = (error!(Invalid, "{message}"), pointer.rsplit('/').filter(|key| !key.is_empty()).take(64));
        Err(StartFailure::Refused(path.fold(error, Error::at).at(plugin.name()).at("config")))
    }

    fn set_instance(&mut self, id: GuestId, instance: Option<Instance>) {
        if let Some(guest) = self.guest_mut(id) {
            guest.instance = instance.map(Box::new);
        }
    }

    /// Leaves the guest down, with no restart due.
    fn stop(&mut self, id: GuestId, cause: &str) {
        if let Some(Err(error)) = self.call(id, |exports, store| exports.lifecycle.call_stop(store, cause)) {
            self.world.log(Some(id), "error", &error.message);
        }
        if let Some(guest) = self.guest_mut(id) {
            (guest.instance, guest.health) = (None, Health::default());
        }
    }

    /// Finds what would refuse a new build without running it.
    pub(crate) fn check_reload(&self, new: &Plugin) -> Result<()> {
        let guest = self.find_guest(new.name())?;
        self.world.check_additions(new.name(), &new.manifest.additions)?;
        new.read_config(&guest.config, &self.world).map(drop)
    }

    pub(crate) fn reload(&mut self, new: Plugin) -> Result<()> {
        self.renew_quotas();
        let guest = self.find_guest(new.name())?;
        let (id, old) = (guest.id, guest.plugin.clone());
        self.world.check_additions(new.name(), &new.manifest.additions)?;
        self.stop(id, "reload");
        self.settle();
        let (guards, registry) = (self.world.guards.clone(), self.registry.clone());
        self.registry.await_renewal(id);
        self.world
            .guards
            .iter_mut()
            .filter(|((owner, _), _)| *owner == id)
            .for_each(|(_, guard)| guard.is_renewed = false);

        let started = self.swap_in(id, new).and_then(|()| match self.start(id, "reload") {
            Ok(()) => Ok(()),
            Err(StartFailure::Refused(error)) => Err(error),
            Err(StartFailure::Faulted(fault)) => Err(error!(Failed, "the new build faulted as it started: {fault}")),
        });
        if started.is_ok() {
            self.world.guards.retain(|_, guard| guard.is_renewed);
            self.announce(id, "reloaded");
            // It may renew its entries by request.
            self.run_errands();
            self.registry.remove_where(|entry| !entry.is_renewed);
        } else {
            (self.world.guards, self.registry) = (guards, registry);
            self.swap_in(id, old)?;
            self.start_again(id, "reload");
        }
        self.settle();
        started
    }

    fn swap_in(&mut self, id: GuestId, plugin: Plugin) -> Result<()> {
        self.add_to_world(&plugin)?;
        if let Some(guest) = self.guest_mut(id) {
            guest.plugin = plugin;
        }
        Ok(())
    }

    pub(crate) fn unload(&mut self, name: &str) -> Result<()> {
        self.renew_quotas();
        let id = match self.world.guest_named(name) {
            Some(owner) if self.end_made_owner(owner) => owner,
            _ => {
                let id = self.find_guest(name)?.id;
                self.stop(id, "unload");
                self.run_errands();
                self.evict(id);
                id
            }
        };
        self.announce(id, "unloaded");
        self.settle();
        Ok(())
    }

    /// Returns whether there was such an owner.
    fn end_made_owner(&mut self, owner: GuestId) -> bool {
        let was_made = self.made_owners.remove(&owner);
        self.registry.remove_where(|entry| was_made && entry.owner == owner);
        was_made
    }

    /// Its entities go before its guards, so that none is ever left unguarded. Its rows stay.
    fn evict(&mut self, id: GuestId) {
        self.world.remove_bound_to(id);
        self.world.guards.retain(|(owner, _), _| *owner != id);
        self.registry.remove_where(|entry| entry.owner == id);
        self.errands.forget_held_by(id);
        self.shelf.unwatch_all(self.world.guest_name(id));
        self.world.withdraw(id);
        self.guests.retain(|guest| guest.id != id);
    }

    pub(crate) fn shut_down(&mut self) {
        self.renew_quotas();
        // Providers stop first, while there is still someone to hear their last notices.
        let mut order = self.guest_ids();
        order.sort_by_key(|&id| !self.registry.has_entries_for(self.world.guest_name(id)));
        for id in order {
            self.stop(id, "shutdown");
            self.world.remove_bound_to(id);
            self.settle();
        }
    }

    pub(super) fn restart(&mut self, crash: bool, meanwhile: impl FnOnce(&mut World)) {
        if !crash {
            self.shut_down();
        }
        for guest in &mut self.guests {
            (guest.instance, guest.health) = (None, Health::default());
        }
        (self.registry, self.made_owners) = Default::default();
        self.world.guards.clear();
        for usage in self.usage.values_mut() {
            usage.next_log.clear();
        }
        meanwhile(&mut self.world);

        self.started_at = self.world.now;
        let seed = seed_at(self.seed, self.started_at);
        self.world.reseed(seed);
        self.world.learn_changed_habits();
        for guest in &mut self.guests {
            guest.random = Random::new(seed, guest.plugin.name());
        }
        self.guest_ids().into_iter().for_each(|id| self.start_again(id, "restart"));
    }

    fn announce(&mut self, id: GuestId, state: &str) {
        self.world.emit_as(Some(id), "guest", fields!("state": state));
    }
}
