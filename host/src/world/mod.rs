//! The world: named worlds of terrain, the entities in them, and what those do.
//!
//! It knows no wasm and does no IO. To it a guest is only a name that can own things.
//!
//! [`World`] is a list of parts, each of which keeps its own state. A rule that spans parts is a free function that
//! takes the `World`, in the folder of the part that it is mostly about: `motion::teleport(world, …)`.

pub(crate) mod actions;
mod change_log;
pub(crate) mod control;
mod death;
pub(crate) mod declarations;
mod duties;
pub(crate) mod entity;
mod entity_pattern;
mod guest_names;
mod journal;
pub(crate) mod lifetime;
pub(crate) mod mirror;
pub(crate) mod motion;
pub(crate) mod nav;
pub(crate) mod sim;
pub(crate) mod snapshot;
pub(crate) mod standing_work;
pub(crate) mod state;
mod subscriptions;
pub(crate) mod terrain;

use std::sync::Arc;

use self::actions::Click;
use self::change_log::ChangeLog;
use self::control::{Claims, Guards};
use self::death::Blows;
use self::declarations::LoadedDeclarations;
use self::duties::Duties;
use self::entity::{Attributes, Entities, SpeciesTable};
pub(crate) use self::entity_pattern::{EntityPattern, PatternAuthor};
pub(crate) use self::guest_names::GuestId;
use self::guest_names::GuestNames;
use self::journal::Journal;
use self::mirror::GameKnowledge;
use self::motion::Motions;
use self::sim::Simulation;
use self::standing_work::StandingWork;
pub(crate) use self::subscriptions::{Details, GuestEvent, SubscriptionEvent, SubscriptionKind};
use self::terrain::{Blocks, Worlds};
use crate::error::{Result, bail};
use crate::model::action::{Action, CheckedMove, Mirror, Move};
use crate::model::event::{Event, HostEvent, LogLevel};
use crate::model::pose::Pose;
use crate::model::space::wrap_degrees;

pub(crate) struct World {
    pub(crate) entities: Entities,
    pub(crate) worlds: Worlds,
    pub(crate) motions: Motions,
    pub(crate) guards: Guards,
    pub(crate) guest_names: GuestNames,
    pub(crate) declarations: LoadedDeclarations,
    pub(crate) journal: Journal,
    pub(crate) standing_work: StandingWork,
    claims: Claims,
    blows: Blows,
    sim: Simulation,
    clock: u64,
    duties: Duties,
    /// What the game has been told, if this is a mirror of one.
    mirror: Option<Box<GameKnowledge>>,
}

/// Whether it is the host's own world or a mirror is asked here, and nowhere else in the world's code.
impl World {
    pub(crate) fn new(species: SpeciesTable, mode: Option<Mirror>) -> Self {
        let mut world = Self::of(Entities::new(species, Attributes::of_host()), Blocks::of_host());
        if let Some(mode) = mode {
            world.mirror = Some(Box::new(GameKnowledge::new(mode)));
            world.duties = Duties::of_mirror(mode);
            world.journal.changes = ChangeLog::kept();
            // A game often names what has just gone, and there may be thousands of ids to compare with.
            world.entities.stop_suggesting_ids();
        }
        world
    }

    pub(crate) fn mirror_mode(&self) -> Option<Mirror> {
        self.mirror.as_ref().map(|game| game.mode())
    }

    /// The part of a tick that comes before the guests'.
    pub(crate) fn tick(&mut self) {
        self.clock += 1;
        self.worlds.advance_weather();
        self.claims.expire_leases(self.clock);
        self.blows.forget_old(self.clock);
        motion::move_entities(self);
        motion::run_searches(self);
        motion::hold_links(self);
        if self.mirror.is_none() {
            sim::burn_out_fires(self);
            sim::run_timers(self);
        }
    }

    /// The part of a tick that comes after the guests'.
    pub(crate) fn finish_tick(&mut self, poses: Option<&mut Vec<Pose>>) {
        if let Some(mut game) = self.mirror.take() {
            mirror::send_updates(self, &mut game, poses);
            self.mirror = Some(game);
        }
    }

    /// Does an action, or nothing if it fails. Returns as `Host::apply` does. What needs the guests or the store is
    /// the runtime's to do.
    pub(crate) fn apply(&mut self, action: &Action) -> Result<bool> {
        mirror::check_suits(action, self.mirror_mode())?;
        let Some(mut game) = self.mirror.take() else { return sim::apply(self, action) };
        let outcome = mirror::apply(self, &mut game, action);
        self.mirror = Some(game);
        outcome
    }

    /// Does what the `move` of these does.
    pub(crate) fn apply_moves(&mut self, moves: &[CheckedMove]) -> Result<bool> {
        let Some(mut game) = self.mirror.take() else {
            return self.apply(&Action::moves(moves.iter().map(Move::from)));
        };
        let parts = moves.iter().map(|moved| (moved.who.as_str(), moved.to.0.into(), moved.yaw.map(wrap_degrees)));
        let took_all = mirror::take_moves(self, &mut game, parts);
        self.mirror = Some(game);
        Ok(took_all)
    }

    pub(crate) fn check_has_poses(&self) -> Result<()> {
        if self.mirror.is_none() {
            bail!(Invalid, "only a mirror has poses");
        }
        Ok(())
    }

    /// Returns as `Host::report_poses` does.
    pub(crate) fn report_poses(&mut self, poses: &[Pose]) -> Result<bool> {
        let Some(mut game) = self.mirror.take() else { return self.check_has_poses().map(|()| false) };
        let outcome = mirror::take_poses(self, &mut game, poses);
        self.mirror = Some(game);
        outcome
    }

    /// Does what a click does when no guest has taken it. In a mirror that is up to the game.
    pub(crate) fn finish_click(&mut self, click: &Click) -> Result<()> {
        if self.mirror.is_none() {
            sim::finish_click(self, click)?;
        }
        Ok(())
    }
}

impl World {
    fn of(entities: Entities, blocks: Blocks) -> Self {
        Self {
            entities,
            worlds: Worlds::new(blocks),
            motions: Motions::default(),
            guards: Guards::default(),
            guest_names: GuestNames::default(),
            declarations: LoadedDeclarations::default(),
            journal: Journal::default(),
            standing_work: StandingWork::default(),
            claims: Claims::default(),
            blows: Blows::default(),
            sim: Simulation::new(0),
            clock: 0,
            duties: Duties::ALL,
            mirror: None,
        }
    }

    /// A world with nothing in it, not even the host's own attributes.
    pub(crate) fn empty() -> Self {
        Self::of(Entities::new(SpeciesTable::empty(), Attributes::default()), Blocks::default())
    }

    /// The clock, in ticks.
    pub(crate) fn now(&self) -> u64 {
        self.clock
    }

    /// Starts the world's own random stream afresh.
    pub(crate) fn reseed(&mut self, seed: u64) {
        self.sim.reseed(seed);
    }

    pub(crate) fn guest_name(&self, guest: GuestId) -> &Arc<str> {
        self.guest_names.name(guest)
    }

    /// Adds an event to the trace, as the doing of the guest that is running, if one is.
    pub(crate) fn emit(&mut self, event: HostEvent) {
        self.emit_as(self.journal.running_guest(), event);
    }

    pub(crate) fn emit_as(&mut self, guest: Option<GuestId>, event: HostEvent) {
        let guest = guest.map(|guest| self.guest_name(guest).clone());
        self.journal.record(Event::of_host(self.clock, guest, event));
    }

    /// Adds one of the events that a guest's manifest declares, for the trace and for other guests.
    pub(crate) fn emit_guests_own(&mut self, guest: GuestId, own: GuestEvent) {
        let GuestEvent { name, fields, subject, other } = own;
        let event = Event::of_json(self.clock, Some(self.guest_name(guest).clone()), name, fields);
        self.journal.record(event.clone());
        let for_listeners =
            SubscriptionEvent { subject, other, ..SubscriptionEvent::general(SubscriptionKind::Emitted) };
        self.journal.publish_emitted(guest, for_listeners.with(Details::Emitted(event)));
    }

    pub(crate) fn log(&mut self, guest: Option<GuestId>, level: LogLevel, text: &str) {
        self.emit_as(guest, HostEvent::Log { level, text: text.into() });
    }
}
