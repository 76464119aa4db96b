//! The `expect-event` step: counting events as they pass, so that none has to be kept.

use super::expect::{describe_keys, describe_pattern, without_noise};
use super::format::ExpectEvent;
use crate::error::{At, Result};
use crate::json::{self, Json};
use crate::pattern::Pattern;
use crate::{Event, name};

pub(super) struct Watch {
    event: String,
    has: Pattern,
    count: Pattern,
    matched: u64,
    /// The last event of the right name, whether it matched or not.
    last: Option<Json>,
    /// The faults that it has matched, by their numbers in the run.
    pub(super) faults: Vec<usize>,
}

impl Watch {
    pub(super) fn new(source: &ExpectEvent) -> Result<Self> {
        let count = Pattern::new(source.count.as_ref().unwrap_or(&serde_json::json!({"min": 1})));
        count.check_numeric().at("count")?;
        let has = Pattern::new(&source.has.clone().into());
        Ok(Self {
            event: name::fold(&source.event).into_owned(),
            has,
            count,
            matched: 0,
            last: None,
            faults: Vec::new(),
        })
    }

    /// Returns whether the event counts.
    pub(super) fn see(&mut self, event: &Event) -> bool {
        if name::fold(event.name()) != self.event {
            return false;
        }
        let line = event.to_json();
        let is_match = self.has.matches(&line);
        self.matched += u64::from(is_match);
        if is_match || self.matched == 0 {
            self.last = Some(line);
        }
        is_match
    }

    pub(super) fn holds(&self) -> bool {
        self.count.matches_number(self.matched as f64)
    }

    pub(super) fn found(&self) -> String {
        match (self.last.as_ref().map(|last| json::quote(&without_noise(last))), self.matched) {
            (None, _) => "none".into(),
            (Some(last), 0) => format!("none; the last of that name was {last}"),
            (Some(last), count) => format!("{count}, the last being {last}"),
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
        match self.has.is_empty() {
            true => format!("{count} `{}` event", self.event),
            false => format!("{count} `{}` event with {}", self.event, describe_keys(&self.has)),
        }
    }
}
