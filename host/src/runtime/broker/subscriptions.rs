//! Hands the world's events to the guests that subscribed, until all is quiet.

use crate::error::{Result, bail};
use crate::model::event::{Event, LogLevel};
use crate::model::name;
use crate::runtime::Runtime;
use crate::runtime::bindings::listener;
use crate::runtime::quotas::standing_work;
use crate::world::entity::EntityId;
use crate::world::standing_work::{Bill, finish, matches, test};
use crate::world::{Details, EntityPattern, GuestId, SubscriptionEvent, SubscriptionKind, World, control};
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
    ("petwright:died", SubscriptionKind::Died),
    ("petwright:entries", SubscriptionKind::Entries),
];

pub(crate) struct Subscription {
    kind: SubscriptionKind,
    /// For another guest's event: which.
    pub(crate) source: Option<EventSource>,
    pattern: EntityPattern,
}

/// A guest and one of its events, by their folded names, since that guest may not be loaded yet.
#[derive(Clone)]
pub(crate) struct EventSource {
    guest: String,
    event: String,
}

impl EventSource {
    fn parse(text: &str) -> Result<Self> {
        let Some((guest, event)) = text.split_once('/') else {
            bail!(
                Invalid,
                "another guest's event is `emitted:<guest>/<event>`, not `emitted:{}`",
                name::shorten(text, 60)
            );
        };
        Ok(Self {
            guest: name::check_and_fold("guest's name", guest)?.into_owned(),
            event: name::check_and_fold("event's name", event)?.into_owned(),
        })
    }

    fn is_of(&self, event: &Event) -> bool {
        event.guest().is_some_and(|guest| name::same(guest, &self.guest)) && name::same(event.name(), &self.event)
    }
}

impl Subscription {
    pub(crate) fn new(event: &str, pattern: EntityPattern, world: &World) -> Result<Self> {
        let mut source = None;
        let kind = match (PLAIN_KINDS.iter().find(|(known, _)| *known == event), event.split_once(':')) {
            (Some((_, kind)), _) => *kind,
            (_, Some(("changed", attribute))) => {
                SubscriptionKind::Changed(world.entities.attributes.find(attribute, &["kind"])?)
            }
            (_, Some(("attempted", what))) => SubscriptionKind::Attempted(json::read(what.into())?),
            (_, Some(("emitted", named))) => {
                source = Some(EventSource::parse(named)?);
                SubscriptionKind::Emitted
            }
            _ => {
                let plain = PLAIN_KINDS.iter().map(|(known, _)| *known);
                let others = ["changed:<attribute>", "attempted:<what>", "emitted:<guest>/<event>"];
                return Err(name::unknown("event", event, plain.chain(others)));
            }
        };
        Ok(Self { kind, source, pattern })
    }

    /// A subject that has gone can't be tested, so it passes only where the event is about its going.
    fn wants(&self, bill: Bill, event: &SubscriptionEvent, world: &World) -> bool {
        if self.kind != event.kind {
            return false;
        }
        let matches_now = |subject| {
            world.entities.is_here(subject)
                && matches(world, bill, &self.pattern, &world.entities[subject]) == Some(true)
        };
        match (self.kind, event.details.as_deref()) {
            (SubscriptionKind::Removed | SubscriptionKind::Lost, _) => true,
            (_, Some(Details::Died { remains, .. })) => {
                test(world, bill, || self.pattern.matches_remains(world, remains)) == Some(true)
            }
            (_, Some(Details::Emitted(emitted))) => {
                self.source.as_ref().is_some_and(|source| source.is_of(emitted))
                    && (self.pattern.is_empty() || event.subject.is_some_and(matches_now))
            }
            _ => event.subject.is_none_or(matches_now),
        }
    }
}

impl Runtime {
    /// Runs requests and delivers events until all is quiet.
    pub(crate) fn settle(&mut self) {
        for _ in 0..MAX_ROUNDS {
            self.deliver_messages();
            self.tell_providers_of_entries();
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

    fn tell_providers_of_entries(&mut self) {
        for provider in self.broker.registry.take_changed_providers() {
            if let Some(provider) = self.guests.get_by_name(&provider) {
                self.world.journal.publish(SubscriptionEvent::general(SubscriptionKind::Entries).to(provider.id));
            }
        }
    }

    /// Why a guest will never hear this event, if its source is loaded and doesn't declare it. That is no refusal, or
    /// the order of loading would decide whether the listener starts.
    pub(crate) fn warn_if_undeclared(&mut self, listener: GuestId, source: &EventSource) {
        let Some(emitter) = self.guests.get_by_name(&source.guest) else { return };
        let declared = &emitter.plugin.manifest.events;
        if !declared.keys().any(|event| name::same(event, &source.event)) {
            let problem = name::unknown("event", &source.event, declared.keys());
            let listeners_name = self.world.guest_name(listener);
            let text = format!("the guest `{listeners_name}` listens to `{}` for an {problem}", source.guest);
            self.world.log(Some(listener), LogLevel::Warn, &text);
        }
    }

    /// Does [`Self::warn_if_undeclared`] for those who were waiting for a guest that has just been loaded.
    pub(crate) fn check_listeners_of(&mut self, emitter: GuestId) {
        let emitter = self.world.guest_name(emitter).clone();
        for listener in self.guests.ids() {
            let subscriptions = self.guests.context(listener).into_iter().flat_map(|context| &context.subscriptions);
            let sources: Vec<_> = subscriptions.filter_map(|subscription| subscription.source.clone()).collect();
            for source in sources.iter().filter(|source| name::same(&source.guest, &emitter)) {
                self.warn_if_undeclared(listener, source);
            }
        }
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
