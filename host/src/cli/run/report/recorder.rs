//! Records a run as the feed's frames, compressed as they come.

use std::io;

use petwright::internal::search::{ReportKind, kind_of};
use petwright::internal::{Subject, subject_of};
use petwright::scenario::{Observer, StepReport};
use petwright::{Event, Host};
use serde::Serialize;
use serde_json::json;

use super::budget::{ReplayBudget, ReplayCost};
use super::followed_entities::FollowedEntities;
use super::gzip_lines::GzipLines;
use super::pending_events::{LostEvents, PendingEvents};
use crate::feed::{Feed, Frame, MAX_FILLS, is_covered_by_states, text_field};
use crate::narrate::{Tone, narrate_with_ids_marked};

/// This many failures and faults get a frame of their own, even in a sampled run.
const MAX_TROUBLE_FRAMES: usize = 10;
/// The same for expectations that held.
const MAX_HELD_FRAMES: usize = 20;
/// The most expectations that are marked, of those that held and of those that didn't.
const MAX_MARKS: usize = 1000;
/// The most characters kept of what a step wanted or found.
const MAX_WORDING: usize = 1000;

pub struct ReplayRecorder {
    budget: ReplayBudget,
    feed: Feed,
    /// Chosen at the first look.
    followed: Option<FollowedEntities>,
    /// The clock at the first look.
    first_tick: u64,
    /// The events since the last look. Choosing which to keep needs the host, so it waits for the next.
    new_events: Vec<Event>,
    pending: PendingEvents,
    /// The expectations that were settled since the last frame.
    marks: Vec<Mark>,
    /// Those that were settled since the last look.
    new_marks: Vec<Mark>,
    marked_as_held: usize,
    marked_as_failed: usize,
    /// Whether a step has failed, or a guest has faulted, since the last look.
    has_new_trouble: bool,
    trouble_frames: usize,
    /// The clock at the last frame.
    last_tick: u64,
    /// Whether a look has gone by since then without a frame.
    is_behind: bool,
    sampling: Sampling,
    lines: GzipLines,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Mark {
    step: usize,
    tick: u64,
    wanted: String,
    found: Option<String>,
    subject: Subject,
    is_always: bool,
    /// Whether its frame shows the world as the step found it, with its subject.
    is_exact: bool,
}

pub struct Replay {
    /// Gzipped JSON Lines. Each is a frame of the feed, with the `marks` that were settled by then.
    pub frames: Vec<u8>,
    pub sampling: Sampling,
}

/// What a replay lacks. With nothing lacking, all are zero or false.
#[derive(Default, Serialize)]
pub struct Sampling {
    /// The most ticks from one frame to the next, where any were passed over.
    gap: u64,
    entities: usize,
    marks: usize,
    terrain: bool,
    #[serde(flatten)]
    lost: LostEvents,
}

impl Observer for ReplayRecorder {
    fn event(&mut self, event: &Event) {
        if event.name() == "guest" && text_field(event.fields(), "state") == "faulted" {
            self.has_new_trouble = true;
        }
        if !is_covered_by_states(event) {
            self.new_events.push(event.clone());
        }
    }

    fn step(&mut self, report: &StepReport) {
        let has_failed = report.found.is_some();
        let marked = if has_failed { &mut self.marked_as_failed } else { &mut self.marked_as_held };
        if *marked == MAX_MARKS {
            self.sampling.marks += 1;
            return;
        }
        *marked += 1;
        self.has_new_trouble |= has_failed;
        self.new_marks.push(Mark {
            step: report.step,
            tick: report.tick,
            wanted: shorten(&report.wanted),
            found: report.found.as_deref().map(shorten),
            subject: subject_of(report).clone(),
            is_always: matches!(kind_of(report), ReportKind::Always { .. }),
            is_exact: false,
        });
    }

    fn look(&mut self, host: &Host) {
        self.record(host, false);
    }

    fn last_look(&mut self, host: &Host) {
        self.record(host, true);
    }
}

impl ReplayRecorder {
    pub fn new(budget: ReplayBudget) -> Self {
        Self {
            budget,
            feed: Feed::for_everyone(),
            followed: None,
            first_tick: 0,
            new_events: Vec::new(),
            pending: PendingEvents::default(),
            marks: Vec::new(),
            new_marks: Vec::new(),
            marked_as_held: 0,
            marked_as_failed: 0,
            has_new_trouble: false,
            trouble_frames: 0,
            last_tick: 0,
            is_behind: false,
            sampling: Sampling::default(),
            lines: GzipLines::new(),
        }
    }

    pub fn finish(mut self) -> io::Result<Replay> {
        // Stopping removes the pets, and a replay should end with them there. So only guests' states and logs are kept.
        for event in self.new_events.drain(..) {
            if matches!(event.name(), "guest" | "log") {
                self.pending.push(event, false);
            }
        }
        let events = self.pending.take();
        self.write(Frame { tick: self.last_tick, events: events.iter().map(Event::to_json).collect() }, &events);
        let entities = self.followed.map_or(0, |followed| followed.left_out);
        let sampling = Sampling { entities, lost: self.pending.lost, ..self.sampling };
        Ok(Replay { frames: self.lines.finish()?, sampling })
    }

    fn record(&mut self, host: &Host, is_last: bool) {
        let is_first = self.followed.is_none();
        if is_first {
            self.first_tick = host.now();
        }
        let is_highlight = self.take_highlight();
        let gets_frame = is_last || is_highlight || self.budget.has_room(host.now() - self.first_tick);
        let followed = self.followed.get_or_insert_with(|| FollowedEntities::of(host));
        for event in self.new_events.drain(..) {
            // The first frame has the terrain whole, and the followed entities were chosen from everyone there.
            let is_kept = match event.name() {
                "block" => !is_first,
                "spawn" if is_first => followed.left_out == 0,
                _ => followed.note(host, &event),
            };
            if is_kept {
                self.pending.push(event, self.is_behind);
            }
        }

        for mark in self.new_marks.drain(..) {
            let subject = mark.subject.entity.as_deref().filter(|id| host.state(id).is_some());
            if let Some(id) = subject
                && is_highlight
            {
                followed.follow(id);
            }
            let is_exact = gets_frame && subject.is_none_or(|id| followed.includes(id));
            self.marks.push(Mark { is_exact, ..mark });
        }
        if !gets_frame {
            self.is_behind = true;
            return;
        }

        let events = self.pending.take();
        let frame = self.feed.frame_of(host, &events, followed.states(host));
        if self.is_behind && frame.tick > self.last_tick + 1 {
            self.sampling.gap = self.sampling.gap.max(frame.tick - self.last_tick);
        }
        if is_first {
            self.sampling.terrain = frame.events.iter().filter(|event| event["event"] == "block").count() == MAX_FILLS;
        }
        self.is_behind = false;
        self.last_tick = frame.tick;
        self.budget.spend(ReplayCost { looks: self.feed.watched_count(), ..ReplayCost::default() });
        self.write(frame, &events);
    }

    /// Whether what has happened since the last look is among the first few that get a frame whatever it costs.
    fn take_highlight(&mut self) -> bool {
        if std::mem::take(&mut self.has_new_trouble) {
            self.trouble_frames += 1;
            return self.trouble_frames <= MAX_TROUBLE_FRAMES;
        }
        !self.new_marks.is_empty() && self.marked_as_held <= MAX_HELD_FRAMES
    }

    /// `events` are those of the trace that are in the frame. The page lists them in the terminal's words.
    fn write(&mut self, mut frame: Frame, events: &[Event]) {
        if frame.events.is_empty() && self.marks.is_empty() {
            return;
        }
        let from_trace = frame.events.iter_mut().filter(|sent| sent.get("tick").is_some());
        for (sent, event) in from_trace.zip(events) {
            if let Some((tone, words)) = narrate_with_ids_marked(event) {
                let key = if tone == Tone::Trouble { "$trouble" } else { "$story" };
                sent[key] = words.into();
            }
        }
        let mut line = json!({"tick": frame.tick, "events": frame.events});
        if !self.marks.is_empty() {
            line["marks"] = json!(std::mem::take(&mut self.marks));
        }
        let cost = self.lines.write(&line, self.sampling.gap > 0);
        self.budget.spend(cost);
    }
}

fn shorten(wording: &str) -> String {
    wording.chars().take(MAX_WORDING).collect()
}
