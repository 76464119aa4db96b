//! What a search that found nothing has seen, so that its author can judge how much that means.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use petwright::internal::plain;
use petwright::{Event, TICKS_PER_SECOND};

use crate::feed::text_field;
use crate::terminal::{WARNING, count};

/// A guest could make up any number of names.
const MAX_NAMES: usize = 200;

#[derive(Default)]
pub struct Coverage {
    pub runs: usize,
    /// Those that a flood of events, or a slow guest, ended early.
    pub cut_short: usize,
    pub steps: usize,
    pub ticks: u64,
    pub kinds: Names,
    activities: Names,
    events: Names,
    commands: Names,
    refused: Names,
    /// Whether each entry of `always` was ever put to the test, by its wording.
    pub always: BTreeMap<String, bool>,
}

/// The first in order, so that the order in which they came makes no difference.
#[derive(Default)]
pub struct Names(BTreeSet<String>);

impl Names {
    pub fn add(&mut self, name: &str) {
        if !self.0.contains(name) {
            self.0.insert(name.into());
        }
        if self.0.len() > MAX_NAMES {
            self.0.pop_last();
        }
    }

    fn merge(&mut self, other: &Self) {
        for name in &other.0 {
            self.add(name);
        }
    }
}

impl Coverage {
    pub fn note(&mut self, event: &Event) {
        let Some(guest) = event.guest() else { return };
        let field = |key| text_field(event.fields(), key);
        match event.name() {
            "call" => {
                let names = if event.fields().contains_key("error") { &mut self.refused } else { &mut self.commands };
                names.add(&format!("{guest} {}", field("command")));
            }
            "guest" | "log" | "saved" => {}
            _ if !field("activity").is_empty() => self.activities.add(field("activity")),
            name => self.events.add(name),
        }
    }

    pub fn merge(&mut self, other: Self) {
        self.runs += other.runs;
        self.cut_short += other.cut_short;
        self.steps += other.steps;
        self.ticks += other.ticks;
        self.kinds.merge(&other.kinds);
        self.activities.merge(&other.activities);
        self.events.merge(&other.events);
        self.commands.merge(&other.commands);
        self.refused.merge(&other.refused);
        for (wanted, has_held) in other.always {
            *self.always.entry(wanted).or_default() |= has_held;
        }
    }
}

impl fmt::Display for Coverage {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let minutes = (self.ticks / (60 * TICKS_PER_SECOND)) as usize;
        let (runs, steps) = (count(self.runs, "run"), count(self.steps, "random step"));
        write!(f, "{runs}, with {steps} and {} of game time", count(minutes, "minute"))?;
        let only_refused = Names(&self.refused.0 - &self.commands.0);
        let lists = [
            ("steps", &self.kinds),
            ("activities", &self.activities),
            ("guests' events", &self.events),
            ("commands", &self.commands),
            ("always refused", &only_refused),
        ];
        for (label, Names(names)) in lists.into_iter().filter(|(_, names)| !names.0.is_empty()) {
            write!(f, "\n  {label}: {}", plain(Vec::from_iter(names.iter().map(String::as_str)).join(", ")))?;
        }
        if self.always.is_empty() {
            write!(f, "\n  {WARNING}with no `always`, only faults and errors were looked for{WARNING:#}")?;
        }
        for (wanted, _) in self.always.iter().filter(|(_, has_held)| !**has_held) {
            write!(f, "\n  {WARNING}never put to the test: {}{WARNING:#}", plain(wanted))?;
        }
        if self.cut_short > 0 {
            let runs = count(self.cut_short, "run");
            write!(f, "\n  {WARNING}{runs} ended early, for a flood of events or a slow guest{WARNING:#}")?;
        }
        Ok(())
    }
}
