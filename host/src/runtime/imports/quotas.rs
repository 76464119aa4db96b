//! Grants and quotas: what a guest may do, and how much of it.

use super::Reply;
use crate::Grant;
use crate::error::{Error, error};
use crate::runtime::instance::Context;
use crate::runtime::limits::Usage;
use crate::time::seconds;
use crate::world::{EntityId, GuestId, Try};
use crate::{Deed, Limits};

/// How long before the same refusal is logged again.
const NAG_EVERY: u64 = seconds(60);

/// How many events a guest may cause in a tick or an action: this, and more for each entity.
const EVENTS: usize = 20_000;
const EVENTS_PER_ENTITY: usize = 20;
const EVENT_TEXT: usize = 16 << 20;
const NEW_SECTIONS: usize = 50_000;
const NEW_BLOCK_STATES: usize = 8_192;

impl Context {
    pub(super) fn limits(&self) -> &Limits {
        static DEFAULT: Limits = Limits::DEFAULT;
        self.guest.and_then(|guest| self.runtime.limits.get(&guest)).unwrap_or(&DEFAULT)
    }

    pub(super) fn usage(&mut self) -> &mut Usage {
        self.runtime.usage.entry(self.guest).or_default()
    }

    /// The guest may well ignore the error, so the operator is told too, once in a while.
    fn refuse<T>(&mut self, guest: Option<GuestId>, error: Error) -> Reply<T> {
        let name = guest.map(|guest| self.runtime.world.guest_name(guest).clone()).unwrap_or_default();
        let (now, text) = (self.world().now, format!("the guest `{name}` {error}"));
        // Figures that grow with the world mustn't make one complaint look like many.
        let next_log =
            self.usage().next_log.entry(text.replace(|letter: char| letter.is_ascii_digit(), "")).or_default();
        if *next_log <= now {
            *next_log = now + NAG_EVERY;
            self.runtime.world.log(guest, "warn", &text);
        }
        Err(Error::new(error.kind(), text).into())
    }

    /// Refuses if `used` is over `limit`.
    pub(super) fn quota(&mut self, used: usize, limit: usize, what: &str) -> Reply<()> {
        self.quota_of(self.guest, used, limit, what)
    }

    /// As [`Self::quota`], for what is done on another guest's behalf.
    pub(super) fn quota_of(&mut self, guest: Option<GuestId>, used: usize, limit: usize, what: &str) -> Reply<()> {
        if used > limit { self.refuse(guest, error!(Limit, "is over its limit of {limit} {what}")) } else { Ok(()) }
    }

    pub(super) fn has(&self, grant: Grant) -> bool {
        self.guest.is_some_and(|guest| self.runtime.check_grant(guest, grant).is_ok())
    }

    pub(super) fn require(&mut self, grant: Grant) -> Reply<()> {
        let guest = self.charge(0)?;
        self.runtime.check_grant(guest, grant).or_else(|error| self.refuse(Some(guest), error))
    }

    /// Changing an entity takes driving it, or the grant.
    pub(super) fn require_hold_on(&mut self, id: EntityId) -> Reply<()> {
        if self.runtime.world.entities[id].driver == self.guest { Ok(()) } else { self.require(Grant::Entities) }
    }

    /// An attempt needs whatever it would take to do the same thing directly.
    pub(super) fn require_for(&mut self, attempt: &Try) -> Reply<()> {
        attempt.who.into_iter().chain(attempt.target).try_for_each(|id| self.require_hold_on(id))?;
        let grants: &[Grant] = match attempt.what {
            Deed::Fuse | Deed::Explode => &[Grant::Blocks, Grant::Entities],
            Deed::BreakBlock | Deed::PlaceBlock => &[Grant::Blocks],
            Deed::Ignite if attempt.target.is_none() => &[Grant::Blocks],
            Deed::DropItem | Deed::Launch | Deed::Shear => &[Grant::Spawn],
            _ => &[],
        };
        grants.iter().try_for_each(|&grant| match grant {
            Grant::Spawn => self.make_room_to_spawn(),
            Grant::Blocks => self.make_room_to_build(),
            _ => self.require(grant),
        })
    }

    pub(super) fn make_room_to_spawn(&mut self) -> Reply<()> {
        self.require(Grant::Spawn)?;
        let spawned = self.guest.map_or(0, |guest| self.runtime.world.entities.spawned_by(guest));
        self.quota(spawned + 1, self.limits().entities, "entities")
    }

    pub(super) fn make_room_to_build(&mut self) -> Reply<()> {
        self.require(Grant::Blocks)?;
        let (sections, states) = self.guest.map(|guest| self.runtime.world.built_by(guest)).unwrap_or_default();
        self.quota(sections, NEW_SECTIONS, "new sections of terrain")?;
        self.quota(states, NEW_BLOCK_STATES, "new block states")
    }

    /// Checks that the host may keep this many more bytes for the guest.
    pub(super) fn make_room_to_keep(&mut self, bytes: usize) -> Reply<()> {
        let Some(guest) = self.guest else { return Ok(()) };
        let kept = self.runtime.shelf.tally(self.runtime.world.guest_name(guest)).bytes
            + self.runtime.rows.bytes(guest)
            + self.runtime.world.entities.text_kept_for(guest);
        self.quota(
            (kept + bytes).div_ceil(1 << 20),
            self.limits().state_mib,
            "MiB of rows, attributes and stored values",
        )
    }

    /// Checks that the guest may add to the trace, or give others more to hear of.
    pub(super) fn make_room_for_events(&mut self, text_bytes: usize) -> Reply<()> {
        let limit = EVENTS + EVENTS_PER_ENTITY * self.runtime.entities_at_renewal;
        let in_this_call = self.runtime.world.journal.len().saturating_sub(self.journal_mark);
        let tick = &mut self.usage().tick;
        tick.event_text += text_bytes;
        let (events, text) = (tick.events + in_this_call, tick.event_text);
        self.quota(events, limit, "events in a tick")?;
        self.quota(if text_bytes > 0 { text } else { 0 }, EVENT_TEXT, "bytes of events in a tick")
    }
}
