//! Hands the world's events to the guests that subscribed, until all is quiet.

use crate::error::Result;
use crate::json;
use crate::model::name;
use crate::runtime::Runtime;
use crate::runtime::bindings::listener;
use crate::world::actions::Click;
use crate::world::entity::EntityId;
use crate::world::{EntityPattern, GuestId, SubscriptionEvent, SubscriptionKind, World, control};

/// Guests that answer each other without end get this many rounds. The rest waits for the next chance.
const MAX_ROUNDS: usize = 32;
/// Bounds the memory that one call needs, however much has happened.
const BATCH: usize = 512;

const PLAIN_KINDS: &[(&str, SubscriptionKind)] = &[
    ("gained", SubscriptionKind::Gained),
    ("lost", SubscriptionKind::Lost),
    ("arrived", SubscriptionKind::Arrived),
    ("blocked", SubscriptionKind::Blocked),
    ("appeared", SubscriptionKind::Appeared),
    ("removed", SubscriptionKind::Removed),
    ("changed:kind", SubscriptionKind::Transformed),
    ("teleported", SubscriptionKind::Teleported),
    ("used", SubscriptionKind::Used),
    ("block", SubscriptionKind::Block),
    ("sky", SubscriptionKind::Sky),
    ("species", SubscriptionKind::Species),
    ("stored", SubscriptionKind::Stored),
];

pub(crate) struct Subscription {
    kind: SubscriptionKind,
    pattern: EntityPattern,
}

impl Subscription {
    pub(crate) fn new(event: &str, pattern: EntityPattern, world: &World) -> Result<Self> {
        let kind = match (PLAIN_KINDS.iter().find(|(known, _)| *known == event), event.split_once(':')) {
            (Some((_, kind)), _) => *kind,
            (_, Some(("changed", attribute))) => {
                SubscriptionKind::Changed(world.entities.attributes.find(attribute, &["kind"])?)
            }
            (_, Some(("attempted", what))) => SubscriptionKind::Attempted(json::read(what.into())?),
            _ => return Err(name::unknown("event", event, PLAIN_KINDS.iter().map(|(known, _)| known))),
        };
        Ok(Self { kind, pattern })
    }

    /// A subject that has gone can't be tested, so it passes only where the event is about its going.
    fn wants(&self, event: &SubscriptionEvent, world: &World) -> bool {
        self.kind == event.kind
            && event.subject.is_none_or(|subject| match self.kind {
                SubscriptionKind::Removed | SubscriptionKind::Lost => true,
                _ => world.entities.is_here(subject) && self.pattern.matches(world, &world.entities[subject]),
            })
    }
}

impl Runtime {
    /// Runs requests and delivers events until all is quiet.
    pub(crate) fn settle(&mut self) {
        for _ in 0..MAX_ROUNDS {
            self.deliver_messages();
            control::settle_claims(&mut self.world);
            let events = self.world.journal.take_published();
            if events.is_empty() {
                return;
            }
            for id in self.guests.ids() {
                for batch in events.chunks(BATCH) {
                    self.deliver_events(id, batch);
                }
            }
        }
        self.deliver_messages();
    }

    fn deliver_events(&mut self, id: GuestId, events: &[SubscriptionEvent]) {
        let Some(context) = self.guests.context(id) else { return };
        let mut wanted = Vec::new();
        for event in events.iter().filter(|event| event.is_for(id)) {
            for (number, subscription) in (0..).zip(&context.subscriptions) {
                if subscription.wants(event, &self.world) {
                    wanted.push(listener::Event {
                        subscription: number,
                        subject: event.subject.map_or(0, EntityId::bits),
                        other: event.other.map_or(0, EntityId::bits),
                        details: event
                            .details
                            .as_ref()
                            .map(|details| details.to_json().to_string())
                            .unwrap_or_default(),
                    });
                }
            }
        }
        if !wanted.is_empty() {
            self.call(id, |exports, store| match &exports.listener {
                Some(listener) => listener.call_handle(store, &wanted),
                None => Ok(()),
            });
        }
    }

    /// Offers a click to one guest after another, the driver of what was clicked first. Returns whether one consumed it.
    pub(crate) fn offer_click(&mut self, click: &Click) -> bool {
        let driver = click.entity.and_then(|id| self.world.entities[id].driver);
        let mut guests = self.guests.ids();
        guests.sort_by_key(|&id| Some(id) != driver);
        let events = [click.to_event()];
        for id in guests {
            // It may have called `consume` when there was no click.
            self.take_has_consumed(id);
            self.deliver_events(id, &events);
            if self.take_has_consumed(id) {
                return true;
            }
        }
        false
    }

    fn take_has_consumed(&mut self, id: GuestId) -> bool {
        self.guests.context_mut(id).is_some_and(|context| std::mem::take(&mut context.has_consumed))
    }
}
