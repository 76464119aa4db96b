//! Runs guests against the world: compiling, calling, feeding and containing them.

mod bindings;
mod broker;
mod guests;
mod imports;
mod quotas;
mod rehearsal;
mod rows;
mod store_answers;
mod tables;
mod wasi;

pub use self::bindings::WIT_FILES;
use self::broker::Broker;
use self::guests::LoadedGuests;
pub use self::guests::{Compiler, Plugin};
pub(crate) use self::guests::{LoadOrder, Origin, StartRefusal, check_joining};
pub use self::quotas::{Cost, Grant, Limits, Profile};
use self::quotas::{Quotas, standing_work};
pub(crate) use self::rehearsal::SteerRecorder;
use self::rows::Rows;
pub(crate) use self::rows::SavedRows;
use crate::error::{Result, bail};
use crate::model::action::Action;
use crate::model::event::LogLevel;
use crate::model::name;
use crate::model::pose::Pose;
use crate::random::seed_at;
use crate::store::StoreCache;
use crate::world::actions::Click;
use crate::world::{GuestId, World, control, lifetime};

const MAX_LOG_CHARS: usize = 4096;

pub(crate) struct Runtime {
    pub(crate) world: World,
    pub(crate) store_cache: StoreCache,
    guests: LoadedGuests,
    broker: Broker,
    quotas: Quotas,
    rows: Rows,
    /// Writes that the store refused when their guest was no longer there to try again.
    writes_abandoned: usize,
    seed: u64,
    /// The clock when the host last started.
    started_at: u64,
}

impl Runtime {
    pub(crate) fn new(mut world: World, seed: u64) -> Self {
        let started_at = world.now();
        world.reseed(seed_at(seed, started_at));
        Self {
            world,
            store_cache: StoreCache::default(),
            guests: LoadedGuests::default(),
            broker: Broker::default(),
            quotas: Quotas::default(),
            rows: Rows::default(),
            writes_abandoned: 0,
            seed,
            started_at,
        }
    }

    /// What an instance holds between calls, in place of the real thing.
    fn vacant() -> Self {
        Self::new(World::empty(), 0)
    }

    /// Given `poses`, a mirror puts there what has moved, and not in its `update` events.
    pub(crate) fn tick(&mut self, poses: Option<&mut Vec<Pose>>) {
        self.renew_quotas();
        self.world.tick();
        self.settle();
        for id in self.guests.ids() {
            self.tick_guest(id);
            self.settle();
        }
        self.world.finish_tick(poses);
        for id in self.guests.ids() {
            standing_work::record_untimed(self, id);
            self.quotas.profiler.note_memory(id, self.guests.context(id).map_or(0, |context| context.memory.bytes()));
            self.quotas.profiler.end_tick(id);
        }
        // A mirror has just tested guards.
        standing_work::fault_overspenders(self);
    }

    /// Returns as `Host::apply` does.
    pub(crate) fn apply(&mut self, action: &Action) -> Result<bool> {
        // Guests bring the store's answers about, so those mustn't win them fresh fuel.
        if !action.is_from_store() {
            self.renew_quotas();
        }
        let mut goes_ahead = true;
        match action {
            Action::Stored(answer) => self.take_stored(answer)?,
            Action::Database { up, cause } => self.log_database_state(*up, cause.as_deref()),
            Action::Restart { crash } => self.restart(*crash, |world| lifetime::restart(world, *crash)),
            Action::Reset { clock } => self.restart(false, |world| lifetime::reset(world, *clock)),
            Action::Use { who, on, hold } => {
                let click = Click::read(&self.world.entities, who, on.as_ref(), *hold)?;
                goes_ahead = !self.offer_click(&click);
                if goes_ahead {
                    self.world.finish_click(&click)?;
                }
            }
            _ => goes_ahead = self.world.apply(action)?,
        }
        self.settle();
        Ok(goes_ahead)
    }

    /// As [`Self::apply`], for moves that don't come as an action.
    pub(crate) fn report(&mut self, moves: impl FnOnce(&mut World) -> Result<bool>) -> Result<bool> {
        self.renew_quotas();
        let took_all = moves(&mut self.world)?;
        self.settle();
        Ok(took_all)
    }

    pub(crate) fn set_limits(&mut self, guest: &str, limits: Limits) {
        let id = self.world.guest_names.intern(guest);
        self.quotas.set_limits(id, limits);
        self.update_powers(id);
    }

    pub(crate) fn take_profiles(&mut self) -> Vec<Profile> {
        for id in self.guests.ids() {
            standing_work::record_untimed(self, id);
        }
        self.quotas.profiler.take(&self.world)
    }

    /// The first guest whose time limit decided anything.
    pub(crate) fn first_out_of_time(&self) -> Option<&str> {
        Some(self.world.guest_name(self.quotas.first_out_of_time?))
    }

    pub(crate) fn writes_abandoned(&self) -> usize {
        self.writes_abandoned
    }

    pub(crate) fn save_rows(&self) -> SavedRows {
        self.rows.save(&self.world)
    }

    pub(crate) fn restore_rows(&mut self, saved: &SavedRows) {
        self.rows.restore(&mut self.world, saved);
    }

    /// Begins a tick or an action.
    fn renew_quotas(&mut self) {
        for id in self.guests.ids() {
            standing_work::renew(self, id);
        }
        control::reconsider_undecided(&mut self.world);
        self.broker.messages.renew_quotas();
        self.quotas.renew(self.world.entities.count());
    }

    fn check_grant(&self, guest: GuestId, grant: Grant) -> Result<()> {
        let is_asked_for = self.guests.get(guest).is_some_and(|guest| guest.plugin.manifest.grants.contains(&grant));
        if !is_asked_for && !grant.is_held_unasked() {
            bail!(Denied, "needs the grant `{grant}`, which its manifest doesn't ask for");
        }
        if self.quotas.limits_of(guest).deny.contains(&grant) {
            bail!(Denied, "needs the grant `{grant}`, which the operator has withheld");
        }
        Ok(())
    }

    /// Logs an error that a guest worded or can repeat, as one of its own lines.
    fn log_error_of(&mut self, guest: GuestId, text: &str) {
        self.quotas.tick_usage(guest).log_lines += 1;
        if self.quotas.tick_usage(guest).log_lines <= self.quotas.limits_of(guest).log_lines {
            self.world.log(Some(guest), LogLevel::Error, &name::shorten(text, MAX_LOG_CHARS));
        }
    }

    fn is_owner_loaded(&self, owner: GuestId) -> bool {
        self.broker.call_owners.contains(&owner) || self.guests.get(owner).is_some()
    }
}
