//! What the world has to tell: events for whoever drives the host, and for the guests that subscribed.

use std::mem::{replace, take};

use super::change_log::ChangeLog;
use super::{GuestId, SubscriptionEvent};
use crate::model::event::Event;

#[derive(Default)]
pub(crate) struct Journal {
    events: Vec<Event>,
    for_subscribers: Vec<SubscriptionEvent>,
    /// How many of those are guests' own events, which are among `events` too.
    emitted_count: usize,
    pub(super) changes: ChangeLog,
    /// Whether a `terrain` action makes no `block` events.
    pub(crate) omits_terrain: bool,
    /// Whose doing it all is, while a guest is running.
    running_guest: Option<GuestId>,
}

/// How far the journal had got at some moment.
#[derive(Clone, Copy)]
pub(crate) struct Mark {
    events: usize,
    for_subscribers: usize,
}

impl Journal {
    /// How many events of both kinds are waiting. A guest's own event counts once.
    pub(crate) fn len(&self) -> usize {
        self.events.len() + self.for_subscribers.len() - self.emitted_count
    }

    pub(crate) fn running_guest(&self) -> Option<GuestId> {
        self.running_guest
    }

    /// Returns the one that was running.
    pub(crate) fn replace_running_guest(&mut self, guest: Option<GuestId>) -> Option<GuestId> {
        replace(&mut self.running_guest, guest)
    }

    pub(crate) fn record(&mut self, event: Event) {
        self.events.push(event);
    }

    /// How many events are waiting for whoever drives the host.
    pub(crate) fn event_count(&self) -> usize {
        self.events.len()
    }

    pub(crate) fn mark(&self) -> Mark {
        Mark { events: self.events.len(), for_subscribers: self.for_subscribers.len() }
    }

    pub(crate) fn take_events(&mut self) -> Vec<Event> {
        if self.events.is_empty() {
            return Vec::new();
        }
        // A mirror's next tick is likely to make as many, and growing the list would copy them again and again.
        let next = Vec::with_capacity(self.events.len() + self.events.len() / 8);
        replace(&mut self.events, next)
    }

    /// Undoes the guests' own events that came after the mark and pass the test.
    pub(crate) fn erase_emitted_after(&mut self, mark: Mark, test: impl Fn(&Event) -> bool) {
        let later = self.events.split_off(mark.events);
        self.events.extend(later.into_iter().filter(|event| !test(event)));

        let is_undone = |event: &mut SubscriptionEvent| event.emitted().is_some_and(&test);
        let first = mark.for_subscribers.min(self.for_subscribers.len());
        self.emitted_count -= self.for_subscribers.extract_if(first.., is_undone).count();
    }

    pub(crate) fn publish(&mut self, event: SubscriptionEvent) {
        self.for_subscribers.push(SubscriptionEvent { caused_by: self.running_guest, ..event });
    }

    /// A guest may have its event sent later, in a notice, so it needn't be the one that is running.
    pub(super) fn publish_emitted(&mut self, guest: GuestId, event: SubscriptionEvent) {
        self.for_subscribers.push(SubscriptionEvent { caused_by: Some(guest), ..event });
        self.emitted_count += 1;
    }

    pub(crate) fn take_published(&mut self) -> Vec<SubscriptionEvent> {
        self.emitted_count = 0;
        take(&mut self.for_subscribers)
    }

    pub(crate) fn withdraw_all(&mut self) {
        self.take_published();
    }

    pub(super) fn withdraw_where(&mut self, test: impl Fn(&SubscriptionEvent) -> bool) {
        let withdrawn = self.for_subscribers.extract_if(.., |event| test(event));
        self.emitted_count -= withdrawn.filter(|event| event.emitted().is_some()).count();
    }
}
