//! What passes to and between guests: commands, requests, notices, the registry, and the events that they subscribed to.

mod clicks;
mod commands;
mod messages;
mod registry;
mod subscriptions;

use std::collections::BTreeSet;

pub(super) use self::commands::Requester;
use self::messages::MessageQueue;
pub(super) use self::messages::{GuestMessage, Recipient, ServiceRequest};
use self::registry::Registry;
pub(super) use self::registry::{Entry, EntryContent, Topic};
pub(super) use self::subscriptions::Subscription;
use crate::world::GuestId;

#[derive(Default)]
pub(super) struct Broker {
    pub(super) registry: Registry,
    pub(super) messages: MessageQueue,
    /// Owners that calls have named, which are no guests.
    pub(super) call_owners: BTreeSet<GuestId>,
    /// Whether the running guest is answering another's ask, and so may only read.
    pub(super) is_answering_ask: bool,
}

impl Broker {
    /// Removes an owner that a call named, and its entries. Returns whether there was one.
    pub(super) fn end_call_owner(&mut self, owner: GuestId) -> bool {
        let was_there = self.call_owners.remove(&owner);
        if was_there {
            self.registry.remove_where(|entry| entry.owner == owner);
        }
        was_there
    }

    /// Forgets all that was registered, and by whom.
    pub(super) fn restart(&mut self) {
        self.registry = Registry::default();
        self.call_owners.clear();
    }
}
