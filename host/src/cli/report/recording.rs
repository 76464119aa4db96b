//! Records a run as the feed's frames, compressed as they come.

use std::io;

use petwright::scenario::{Observer, StepReport};
use petwright::{Event, Host};
use serde::Serialize;
use serde_json::{Value, json};

use super::allowance::{Allowance, Cost};
use super::backlog::{Backlog, Lost};
use super::cast::Cast;
use super::tape::Tape;
use crate::feed::{Feed, Frame, MAX_FILLS, restates, text};
use crate::narrate::{Tone, narrate};

/// This many failures and faults get a frame of their own, even in a sampled run.
const EXACT_MOMENTS: usize = 10;
/// The most expectations that are marked, of those that held and of those that didn't.
const MAX_MARKS: usize = 1000;
/// The most characters kept of what a step wanted or found.
const MAX_WORDING: usize = 1000;

pub struct Recording {
    allowance: Allowance,
    feed: Feed,
    /// Chosen at the first look, along with the clock then.
    cast: Option<(Cast, u64)>,
    /// The events since the last look. Which to keep takes a look at the host.
    fresh: Vec<Event>,
    backlog: Backlog,
    /// The expectations that were settled since the last frame.
    marks: Vec<Value>,
    /// How many have been marked, of those that held and those that failed.
    marked: [usize; 2],
    /// Set by a failure or a fault, to the entity that it may be about.
    urgent: Option<String>,
    exact_moments: usize,
    /// The clock at the last frame, and whether a look has gone by since.
    last_tick: u64,
    is_behind: bool,
    sampling: Sampling,
    tape: Tape,
}

pub struct Recorded {
    /// Gzipped JSON Lines. Each is a frame of the feed, with the `marks` that were settled by then.
    pub frames: Vec<u8>,
    pub sampling: Sampling,
}

/// What a recording lacks. With nothing lacking, all are zero or false.
#[derive(Default, Serialize)]
pub struct Sampling {
    /// The most ticks from one frame to the next, where any were passed over.
    gap: u64,
    entities: usize,
    marks: usize,
    terrain: bool,
    #[serde(flatten)]
    lost: Lost,
}

impl Observer for Recording {
    fn event(&mut self, event: &Event) {
        if event.name() == "guest" && text(event.fields(), "state") == "faulted" {
            self.urgent.get_or_insert_default();
        }
        self.fresh.extend((!restates(event)).then(|| event.clone()));
    }

    fn step(&mut self, report: &StepReport) {
        let marked = &mut self.marked[usize::from(report.found.is_some())];
        if *marked == MAX_MARKS {
            self.sampling.marks += 1;
            return;
        }
        *marked += 1;
        let [wanted, found] = [Some(&report.wanted), report.found.as_ref()]
            .map(|wording| wording.map(|wording| wording.chars().take(MAX_WORDING).collect::<String>()));
        self.marks.push(json!({"step": report.step, "tick": report.tick, "wanted": wanted, "found": found}));
        if found.is_some() {
            // An expectation's wording starts with the entity that it is about, if there is one.
            self.urgent = report.wanted.split(' ').next().map(String::from);
        }
    }

    fn look(&mut self, host: &Host) {
        self.record(host, false);
    }

    fn last_look(&mut self, host: &Host) {
        self.record(host, true);
    }
}

impl Recording {
    pub fn new(allowance: Allowance) -> Self {
        Self {
            allowance,
            feed: Feed::for_everyone(),
            cast: None,
            fresh: Vec::new(),
            backlog: Backlog::default(),
            marks: Vec::new(),
            marked: [0; 2],
            urgent: None,
            exact_moments: 0,
            last_tick: 0,
            is_behind: false,
            sampling: Sampling::default(),
            tape: Tape::new(),
        }
    }

    pub fn finish(mut self) -> io::Result<Recorded> {
        // Stopping removes the pets, which is no picture to end on. Only what the guests had to say is kept.
        for event in self.fresh.drain(..).filter(|event| matches!(event.name(), "guest" | "log")) {
            self.backlog.push(event, false);
        }
        let events = self.backlog.take();
        self.write(Frame { tick: self.last_tick, events: events.iter().map(Event::to_json).collect() }, &events);
        let entities = self.cast.map_or(0, |(cast, _)| cast.left_out);
        let sampling = Sampling { entities, lost: self.backlog.lost, ..self.sampling };
        Ok(Recorded { frames: self.tape.finish()?, sampling })
    }

    fn record(&mut self, host: &Host, is_last: bool) {
        let is_first = self.cast.is_none();
        let (cast, start) = self.cast.get_or_insert_with(|| (Cast::of(host), host.now()));
        for event in self.fresh.drain(..) {
            // The first frame has the terrain whole, and the cast was chosen from everyone there.
            let is_kept = match event.name() {
                "block" => !is_first,
                "spawn" if is_first => cast.left_out == 0,
                _ => cast.note(host, &event),
            };
            if is_kept {
                self.backlog.push(event, self.is_behind);
            }
        }

        let urgent = self.urgent.take().filter(|_| self.exact_moments < EXACT_MOMENTS);
        if let Some(subject) = &urgent {
            self.exact_moments += 1;
            host.state(subject).into_iter().for_each(|_| cast.follow(subject));
        }
        if !(is_last || urgent.is_some() || self.allowance.has_room(host.now() - *start)) {
            self.is_behind = true;
            return;
        }

        let events = self.backlog.take();
        let frame = self.feed.frame_of(host, &events, cast.states(host));
        if std::mem::take(&mut self.is_behind) && frame.tick > self.last_tick + 1 {
            self.sampling.gap = self.sampling.gap.max(frame.tick - self.last_tick);
        }
        self.sampling.terrain |= is_first && frame.events.iter().filter(|e| e["event"] == "block").count() == MAX_FILLS;
        self.last_tick = frame.tick;
        self.allowance.spend(Cost { looks: self.feed.breadth(), ..Cost::default() });
        self.write(frame, &events);
    }

    /// `events` are those of the trace that are in the frame. The page lists them in the terminal's words.
    fn write(&mut self, mut frame: Frame, events: &[Event]) {
        if frame.events.is_empty() && self.marks.is_empty() {
            return;
        }
        for (sent, event) in frame.events.iter_mut().filter(|sent| sent.get("tick").is_some()).zip(events) {
            if let Some((tone, words)) = narrate(event) {
                sent[if tone == Tone::Trouble { "$trouble" } else { "$story" }] = words.into();
            }
        }
        let mut line = json!({"tick": frame.tick, "events": frame.events});
        if !self.marks.is_empty() {
            line["marks"] = std::mem::take(&mut self.marks).into();
        }
        self.allowance.spend(self.tape.write(&line, self.sampling.gap > 0));
    }
}
