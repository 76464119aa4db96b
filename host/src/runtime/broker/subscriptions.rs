//! Hands the world's events to the guests that subscribed, until all is quiet.

use crate::error::Result;
use crate::model::name;
use crate::runtime::Runtime;
use crate::runtime::bindings::listener;
use crate::runtime::quotas::standing_work;
use crate::world::entity::EntityId;
use crate::world::standing_work::{Bill, finish, matches};
use crate::world::{EntityPattern, GuestId, SubscriptionEvent, SubscriptionKind, World, control};
use crate::{json, work};

/// Guests that answer each other without end get this many rounds. The rest waits for the next chance.
const MAX_ROUNDS: usize = 32;
/// Bound the memory and fuel that one call needs, however much has happened.
const BATCH: usize = 512;
const BATCH_BYTES: usize = 128 << 10;
const WORK_TO_MATCH_A_KIND: usize = 3;
const WORK_TO_DELIVER: usize = 200;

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
    fn wants(&self, bill: Bill, event: &SubscriptionEvent, world: &World) -> bool {
        self.kind == event.kind
            && event.subject.is_none_or(|subject| match self.kind {
                SubscriptionKind::Removed | SubscriptionKind::Lost => true,
                _ => {
                    world.entities.is_here(subject)
                        && matches(world, bill, &self.pattern, &world.entities[subject]) == Some(true)
                }
            })
    }
}

impl Runtime {
    /// Runs requests and delivers events until all is quiet.
    pub(crate) fn settle(&mut self) {
        for _ in 0..MAX_ROUNDS {
            self.deliver_messages();
            control::settle_claims(&mut self.world);
            standing_work::fault_overspenders(self);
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

    pub(super) fn deliver_events(&mut self, id: GuestId, mut events: &[SubscriptionEvent]) {
        while !events.is_empty() && self.guests.context(id).is_some_and(|context| !context.subscriptions.is_empty()) {
            let Some(wanted) = standing_work::run(self, id, |runtime| runtime.take_wanted(id, &mut events)) else {
                return;
            };
            if !wanted.is_empty() {
                self.call(id, |exports, store| match &exports.listener {
                    Some(listener) => listener.call_handle(store, &wanted),
                    None => Ok(()),
                });
            }
        }
    }

    /// Takes events from the front until their details would fill a batch, and returns those that the guest wants.
    fn take_wanted(&self, id: GuestId, events: &mut &[SubscriptionEvent]) -> Vec<listener::Event> {
        let subscriptions = self.guests.context(id).map_or(&[][..], |context| &context.subscriptions);
        let mut wanted = Vec::new();
        let mut bytes = 0;
        while bytes < BATCH_BYTES
            && let Some(event) = events.split_off_first()
        {
            if !event.is_for(id) {
                continue;
            }
            let bill = Bill::new(id, event.caused_by);
            let mut shared_details = None;
            finish(&self.world, bill, || {
                work::spend(WORK_TO_MATCH_A_KIND * subscriptions.len());
                for (number, subscription) in (0..).zip(subscriptions) {
                    if !subscription.wants(bill, event, &self.world) {
                        continue;
                    }
                    let details = shared_details.get_or_insert_with(|| details_of(event)).clone();
                    work::spend(WORK_TO_DELIVER + details.len());
                    bytes += details.len();
                    wanted.push(listener::Event {
                        subscription: number,
                        subject: event.subject.map_or(0, EntityId::bits),
                        other: event.other.map_or(0, EntityId::bits),
                        details,
                    });
                }
            });
        }
        wanted
    }
}

fn details_of(event: &SubscriptionEvent) -> String {
    event.details.as_ref().map(|details| json::to_text(&details.to_json())).unwrap_or_default()
}
