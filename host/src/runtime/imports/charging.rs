//! What each import does before its work: pay in fuel, and check the guest's grants and quotas.

use wasmtime::Trap;

use super::{ImportResult, cost};
use crate::error::{Error, bail, error};
use crate::model::action::Deed;
use crate::model::event::LogLevel;
use crate::model::time::seconds;
use crate::runtime::guests::Context;
use crate::runtime::quotas::Usage;
use crate::world::control::ResolvedAttempt;
use crate::world::entity::EntityId;
use crate::world::{EntityPattern, GuestId, PatternAuthor, World};
use crate::{Grant, Limits, json};

/// The host tests patterns on its own time, so they must be small.
const MAX_PATTERN: usize = 4096;
/// How long before the same refusal is logged again.
const REPEAT_REFUSAL_AFTER: u64 = seconds(60);

/// How many events a guest may cause in a tick or an action: this, and more for each entity.
const EVENTS: usize = 20_000;
const EVENTS_PER_ENTITY: usize = 20;
const EVENT_TEXT: usize = 16 << 20;
const NEW_SECTIONS: usize = 50_000;
const NEW_BLOCK_STATES: usize = 8_192;

impl Context {
    /// Pays for an import's work. Returns who is calling.
    pub(super) fn charge(&mut self, cost: usize) -> wasmtime::Result<GuestId> {
        self.allowance = self.allowance.checked_sub(cost as u64).ok_or(Trap::OutOfFuel)?;
        self.guest.ok_or_else(|| wasmtime::format_err!("it called the host before `start`"))
    }

    /// As [`Self::charge`], for an import that changes something.
    pub(super) fn change(&mut self, cost: usize) -> ImportResult<GuestId> {
        let guest = self.charge(cost)?;
        if self.runtime.broker.is_answering_ask {
            bail!(Denied, "a callback that is answering an ask may only read");
        }
        self.make_room_for_events(0)?;
        Ok(guest)
    }

    /// As [`Self::entity`], for an import that changes something.
    pub(super) fn entity_to_change(&mut self, id: u64, cost: usize) -> ImportResult<EntityId> {
        self.change(cost)?;
        self.entity(id, 0)
    }

    pub(super) fn world(&mut self) -> &mut World {
        &mut self.runtime.world
    }

    /// Pays, and checks an entity's id.
    pub(super) fn entity(&mut self, id: u64, cost: usize) -> ImportResult<EntityId> {
        self.charge(cost)?;
        Ok(self.world().entities.resolve(id)?)
    }

    /// Pays, and checks that the entity is this guest's to move.
    pub(super) fn driven(&mut self, id: u64, cost: usize) -> ImportResult<EntityId> {
        let id = self.entity_to_change(id, cost)?;
        if self.runtime.world.entities[id].driver != self.guest {
            bail!(Denied, "the guest doesn't drive `{}`", self.world().entities.label(id));
        }
        Ok(id)
    }

    pub(super) fn pattern(&mut self, text: &str) -> ImportResult<EntityPattern> {
        self.charge(cost::EVENT + 10 * text.len())?;
        self.quota(text.len(), MAX_PATTERN, "bytes in a pattern")?;
        Ok(EntityPattern::new(&json::parse(text)?, PatternAuthor::Guest, self.world())?)
    }

    pub(super) fn limits(&self) -> &Limits {
        match self.guest {
            Some(guest) => self.runtime.quotas.limits_of(guest),
            None => Limits::usual(),
        }
    }

    pub(super) fn usage(&mut self) -> &mut Usage {
        self.runtime.quotas.usage(self.guest)
    }

    /// The guest may well ignore the error, so the operator is told too, once in a while.
    fn refuse<T>(&mut self, guest: Option<GuestId>, error: Error) -> ImportResult<T> {
        let name = guest.map(|guest| self.runtime.world.guest_name(guest).clone()).unwrap_or_default();
        let now = self.world().now();
        let text = format!("the guest `{name}` {error}");
        // Figures that grow with the world mustn't make one complaint look like many.
        let next_log =
            self.usage().next_log.entry(text.replace(|letter: char| letter.is_ascii_digit(), "")).or_default();
        if *next_log <= now {
            *next_log = now + REPEAT_REFUSAL_AFTER;
            self.runtime.world.log(guest, LogLevel::Warn, &text);
        }
        Err(Error::new(error.kind(), text).into())
    }

    /// Refuses if `used` is over `limit`.
    pub(super) fn quota(&mut self, used: usize, limit: usize, what: &str) -> ImportResult<()> {
        self.quota_of(self.guest, used, limit, what)
    }

    /// As [`Self::quota`], for what is done on another guest's behalf.
    pub(super) fn quota_of(
        &mut self,
        guest: Option<GuestId>,
        used: usize,
        limit: usize,
        what: &str,
    ) -> ImportResult<()> {
        if used > limit { self.refuse(guest, error!(Limit, "is over its limit of {limit} {what}")) } else { Ok(()) }
    }

    pub(super) fn has(&self, grant: Grant) -> bool {
        self.guest.is_some_and(|guest| self.runtime.check_grant(guest, grant).is_ok())
    }

    pub(super) fn require(&mut self, grant: Grant) -> ImportResult<()> {
        let guest = self.charge(0)?;
        self.runtime.check_grant(guest, grant).or_else(|error| self.refuse(Some(guest), error))
    }

    /// Changing an entity takes driving it, or the grant.
    pub(super) fn require_hold_on(&mut self, id: EntityId) -> ImportResult<()> {
        if self.runtime.world.entities[id].driver == self.guest { Ok(()) } else { self.require(Grant::Entities) }
    }

    /// An attempt needs whatever it would take to do the same thing directly.
    pub(super) fn require_for(&mut self, attempt: &ResolvedAttempt) -> ImportResult<()> {
        for id in [attempt.who, attempt.target].into_iter().flatten() {
            self.require_hold_on(id)?;
        }
        match attempt.what {
            Deed::Fuse | Deed::Explode => {
                self.make_room_to_build()?;
                self.require(Grant::Entities)
            }
            Deed::BreakBlock | Deed::PlaceBlock => self.make_room_to_build(),
            Deed::Ignite if attempt.target.is_none() => self.make_room_to_build(),
            Deed::DropItem | Deed::Launch | Deed::Shear => self.make_room_to_spawn(),
            Deed::Target
            | Deed::Damage
            | Deed::Ignite
            | Deed::Push
            | Deed::PickUp
            | Deed::Teleport
            | Deed::Transform
            | Deed::Despawn
            | Deed::Sound
            | Deed::Ride
            | Deed::Leash
            | Deed::Trade
            | Deed::Bucket
            | Deed::Dye
            | Deed::Feed
            | Deed::Haunt => Ok(()),
        }
    }

    pub(super) fn make_room_to_spawn(&mut self) -> ImportResult<()> {
        self.require(Grant::Spawn)?;
        let spawned = self.guest.map_or(0, |guest| self.runtime.world.entities.account_of(guest).entities);
        self.quota(spawned + 1, self.limits().entities, "entities")
    }

    pub(super) fn make_room_to_build(&mut self) -> ImportResult<()> {
        self.require(Grant::Blocks)?;
        let built = self.guest.map(|guest| self.runtime.world.worlds.built_by(guest)).unwrap_or_default();
        self.quota(built.sections, NEW_SECTIONS, "new sections of terrain")?;
        self.quota(built.block_states, NEW_BLOCK_STATES, "new block states")
    }

    /// Checks that the host may keep this many more bytes for the guest.
    pub(super) fn make_room_to_keep(&mut self, bytes: usize) -> ImportResult<()> {
        let Some(guest) = self.guest else { return Ok(()) };
        let kept = self.runtime.store_cache.usage_of(self.runtime.world.guest_name(guest)).bytes
            + self.runtime.rows.bytes(guest)
            + self.runtime.world.entities.account_of(guest).bytes;
        self.quota(
            (kept + bytes).div_ceil(1 << 20),
            self.limits().state_mib,
            "MiB of rows, attributes and stored values",
        )
    }

    /// Checks that the guest may add to the trace, or give others more to hear of.
    pub(super) fn make_room_for_events(&mut self, text_bytes: usize) -> ImportResult<()> {
        let limit = EVENTS + EVENTS_PER_ENTITY * self.runtime.quotas.entities_at_renewal();
        let in_this_call = self.runtime.world.journal.len().saturating_sub(self.journal_mark);
        let tick = &mut self.usage().tick;
        tick.event_text += text_bytes;
        let events = tick.events + in_this_call;
        let text = tick.event_text;
        self.quota(events, limit, "events in a tick")?;
        self.quota(if text_bytes > 0 { text } else { 0 }, EVENT_TEXT, "bytes of events in a tick")
    }
}
