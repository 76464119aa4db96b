//! Runs guests against the world: compiling, calling, feeding and containing them.

mod bindings;
mod cache;
mod commands;
mod compiler;
mod delivery;
mod errands;
mod faults;
mod imports;
mod inspection;
mod instance;
mod lifecycle;
mod limits;
mod manifest;
mod rows;
mod stack;
mod store_news;
mod system_memory;
mod tables;
mod ticker;
mod wasi;

use std::collections::{BTreeMap, BTreeSet};

pub(crate) use self::compiler::Origin;
pub use self::compiler::{Compiler, Plugin};
use self::faults::Health;
use self::instance::Instance;
pub use self::limits::{Grant, Limits};
use crate::error::Result;
use crate::json::Json;
use crate::random::{Random, seed_at};
use crate::registry::Registry;
use crate::store::Shelf;
use crate::world::{GuestId, World};
use crate::{Action, name};

/// A loaded guest: everything about it that must outlast a fault.
struct Guest {
    id: GuestId,
    plugin: Plugin,
    config: Json,
    random: Random,
    health: Health,
    /// Absent while it is faulted, and while it is running: a call takes the instance out, so that no
    /// guest can be on the stack twice.
    instance: Option<Box<Instance>>,
}

pub(crate) struct Runtime {
    pub(crate) world: World,
    /// In order of name, so that the order of loading never matters.
    guests: Vec<Guest>,
    limits: BTreeMap<GuestId, Limits>,
    usage: BTreeMap<Option<GuestId>, limits::Usage>,
    /// How many entities there were as this tick or action began, so that spawning wins no more quota.
    entities_at_renewal: usize,
    /// Owners that calls have named, which are no guests.
    made_owners: BTreeSet<GuestId>,
    registry: Registry,
    errands: errands::Errands,
    /// Whether the running guest is answering another's ask, and so may only read.
    is_asking: bool,
    rows: rows::Rows,
    pub(crate) shelf: Shelf,
    /// Writes that the store refused when their guest was no longer there to try again.
    pub(crate) writes_abandoned: usize,
    seed: u64,
    /// The clock when the host last started.
    started_at: u64,
}

impl Runtime {
    pub(crate) fn new(mut world: World, seed: u64) -> Self {
        world.reseed(seed_at(seed, world.now));
        Self {
            started_at: world.now,
            world,
            guests: Vec::new(),
            limits: BTreeMap::new(),
            usage: BTreeMap::new(),
            entities_at_renewal: 0,
            made_owners: BTreeSet::new(),
            registry: Registry::default(),
            errands: Default::default(),
            is_asking: false,
            rows: Default::default(),
            shelf: Shelf::default(),
            writes_abandoned: 0,
            seed,
        }
    }

    /// What an instance holds between calls, in place of the real thing.
    fn vacant() -> Self {
        Self::new(World::void(), 0)
    }

    pub(crate) fn apply(&mut self, action: &Action) -> Result<bool> {
        // Guests bring the store's answers about, so those mustn't win them fresh fuel.
        if !action.is_from_store() {
            self.renew_quotas();
        }
        let mut goes_ahead = true;
        match action {
            Action::Stored(news) => self.hear_stored(news)?,
            Action::Database { up, cause } => self.hear_of_database(*up, cause.as_deref()),
            Action::Restart { crash } => self.restart(*crash, |world| world.restart(*crash)),
            Action::Reset { clock } => self.restart(false, |world| world.reset(*clock)),
            Action::Use { who, on, hold } => {
                let click = self.world.read_click(who, on.as_ref(), *hold)?;
                goes_ahead = !self.offer_click(click.notice(), click.entity);
                if goes_ahead {
                    self.world.finish_click(&click)?;
                }
            }
            _ => goes_ahead = self.world.apply(action)?,
        }
        self.settle();
        Ok(goes_ahead)
    }

    pub(crate) fn tick(&mut self) {
        self.renew_quotas();
        self.world.tick();
        self.settle();
        for index in 0..self.guests.len() {
            self.tick_guest(self.guests[index].id);
            self.settle();
        }
        self.world.update_game();
    }

    pub(crate) fn set_limits(&mut self, guest: &str, limits: Limits) {
        self.limits.insert(self.world.intern_guest(guest), limits);
    }

    fn renew_quotas(&mut self) {
        self.errands.renew_quotas();
        self.usage.values_mut().for_each(|usage| usage.tick = Default::default());
        self.entities_at_renewal = self.world.entities.count();
    }

    fn tick_usage(&mut self, guest: GuestId) -> &mut limits::TickUsage {
        &mut self.usage.entry(Some(guest)).or_default().tick
    }

    fn is_running(&self, id: GuestId) -> bool {
        self.guest(id).is_some_and(|guest| guest.instance.is_some())
    }

    fn is_owner_loaded(&self, owner: GuestId) -> bool {
        self.made_owners.contains(&owner) || self.guest(owner).is_some()
    }

    fn guest_ids(&self) -> Vec<GuestId> {
        self.guests.iter().map(|guest| guest.id).collect()
    }

    fn guest(&self, id: GuestId) -> Option<&Guest> {
        self.guests.iter().find(|guest| guest.id == id)
    }

    fn guest_mut(&mut self, id: GuestId) -> Option<&mut Guest> {
        self.guests.iter_mut().find(|guest| guest.id == id)
    }

    fn find_guest(&self, wanted: &str) -> Result<&Guest> {
        self.guests.iter().find(|guest| name::same(guest.plugin.name(), wanted)).ok_or_else(|| {
            let similar = name::nearest(wanted, self.guests.iter().map(|guest| guest.plugin.name()));
            let hint = similar.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
            crate::error::error!(Unavailable, "the guest `{}` isn't loaded{hint}", name::shorten(wanted, 60))
        })
    }
}
