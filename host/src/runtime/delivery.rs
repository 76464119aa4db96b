//! Hands the world's notices to the guests that subscribed, until all is quiet.

use super::Runtime;
use super::bindings::listener::Event;
use crate::error::Result;
use crate::json::{self, Json};
use crate::name;
use crate::world::{EntityId, GuestId, Notice, Predicate, Topic, World};

/// Guests that answer each other without end get this many rounds. The rest waits for the next chance.
const MAX_ROUNDS: usize = 32;
/// Bounds the memory that one call needs, however much has happened.
const BATCH: usize = 512;

const PLAIN_TOPICS: &[(&str, Topic)] = &[
    ("gained", Topic::Gained),
    ("lost", Topic::Lost),
    ("arrived", Topic::Arrived),
    ("blocked", Topic::Blocked),
    ("appeared", Topic::Appeared),
    ("removed", Topic::Removed),
    ("changed:kind", Topic::Transformed),
    ("teleported", Topic::Teleported),
    ("used", Topic::Used),
    ("block", Topic::Block),
    ("sky", Topic::Sky),
    ("species", Topic::Species),
    ("stored", Topic::Stored),
];

pub(super) struct Subscription {
    topic: Topic,
    pattern: Predicate,
}

impl Subscription {
    pub(super) fn new(event: &str, pattern: Predicate, world: &World) -> Result<Self> {
        let topic = match (PLAIN_TOPICS.iter().find(|(known, _)| *known == event), event.split_once(':')) {
            (Some((_, topic)), _) => *topic,
            (_, Some(("changed", attribute))) => Topic::Changed(world.attributes.find(attribute, &["kind"])?),
            (_, Some(("attempted", what))) => Topic::Attempted(json::read(what.into())?),
            _ => return Err(name::unknown("event", event, PLAIN_TOPICS.iter().map(|(known, _)| known))),
        };
        Ok(Self { topic, pattern })
    }

    /// A subject that has gone can't be tested, so it passes only where going is the news.
    fn wants(&self, notice: &Notice, world: &World) -> bool {
        self.topic == notice.topic
            && notice.subject.is_none_or(|subject| match self.topic {
                Topic::Removed | Topic::Lost => true,
                _ => world.entities.is_here(subject) && self.pattern.matches(world, &world.entities[subject]),
            })
    }
}

impl Runtime {
    pub(super) fn settle(&mut self) {
        for _ in 0..MAX_ROUNDS {
            self.run_errands();
            self.world.settle_claims();
            if self.world.journal.notices.is_empty() {
                return;
            }
            let notices = std::mem::take(&mut self.world.journal.notices);
            for index in 0..self.guests.len() {
                notices.chunks(BATCH).for_each(|batch| self.deliver(self.guests[index].id, batch));
            }
        }
        self.run_errands();
    }

    fn deliver(&mut self, id: GuestId, notices: &[Notice]) {
        let Some(instance) = self.guest(id).and_then(|guest| guest.instance.as_ref()) else { return };
        let mut events = Vec::new();
        for notice in notices.iter().filter(|notice| notice.is_for(id)) {
            let subscriptions = instance.store.data().subscriptions.iter().zip(0..);
            events.extend(subscriptions.filter(|(wanted, _)| wanted.wants(notice, &self.world)).map(
                |(_, subscription)| Event {
                    subscription,
                    subject: notice.subject.map_or(0, EntityId::bits),
                    other: notice.other.map_or(0, EntityId::bits),
                    details: notice.details.clone().map(|details| Json::from(*details).to_string()).unwrap_or_default(),
                },
            ));
        }
        if !events.is_empty() {
            self.call(id, |exports, store| {
                exports.listener.as_ref().map_or(Ok(()), |listener| listener.call_handle(store, &events))
            });
        }
    }

    /// Offers a click to one guest after another. Returns whether one consumed it.
    pub(super) fn offer_click(&mut self, click: Notice, clicked: Option<EntityId>) -> bool {
        let driver = clicked.and_then(|id| self.world.entities[id].driver);
        let mut guests = self.guest_ids();
        guests.sort_by_key(|&id| Some(id) != driver);
        guests.into_iter().any(|id| {
            self.take_consumed(id);
            self.deliver(id, std::slice::from_ref(&click));
            self.take_consumed(id)
        })
    }

    fn take_consumed(&mut self, id: GuestId) -> bool {
        let instance = self.guest_mut(id).and_then(|guest| guest.instance.as_mut());
        instance.is_some_and(|instance| std::mem::take(&mut instance.store.data_mut().has_consumed))
    }
}
