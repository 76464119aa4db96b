//! What each import does before its work: pay in fuel, and check the guest's grants and quotas.

use wasmtime::Trap;

use super::{ImportResult, cost};
use crate::error::{Error, bail, error};
use crate::model::event::LogLevel;
use crate::model::time::seconds;
use crate::runtime::guests::Context;
use crate::runtime::quotas::Usage;
use crate::world::entity::EntityId;
use crate::world::{EntityPattern, GuestId, PatternAuthor, World};
use crate::{Grant, Limits, json, work};

/// A pattern is kept compiled, which takes many times its text.
const MAX_PATTERN: usize = 4096;
/// How long before the same refusal is logged again.
const REPEAT_REFUSAL_AFTER: u64 = seconds(60);

/// How many events a guest may cause in a tick or an action: this, and more for each entity.
const EVENTS: usize = 20_000;
const EVENTS_PER_ENTITY: usize = 20;
const EVENT_TEXT: usize = 16 << 20;
const LEAST_EVENT_TEXT_PER_VALUE: usize = 16;
const NEW_SECTIONS: usize = 50_000;
const NEW_BLOCK_STATES: usize = 8_192;

impl Context {
    /// Pays for some of the host's work, and traps if that or any before it was more than the call can afford.
    /// It works before `start`, when a language's runtime sets itself up.
    #[inline]
    pub(crate) fn pay(&mut self, cost: usize) -> wasmtime::Result<()> {
        work::spend(cost);
        if !work::is_overspent() {
            return Ok(());
        }
        match &self.deadline {
            Some(deadline) if work::left() >= 0 => Err(deadline.limit.into()),
            _ => Err(Trap::OutOfFuel.into()),
        }
    }

    /// Pays for an import's work. Returns who is calling.
    pub(super) fn charge(&mut self, cost: usize) -> wasmtime::Result<GuestId> {
        self.pay(cost)?;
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
        self.charge(cost::EVENT)?;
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
    pub(super) fn refuse<T>(&mut self, guest: Option<GuestId>, error: Error) -> ImportResult<T> {
        self.pay(cost::EVENT)?;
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
        let guest = self.charge(0)?;
        self.make_room_to_keep_for(guest, bytes)
    }

    /// As [`Self::make_room_to_keep`], for what is kept on another guest's behalf.
    pub(super) fn make_room_to_keep_for(&mut self, guest: GuestId, bytes: usize) -> ImportResult<()> {
        self.pay(cost::LOOKUP)?;
        let kept = self.runtime.store_cache.usage_of(self.runtime.world.guest_name(guest)).bytes
            + self.runtime.rows.bytes(guest)
            + self.runtime.world.entities.account_of(guest).bytes
            + self.runtime.broker.registry.bytes_of(guest)
            + self.runtime.broker.messages.bytes_held_for(guest);
        let limit = self.runtime.quotas.limits_of(guest).state_mib;
        self.quota_of(Some(guest), (kept + bytes).div_ceil(1 << 20), limit, "MiB of rows, attributes and stored values")
    }

    /// For a call that has other guests' guards or claims tested, though it may lead to no event. They pay for those
    /// tests, so it is counted as one.
    pub(super) fn count_as_event(&mut self) {
        self.usage().tick.events += 1;
    }

    /// As [`Self::make_room_for_events`], for JSON, whose small values take far more memory than text.
    pub(super) fn make_room_for_json(&mut self, text: &str) -> ImportResult<()> {
        self.make_room_for_events(text.len().max(LEAST_EVENT_TEXT_PER_VALUE * json::most_values_in(text)))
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
