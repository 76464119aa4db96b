//! What the world has to tell: events for whoever drives the host, and for the guests that subscribed.

use std::mem::{replace, take};

use super::change_log::ChangeLog;
use super::{GuestId, SubscriptionEvent};
use crate::model::event::Event;

#[derive(Default)]
pub(crate) struct Journal {
    events: Vec<Event>,
    for_subscribers: Vec<SubscriptionEvent>,
    pub(super) changes: ChangeLog,
    /// Whose doing it all is, while a guest is running.
    running_guest: Option<GuestId>,
}

impl Journal {
    /// How many events of both kinds are waiting.
    pub(crate) fn len(&self) -> usize {
        self.events.len() + self.for_subscribers.len()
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

    pub(crate) fn take_events(&mut self) -> Vec<Event> {
        take(&mut self.events)
    }

    /// Drops each event that passes the test, among those after the first `count`.
    pub(crate) fn erase_events_after(&mut self, count: usize, test: impl Fn(&Event) -> bool) {
        let later = self.events.split_off(count);
        self.events.extend(later.into_iter().filter(|event| !test(event)));
    }

    pub(crate) fn publish(&mut self, event: SubscriptionEvent) {
        self.for_subscribers.push(SubscriptionEvent { caused_by: self.running_guest, ..event });
    }

    pub(crate) fn take_published(&mut self) -> Vec<SubscriptionEvent> {
        take(&mut self.for_subscribers)
    }

    pub(crate) fn withdraw_all(&mut self) {
        self.for_subscribers.clear();
    }

    pub(super) fn withdraw_where(&mut self, test: impl Fn(&SubscriptionEvent) -> bool) {
        self.for_subscribers.retain(|event| !test(event));
    }
}
