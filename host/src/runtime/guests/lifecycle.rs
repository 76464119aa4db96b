//! Loading, reloading, unloading and restarting guests.

use super::Plugin;
use super::instance::Fault;
use super::requirements::{self, LoadOrder};
use crate::error::{At, Error, Result, error};
use crate::json::{FormatResolver, Json};
use crate::model::event::{GuestState, HostEvent};
use crate::model::{name, pattern};
use crate::plain::plain;
use crate::random::{Random, seed_at};
use crate::runtime::{Limits, MAX_LOG_CHARS, Runtime};
use crate::world::{GuestId, World, control, declarations, lifetime, sim};

enum StartFailure {
    /// It said no, usually to its config.
    Refused(Error),
    Faulted(Fault),
}

/// A guest that wouldn't start with its host.
pub(crate) struct StartRefusal {
    pub(crate) guest: String,
    pub(crate) error: Error,
}

/// The words that a world will know once a build has joined it.
struct WorldWithBuild<'a>(&'a World, &'a Plugin);

impl FormatResolver for WorldWithBuild<'_> {
    fn resolve(&self, format: &str, text: &str) -> Option<Result<String>> {
        let Self(world, plugin) = self;
        let folded = name::fold(text);
        let own_species = plugin.manifest.source["species"].as_object();
        if format == "species" && own_species.is_some_and(|species| pattern::field(species, &folded).is_some()) {
            return Some(Ok(folded.into()));
        }
        world.resolve(format, text)
    }
}

impl Plugin {
    /// Checks a config against the guest's schema, and returns it spelt as the schema spells it, with its defaults.
    pub(crate) fn read_config(&self, config: &Json, world: &impl FormatResolver) -> Result<Json> {
        let config = self.manifest.config_schema.read_config(config, world).at(self.name()).at("config")?;
        self.warn_of(&config.warnings);
        Ok(config.value)
    }

    pub(super) fn warn_of(&self, warnings: &[String]) {
        for warning in warnings {
            tracing::warn!("in the manifest of the guest `{}`, {}", self.name(), plain(warning));
        }
    }
}

impl Runtime {
    pub(crate) fn start_admitted(&mut self) -> Result<(), StartRefusal> {
        self.renew_quotas();
        self.world.journal.withdraw_all();
        for id in self.starting_order() {
            if let Err(error) = self.start_first(id) {
                return Err(StartRefusal { guest: self.world.guest_name(id).to_string(), error });
            }
        }
        self.settle();
        Ok(())
    }

    fn loaded_plugins(&self) -> Vec<Plugin> {
        self.guests.ids().into_iter().filter_map(|id| Some(self.guests.get(id)?.plugin.clone())).collect()
    }

    /// By name, but each guest after those that it requires.
    fn starting_order(&self) -> Vec<GuestId> {
        let order = LoadOrder::of(self.loaded_plugins());
        order.ready.iter().filter_map(|plugin| self.world.guest_names.get(plugin.name())).collect()
    }

    pub(crate) fn load(&mut self, plugin: Plugin, config: Json) -> Result<()> {
        self.renew_quotas();
        plugin.check_requirements(&self.loaded_plugins())?;
        let id = self.admit(plugin, config)?;
        let started = self.start_first(id);
        if started.is_err() {
            self.evict(id);
        }
        self.check_listeners_of(id);
        self.settle();
        started
    }

    fn start_first(&mut self, id: GuestId) -> Result<()> {
        let fault = match self.start(id, "load") {
            Ok(()) => None,
            Err(StartFailure::Faulted(fault)) => Some(fault),
            Err(StartFailure::Refused(error)) => return Err(error),
        };
        self.announce(id, GuestState::Loaded);
        self.broker.messages.release_held_for(self.world.guest_name(id));
        if let Some(fault) = fault {
            self.report_fault(id, &fault);
        }
        Ok(())
    }

    pub(crate) fn start_again(&mut self, id: GuestId, cause: &str) {
        match self.start(id, cause) {
            Ok(()) => self.announce(id, GuestState::Restarted),
            Err(StartFailure::Faulted(fault)) => self.report_fault(id, &fault),
            Err(StartFailure::Refused(error)) => self.report_fault(id, &Fault::new(error.to_string())),
        }
    }

    fn start(&mut self, id: GuestId, cause: &str) -> Result<(), StartFailure> {
        let Some(guest) = self.guests.get(id) else { return Ok(()) };
        let plugin = guest.plugin.clone();
        let config = plugin.read_config(&guest.config, &self.world).map_err(StartFailure::Refused)?.to_string();
        self.instantiate(id, cause == "fault").map_err(StartFailure::Faulted)?;
        control::remind_driver(&mut self.world, id);
        self.broker.messages.forget_held_by(id);
        tracing::debug!(guest = plugin.name(), cause, "starting");

        match self.enter(None, id, |exports, store| exports.lifecycle.call_start(store, cause, &config)) {
            None | Some(Ok(Ok(()))) => Ok(()),
            Some(Err(fault)) => Err(StartFailure::Faulted(fault)),
            Some(Ok(Err(refusal))) => {
                self.drop_instance(id);
                Err(StartFailure::Refused(explain_refusal(
                    plugin.name(),
                    &refusal.message,
                    refusal.config_path.as_deref(),
                )))
            }
        }
    }

    fn drop_instance(&mut self, id: GuestId) {
        if let Some(guest) = self.guests.get_mut(id) {
            guest.instance = None;
        }
    }

    /// Leaves the guest down, with no restart due.
    fn stop(&mut self, id: GuestId, cause: &str) {
        if let Some(Err(error)) = self.call(id, |exports, store| exports.lifecycle.call_stop(store, cause)) {
            self.log_error_of(id, &error.message);
        }
        if let Some(guest) = self.guests.get_mut(id) {
            guest.drop_instance_and_faults();
        }
    }

    /// Finds what would refuse a new build without running it.
    pub(crate) fn check_reload(&self, new: &Plugin) -> Result<()> {
        let guest = self.guests.find(new.name())?;
        requirements::check_joining(new, &self.loaded_plugins())?;
        self.check_build(new, &guest.config, self.limits_for(new))
    }

    pub(crate) fn check_build(&self, plugin: &Plugin, config: &Json, limits: &Limits) -> Result<()> {
        self.check_declarations(plugin, limits)?;
        plugin.read_config(config, &WorldWithBuild(&self.world, plugin))?;
        Ok(())
    }

    /// With no config, it keeps the one that it has.
    pub(crate) fn reload(&mut self, new: Plugin, config: Option<Json>) -> Result<()> {
        self.renew_quotas();
        let guest = self.guests.find(new.name())?;
        let id = guest.id;
        let old = guest.plugin.clone();
        let old_config = guest.config.clone();
        let config = config.unwrap_or_else(|| old_config.clone());
        requirements::check_joining(&new, &self.loaded_plugins())?;
        self.check_declarations(&new, self.limits_for(&new))?;
        self.stop(id, "reload");
        self.settle();
        let guards = self.world.guards.clone();
        let registry = self.broker.registry.clone();
        self.broker.registry.await_renewal(id);
        self.world.guards.await_renewal(id);

        let started = self.swap_in(id, new, config).and_then(|()| match self.start(id, "reload") {
            Ok(()) => Ok(()),
            Err(StartFailure::Refused(error)) => Err(error),
            Err(StartFailure::Faulted(fault)) => Err(error!(Failed, "the new build faulted as it started: {fault}")),
        });
        if started.is_ok() {
            self.world.guards.remove_unrenewed();
            self.announce(id, GuestState::Reloaded);
            // It may renew its entries by request.
            self.deliver_messages();
            self.broker.registry.remove_where(|entry| !entry.is_renewed);
        } else {
            self.world.guards = guards;
            self.broker.registry = registry;
            self.swap_in(id, old, old_config)?;
            self.start_again(id, "reload");
        }
        self.settle();
        started
    }

    fn swap_in(&mut self, id: GuestId, plugin: Plugin, config: Json) -> Result<()> {
        self.add_to_world(&plugin)?;
        if let Some(guest) = self.guests.get_mut(id) {
            guest.plugin = plugin;
            guest.config = config;
        }
        Ok(())
    }

    pub(crate) fn unload(&mut self, name: &str) -> Result<()> {
        self.renew_quotas();
        let id = match self.world.guest_names.get(name) {
            Some(owner) if self.broker.end_call_owner(owner) => owner,
            _ => {
                let id = self.guests.find(name)?.id;
                requirements::check_leaving(self.world.guest_name(id), &self.loaded_plugins())?;
                self.stop(id, "unload");
                self.deliver_messages();
                self.evict(id);
                id
            }
        };
        self.announce(id, GuestState::Unloaded);
        self.settle();
        Ok(())
    }

    /// Its entities go before its guards, so that none is ever left unguarded. Its rows stay.
    fn evict(&mut self, id: GuestId) {
        lifetime::remove_bound_to(&mut self.world, id);
        self.world.guards.remove_all_of(id);
        self.broker.registry.remove_where(|entry| entry.owner == id);
        self.broker.messages.forget_held_by(id);
        self.store_cache.unwatch_all(self.world.guest_name(id));
        declarations::withdraw(&mut self.world, id);
        self.guests.remove(id);
    }

    pub(crate) fn shut_down(&mut self) {
        self.renew_quotas();
        // Providers stop first, while there is still someone to hear their last notices.
        let mut order = self.guests.ids();
        order.sort_by_key(|&id| !self.broker.registry.has_entries_for(self.world.guest_name(id)));
        for id in order {
            self.stop(id, "shutdown");
            lifetime::remove_bound_to(&mut self.world, id);
            self.settle();
        }
    }

    /// Stops the guests, changes the world, and starts them again as a new host would. Their guards stay, as the WIT
    /// promises.
    pub(crate) fn restart(&mut self, is_crash: bool, change_world: impl FnOnce(&mut World)) {
        if !is_crash {
            self.shut_down();
        }
        for guest in self.guests.iter_mut() {
            guest.drop_instance_and_faults();
        }
        self.broker.restart();
        self.quotas.forget_logged_refusals();
        change_world(&mut self.world);

        self.started_at = self.world.now();
        let seed = seed_at(self.seed, self.started_at);
        self.world.reseed(seed);
        sim::learn_changed_habits(&mut self.world);
        for guest in self.guests.iter_mut() {
            guest.random = Random::new(seed, guest.plugin.name());
        }
        for id in self.starting_order() {
            self.start_again(id, "restart");
        }
    }

    fn announce(&mut self, id: GuestId, state: GuestState) {
        self.world.emit_as(Some(id), HostEvent::Guest { state, error: None });
    }
}

/// With a JSON pointer into its config, the error gets that path, and so a line of the scenario.
fn explain_refusal(guest: &str, reason: &str, config_pointer: Option<&str>) -> Error {
    const DEEPEST_PATH: usize = 64;
    let message = format!("the guest `{guest}` won't start: {}", name::shorten(reason, MAX_LOG_CHARS));
    let Some(pointer) = config_pointer else { return error!(Failed, "{message}") };
    let mut error = error!(Invalid, "{message}");
    for key in pointer.rsplit('/').filter(|key| !key.is_empty()).take(DEEPEST_PATH) {
        error = error.at(name::shorten(key, MAX_LOG_CHARS));
    }
    error.at(guest).at("config")
}
