//! The earlier events that a tab needs when it opens late: the last logs and faults, and each pet's `why`.

use std::collections::{BTreeMap, VecDeque};

use petwright::{Event, Host};

use crate::feed::text_field;

/// How many earlier logs and faults a new tab is shown.
const MAX_LINES: usize = 50;
/// A larger event isn't kept as a reason.
const MAX_REASON_BYTES: usize = 1024;

#[derive(Default)]
pub struct History {
    lines: VecDeque<Event>,
    /// By the id of an entity that is there.
    reasons: BTreeMap<String, Reasons>,
}

#[derive(Default)]
struct Reasons {
    /// The event with which its activity began.
    outset: Option<Event>,
    /// The last since then that gave another reason for it.
    latest: Option<Event>,
}

impl Reasons {
    fn events(&self) -> impl Iterator<Item = &Event> {
        self.outset.iter().chain(&self.latest)
    }
}

impl History {
    pub fn add(&mut self, host: &Host, events: &[Event]) {
        for event in events {
            match event.name() {
                "log" => self.lines.push_back(event.clone()),
                "guest" => {
                    self.lines.push_back(event.clone());
                    if matches!(text_field(event.fields(), "state"), "unloaded" | "quarantined") {
                        self.reasons.retain(|_, reasons| reasons.events().all(|kept| kept.guest() != event.guest()));
                    }
                }
                "remove" => drop(self.reasons.remove(text_field(event.fields(), "id"))),
                _ if event.guest().is_some() => self.note_reason(host, event),
                _ => {}
            }
        }
        self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES));
    }

    fn note_reason(&mut self, host: &Host, event: &Event) {
        let id = text_field(event.fields(), "id");
        let has = |key: &str| event.fields().get(key).is_some_and(|value| value.is_string());
        let is_new_reason = has("why") && text_field(event.fields(), "story").is_empty();
        if !has("story") || !(has("activity") || is_new_reason) || host.handle(id).is_none() {
            return;
        }
        let is_small = serde_json::to_vec(event).is_ok_and(|text| text.len() <= MAX_REASON_BYTES);
        let kept = is_small.then(|| event.clone());
        let reasons = self.reasons.entry(id.into()).or_default();
        if has("activity") {
            *reasons = Reasons { outset: kept, latest: None };
        } else {
            reasons.latest = kept;
        }
    }

    pub fn events(&self) -> impl Iterator<Item = &Event> {
        self.lines.iter().chain(self.reasons.values().flat_map(Reasons::events))
    }
}
