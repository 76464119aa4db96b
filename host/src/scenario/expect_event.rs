//! The `expect-event` step: counting events as they pass, so that none has to be kept.

use super::expect::{describe_keys, describe_pattern, with_rounded_numbers};
use super::format::ExpectEvent;
use crate::Event;
use crate::error::{At, Result};
use crate::json::{self, Json};
use crate::model::name;
use crate::model::pattern::Pattern;

pub(super) struct EventCounter {
    event: String,
    has: Pattern,
    count: Pattern,
    matched: u64,
    /// The last event that matched or, until one does, the last of the right name.
    last: Option<Json>,
    /// The faults that it has matched, as indexes into the run's faults.
    pub(super) matched_faults: Vec<usize>,
}

impl EventCounter {
    pub(super) fn new(step: &ExpectEvent) -> Result<Self> {
        let count = Pattern::new(step.count.as_ref().unwrap_or(&serde_json::json!({"min": 1})));
        count.check_numeric().at("count")?;
        let has = Pattern::new(&step.has.clone().into());
        Ok(Self {
            event: name::fold(&step.event).into_owned(),
            has,
            count,
            matched: 0,
            last: None,
            matched_faults: Vec::new(),
        })
    }

    /// Returns whether the event counts.
    pub(super) fn count_if_matching(&mut self, event: &Event) -> bool {
        if name::fold(event.name()) != self.event {
            return false;
        }
        let line = event.to_json();
        let is_match = self.has.matches(&line);
        if is_match {
            self.matched += 1;
        }
        if is_match || self.matched == 0 {
            self.last = Some(line);
        }
        is_match
    }

    pub(super) fn holds(&self) -> bool {
        self.count.matches_number(self.matched as f64)
    }

    pub(super) fn last_match(&self) -> Option<&Json> {
        self.last.as_ref().filter(|_| self.matched > 0)
    }

    pub(super) fn found(&self) -> String {
        let Some(last) = &self.last else { return "none".into() };
        let last = json::quote(&with_rounded_numbers(last));
        match self.matched {
            0 => format!("none; the last of that name was {last}"),
            count => format!("{count}, the last being {last}"),
        }
    }
}

impl ExpectEvent {
    pub(super) fn describe(&self) -> String {
        let count = match &self.count {
            None => "some".into(),
            Some(count) if *count == 0 => "no".into(),
            Some(count) => describe_pattern(count),
        };
        if self.has.is_empty() {
            format!("{count} `{}` event", self.event)
        } else {
            format!("{count} `{}` event with {}", self.event, describe_keys(&self.has))
        }
    }
}
