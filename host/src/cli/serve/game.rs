//! The thread that owns the world. It waits for nothing but its own clock, which a mirror leaves to its game.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use axum::body::Bytes;
use petwright::scenario::Live;
use petwright::{Event, InputError, Plugin, TICKS_PER_SECOND};
use serde_json::Value;
use tokio::sync::oneshot;

use super::bridge::{Bridge, Exchange, Refusal};
use super::console::Console;
use super::player::{self, Player};
use super::protocol::{Control, Report, Request, Status};
use super::saves::{Asker, Saves};
use super::seats::Seats;
use super::socket::Line;

const BEAT: Duration = Duration::from_millis(1000 / TICKS_PER_SECOND);
/// Requests get this long after each tick, however late that ran.
const LEAST_LULL: Duration = Duration::from_millis(5);
/// How many earlier logs and faults a new tab is shown.
const HISTORY: usize = 50;

pub enum Input {
    Enter { line: Line, seat: Option<String> },
    Request { tab: u64, id: Value, request: Request },
    Exchange { exchange: Box<Exchange>, caller: oneshot::Sender<Result<Bytes, Refusal>> },
    Built { file: PathBuf, build: Result<Plugin, InputError> },
}

pub struct Game {
    live: Live,
    seats: Seats,
    bridge: Bridge,
    saves: Saves,
    console: Console,
    status: Status,
    /// The status as the tabs last heard it.
    announced: Status,
    history: VecDeque<Event>,
}

impl Game {
    pub fn new(live: Live, seats: Seats, saves: Saves, console: Console) -> Self {
        let (bridge, status, announced, history) = Default::default();
        let mut game = Self { live, seats, bridge, saves, console, status, announced, history };
        game.list_wares();
        game
    }

    /// Runs until `stop` is set, then stops the host and saves. Returns what was lost.
    pub fn run(mut self, inputs: Receiver<Input>, stop: &AtomicBool) -> Vec<anyhow::Error> {
        let mut due = Instant::now();
        while !stop.load(Ordering::Relaxed) {
            self.beat();
            due = (due + BEAT).max(Instant::now() + LEAST_LULL);
            while let Some(Ok(input)) = due.checked_duration_since(Instant::now()).map(|left| inputs.recv_timeout(left))
            {
                self.take(input);
            }
        }
        drop(inputs);
        self.seats.close();
        let (stopped, recording) = self.live.stop();
        let mut losses = self.saves.finish(&recording, &stopped);
        match stopped.unsaved {
            0 => {}
            1 => losses.push(anyhow!("1 write never reached the store, and is lost")),
            writes => losses.push(anyhow!("{writes} writes never reached the store, and are lost")),
        }
        losses.extend(self.console.finish(stopped.events).err());
        losses
    }

    fn beat(&mut self) {
        self.seats.clear_away(&mut self.live);
        self.live.sync();
        if !self.status.paused && self.live.host().mirror().is_none() {
            self.live.tick();
        }
        self.tend_saves();
        self.publish();
    }

    fn take(&mut self, input: Input) {
        match input {
            Input::Enter { line, seat } => self.seats.enter(&mut self.live, line, seat.as_deref()),
            Input::Request { tab, id, request } => {
                let asker = (tab, id);
                self.grant(&asker, request).transpose().into_iter().for_each(|outcome| self.reply(&asker, outcome));
            }
            Input::Exchange { exchange, caller } => {
                // A game that has stopped waiting will ask again, and be given this reply.
                let _ = caller.send(self.bridge.exchange(&mut self.live, &mut self.console, *exchange));
            }
            Input::Built { file, build } => {
                let build = build.map_err(|error| error.message);
                let failure =
                    build.and_then(|plugin| self.live.reload(plugin).map_err(|error| error.to_string())).err();
                self.note(
                    &file.to_string_lossy(),
                    failure.map(|error| format!("{error}; its last good build runs on")),
                );
                self.list_wares();
            }
        }
    }

    /// Returns the answer, unless that comes later or nobody is left to hear it.
    fn grant(&mut self, asker: &Asker, request: Request) -> Result<Option<Value>> {
        let Some(id) = self.seats.tabs().find(|tab| tab.line.id == asker.0).map(|tab| tab.player.clone()) else {
            return Ok(None);
        };
        match request {
            Request::Deed(deed) => {
                return Player { live: &mut self.live, id: &id, start: &self.seats.start }.act(deed).map(Some);
            }
            Request::Control(Control::Record {}) => return self.saves.record(&self.live, asker.clone()).map(|()| None),
            Request::Control(Control::Pause {}) => self.status.paused = true,
            Request::Control(Control::Resume {}) => self.status.paused = false,
            Request::Control(Control::Step {}) => {
                self.status.paused = true;
                self.live.tick();
            }
        }
        Ok(Some(self.live.host().now().into()))
    }

    fn reply(&mut self, (tab, id): &Asker, outcome: Result<Value>) {
        if let Some(tab) = self.seats.tabs().find(|seated| seated.line.id == *tab) {
            tab.line.send(&Report::reply(id.clone(), outcome.map_err(|error| format!("{error:#}"))));
        }
    }

    fn tend_saves(&mut self) {
        match self.saves.poll(&self.live) {
            Some((Some(asker), outcome)) => self.reply(&asker, outcome),
            Some((None, outcome)) => self.note("saving", outcome.err().map(|error| format!("{error:#}"))),
            None => {}
        }
        let recording = self.live.recording();
        if recording.is_full() && self.saves.is_recording() {
            self.note("recording", Some(format!("it is full, and ends at tick {}", recording.ticks())));
        }
    }

    /// Sets or clears what is wrong with something.
    fn note(&mut self, subject: &str, trouble: Option<String>) {
        let Some(trouble) = trouble else { return drop(self.status.troubles.remove(subject)) };
        if self.status.troubles.insert(subject.into(), trouble.clone()).as_ref() != Some(&trouble) {
            self.console.warn(format!("{subject}: {trouble}"));
        }
    }

    fn list_wares(&mut self) {
        self.status.guests = self.live.guests().iter().map(|guest| guest.name().into()).collect();
        self.status.items = player::items(&self.live);
        self.status.blocks = self.live.host().blocks().map(String::from).collect();
    }

    fn publish(&mut self) {
        let events = self.live.take_events();
        let (host, is_status_new) = (self.live.host(), self.status != self.announced);
        for tab in self.seats.tabs() {
            if is_status_new || tab.shown.is_none() {
                tab.line.send(&Report::Status(&self.status));
            }
            let frame = match tab.shown {
                None => tab.feed.frame(host, &self.history.iter().chain(&events).cloned().collect::<Vec<_>>()),
                Some(_) => tab.feed.frame(host, &events),
            };
            if tab.shown.replace(frame.tick) != Some(frame.tick) || !frame.events.is_empty() {
                tab.line.send(&Report::Frame(frame));
            }
        }
        if is_status_new {
            self.announced = self.status.clone();
        }
        self.history.extend(events.iter().filter(|event| matches!(event.name(), "log" | "guest")).cloned());
        self.history.drain(..self.history.len().saturating_sub(HISTORY));
        self.bridge.hold(&events);
        self.console.show(events);
    }
}
