//! The host's side of the WIT, an interface to a file. Nothing from a guest is trusted.

mod entity;
mod events;
mod leases;
mod log;
mod motion;
mod quotas;
mod registry;
mod requests;
mod rows;
mod rules;
mod sight;
mod store;
mod tables;
mod types;
mod world;

use wasmtime::Trap;

use super::instance::Context;
use crate::error::{Error, bail};
use crate::json;
use crate::world::{Author, EntityId, GuestId, Predicate, World};

/// How an import says no. An error is the easy path; a trap takes an explicit step.
pub(crate) enum Refusal {
    Error(Error),
    Trap(wasmtime::Error),
}

impl From<Error> for Refusal {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<wasmtime::Error> for Refusal {
    fn from(trap: wasmtime::Error) -> Self {
        Self::Trap(trap)
    }
}

type Reply<T> = Result<T, Refusal>;

/// The host tests patterns on its own time, so they must be small.
const MAX_PATTERN: usize = 4096;

/// What imports cost, in units of fuel.
mod cost {
    pub(super) const LOOKUP: usize = 50;
    pub(super) const WRITE: usize = 300;
    /// Anything that reads or writes JSON, or adds to the trace.
    pub(super) const EVENT: usize = 3_000;
    /// Each entity or cell that a search considers.
    pub(super) const CANDIDATE: usize = 20;
}

impl Context {
    /// Pays for an import's work. Returns who is calling.
    fn charge(&mut self, cost: usize) -> wasmtime::Result<GuestId> {
        self.allowance = self.allowance.checked_sub(cost as u64).ok_or(Trap::OutOfFuel)?;
        self.guest.ok_or_else(|| wasmtime::format_err!("it called the host before `start`"))
    }

    /// As [`Self::charge`], for an import that changes something.
    fn change(&mut self, cost: usize) -> Reply<GuestId> {
        let guest = self.charge(cost)?;
        if self.runtime.is_asking {
            bail!(Denied, "a callback that is answering an ask may only read");
        }
        self.make_room_for_events(0).map(|()| guest)
    }

    /// As [`Self::entity`], for an import that changes something.
    fn entity_to_change(&mut self, id: u64, cost: usize) -> Reply<EntityId> {
        self.change(cost)?;
        self.entity(id, 0)
    }

    fn world(&mut self) -> &mut World {
        &mut self.runtime.world
    }

    /// Pays, and checks an entity's id.
    fn entity(&mut self, id: u64, cost: usize) -> Reply<EntityId> {
        self.charge(cost)?;
        Ok(self.world().entities.resolve(id)?)
    }

    /// Pays, and checks that the entity is this guest's to move.
    fn driven(&mut self, id: u64, cost: usize) -> Reply<EntityId> {
        let id = self.entity_to_change(id, cost)?;
        if self.runtime.world.entities[id].driver != self.guest {
            bail!(Denied, "the guest doesn't drive `{}`", self.world().label(id));
        }
        Ok(id)
    }

    fn pattern(&mut self, text: &str) -> Reply<Predicate> {
        self.charge(cost::EVENT + 10 * text.len())?;
        self.quota(text.len(), MAX_PATTERN, "bytes in a pattern")?;
        Ok(Predicate::new(&json::parse(text)?, Author::Guest, self.world())?)
    }
}
