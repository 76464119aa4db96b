//! The thread that owns the world. It waits for nothing but its own clock, which a mirror leaves to its game.

use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use axum::body::Bytes;
use petwright::internal::mods::{self, ModFolder};
use petwright::scenario::Live;
use petwright::{Event, InputError, Plugin};
use serde_json::Value;
use tokio::sync::oneshot;

use super::bridge::{Bridge, Exchange, ExchangeError};
use super::console::Console;
use super::history::History;
use super::pace::{Pace, TICK_INTERVAL};
use super::player::{TabPlayer, holdable_items};
use super::protocol::{PlayerAction, ReplyAddress, ServerControl, ServerMessage, ServerStatus, TabRequest};
use super::saves::{FinishedSave, Saves};
use super::seats::Seats;
use super::socket::TabConnection;
use crate::profile::ProfileTable;

/// Inputs get this long after each tick, however late that ran.
const MIN_TIME_FOR_INPUTS: Duration = Duration::from_millis(5);

/// What the other threads send to the world's.
pub enum WorldInput {
    Enter { connection: TabConnection, seat: Option<String> },
    TabRequest { reply_to: ReplyAddress, request: TabRequest },
    Exchange { exchange: Box<Exchange>, reply_to: oneshot::Sender<Result<Bytes, ExchangeError>> },
    Built { file: PathBuf, build: Result<Plugin, InputError> },
    Mods(ModFolder),
}

pub struct WorldThread {
    live: Live,
    seats: Seats,
    bridge: Bridge,
    saves: Saves,
    console: Console,
    pace: Pace,
    status: ServerStatus,
    /// The status as the tabs last heard it.
    announced_status: ServerStatus,
    history: History,
    /// The replies to clicks. Each follows the next frame, so that a tab has seen what came of its click.
    held_replies: Vec<(ReplyAddress, Result<Value>)>,
}

impl WorldThread {
    pub fn new(live: Live, seats: Seats, saves: Saves, console: Console) -> Self {
        let mut thread = Self {
            live,
            seats,
            bridge: Bridge::default(),
            saves,
            console,
            pace: Pace::new(Instant::now()),
            status: ServerStatus::default(),
            announced_status: ServerStatus::default(),
            history: History::default(),
            held_replies: Vec::new(),
        };
        // The terminal was told of these as the mods started.
        thread.status.troubles = mods::warnings(&thread.live);
        thread.list_guests_items_and_blocks();
        thread
    }

    /// Runs until `stop` is set, then stops the host and saves. Returns what was lost.
    pub fn run(mut self, inputs: Receiver<WorldInput>, stop: &AtomicBool) -> Vec<anyhow::Error> {
        let mut next_tick_at = Instant::now();
        while !stop.load(Ordering::Relaxed) {
            self.timed(Self::advance);
            self.review_pace();
            next_tick_at = (next_tick_at + TICK_INTERVAL).max(Instant::now() + MIN_TIME_FOR_INPUTS);
            while let Some(time_left) = next_tick_at.checked_duration_since(Instant::now())
                && let Ok(input) = inputs.recv_timeout(time_left)
            {
                match input {
                    // Loading a build is no part of a tick.
                    WorldInput::Built { .. } | WorldInput::Mods(_) => self.handle_input(input),
                    _ => self.timed(|thread| thread.handle_input(input)),
                }
            }
        }
        // From here on, a sender is told that the server is stopping.
        drop(inputs);
        self.stop()
    }

    fn timed(&mut self, work: impl FnOnce(&mut Self)) {
        let began = Instant::now();
        let tick_before = self.live.host().now();
        work(self);
        self.pace.add_work(self.live.host().now().saturating_sub(tick_before), began.elapsed());
    }

    /// About once a second, shows the tabs what each guest costs, and warns the operator if ticks overrun.
    fn review_pace(&mut self) {
        let now = Instant::now();
        if !self.pace.is_spell_over(now) {
            return;
        }
        let profiles = self.live.take_profiles();
        if let Some(warning) = self.pace.end_spell(now, &profiles) {
            self.console.warn(warning);
        }
        let table = ProfileTable::new(&profiles);
        for tab in self.seats.tabs() {
            tab.connection.send(&ServerMessage::Profile(&table));
        }
    }

    fn stop(self) -> Vec<anyhow::Error> {
        self.seats.close();
        let (stopped, recording) = self.live.stop();
        let mut losses = self.saves.finish(&recording, &stopped);
        match stopped.unsaved {
            0 => {}
            1 => losses.push(anyhow!("1 write never reached the store, and is lost")),
            writes => losses.push(anyhow!("{writes} writes never reached the store, and are lost")),
        }
        if let Err(loss) = self.console.finish(stopped.events) {
            losses.push(loss);
        }
        losses
    }

    /// What is done twenty times a second, whether or not the world ticks.
    fn advance(&mut self) {
        self.seats.remove_closed_tabs(&mut self.live);
        self.live.sync();
        if !self.status.paused && self.live.host().mirror().is_none() {
            self.live.tick();
        }
        self.poll_saves();
        self.publish();
    }

    fn handle_input(&mut self, input: WorldInput) {
        match input {
            WorldInput::Enter { connection, seat } => self.seats.enter(&mut self.live, connection, seat.as_deref()),
            WorldInput::TabRequest { reply_to, request } => self.handle_tab_request(reply_to, request),
            WorldInput::Exchange { exchange, reply_to } => {
                // A game that has stopped waiting will ask again, and be given this reply.
                let _ = reply_to.send(self.bridge.exchange(&mut self.live, &mut self.console, *exchange));
            }
            WorldInput::Built { file, build } => self.reload(&file.to_string_lossy(), build),
            WorldInput::Mods(folder) => self.update_mods(folder),
        }
    }

    /// Does nothing for a tab that has gone.
    fn handle_tab_request(&mut self, reply_to: ReplyAddress, request: TabRequest) {
        let Some(tab) = self.seats.find_tab(reply_to.tab) else { return };
        match request {
            TabRequest::Action(action) => {
                let id = tab.player.clone();
                let is_click = matches!(action, PlayerAction::Use { .. });
                let result = TabPlayer { live: &mut self.live, id: &id, start: &self.seats.start }.act(action);
                if is_click {
                    self.held_replies.push((reply_to, result));
                } else {
                    self.reply(reply_to, result);
                }
            }
            TabRequest::Control(control) => self.handle_control(reply_to, control),
        }
    }

    fn handle_control(&mut self, reply_to: ReplyAddress, control: ServerControl) {
        match control {
            ServerControl::Pause {} => self.status.paused = true,
            ServerControl::Resume {} => self.status.paused = false,
            ServerControl::Step {} => {
                self.status.paused = true;
                self.live.tick();
            }
            ServerControl::Record {} => {
                // A save that starts is answered when it ends.
                if let Err(error) = self.saves.record(&self.live, reply_to.clone()) {
                    self.reply(reply_to, Err(error));
                }
                return;
            }
        }
        self.reply(reply_to, Ok(self.live.host().now().into()));
    }

    fn reply(&mut self, address: ReplyAddress, result: Result<Value>) {
        if let Some(tab) = self.seats.find_tab(address.tab) {
            let result = result.map_err(|error| format!("{error:#}"));
            tab.connection.send(&ServerMessage::reply(address.request_id, result));
        }
    }

    fn reload(&mut self, file: &str, build: Result<Plugin, InputError>) {
        let reloaded = match build {
            Ok(plugin) => self.live.reload(plugin).map_err(|error| error.to_string()),
            Err(error) => Err(error.message),
        };
        match reloaded {
            Ok(()) => self.clear_trouble(file),
            Err(error) => self.set_trouble(file, format!("{error}; its last good build runs on")),
        }
        self.list_guests_items_and_blocks();
    }

    fn update_mods(&mut self, folder: ModFolder) {
        let before = mods::warnings(&self.live);
        mods::update(&mut self.live, folder);
        let warnings = mods::warnings(&self.live);
        for file in before.keys().filter(|file| !warnings.contains_key(*file)) {
            self.clear_trouble(file);
        }
        for (file, warning) in warnings {
            self.set_trouble(&file, warning);
        }
        self.list_guests_items_and_blocks();
    }

    fn poll_saves(&mut self) {
        if let Some(FinishedSave { reply_to, result }) = self.saves.poll(&self.live) {
            match (reply_to, result) {
                (Some(address), result) => self.reply(address, result),
                (None, Ok(_)) => self.clear_trouble("saving"),
                (None, Err(error)) => self.set_trouble("saving", format!("{error:#}")),
            }
        }
        let recording = self.live.recording();
        if recording.is_full() && self.saves.is_recording() {
            self.set_trouble("recording", format!("it is full, and ends at tick {}", recording.ticks()));
        }
    }

    /// Shows in every tab what is wrong with something, and warns the operator once.
    fn set_trouble(&mut self, subject: &str, trouble: String) {
        if self.status.troubles.get(subject) != Some(&trouble) {
            self.console.warn(format!("{subject}: {trouble}"));
            self.status.troubles.insert(subject.into(), trouble);
        }
    }

    fn clear_trouble(&mut self, subject: &str) {
        self.status.troubles.remove(subject);
    }

    fn list_guests_items_and_blocks(&mut self) {
        self.status.guests = self.live.guests().iter().map(|guest| guest.name().into()).collect();
        self.status.items = holdable_items(&self.live);
        self.status.blocks = self.live.host().blocks().map(String::from).collect();
    }

    /// Gives the latest events to the tabs, the bridge and the console.
    fn publish(&mut self) {
        let events = self.live.take_events();
        self.send_frames(&events);
        for (address, result) in std::mem::take(&mut self.held_replies) {
            self.reply(address, result);
        }
        // A mirror has no tabs.
        if self.live.host().mirror().is_none() {
            self.history.add(self.live.host(), &events);
        }
        self.bridge.keep_for_next_reply(&events);
        self.console.show(events);
    }

    fn send_frames(&mut self, events: &[Event]) {
        let host = self.live.host();
        let is_status_new = self.status != self.announced_status;
        for tab in self.seats.tabs() {
            let is_new_tab = tab.last_frame_tick.is_none();
            if is_status_new || is_new_tab {
                tab.connection.send(&ServerMessage::Status(&self.status));
            }
            let frame = if is_new_tab {
                let with_history: Vec<Event> = self.history.events().chain(events).cloned().collect();
                tab.feed.frame(host, &with_history)
            } else {
                tab.feed.frame(host, events)
            };
            if tab.last_frame_tick != Some(frame.tick) || !frame.events.is_empty() {
                tab.last_frame_tick = Some(frame.tick);
                tab.connection.send(&ServerMessage::Frame(frame));
            }
        }
        if is_status_new {
            self.announced_status = self.status.clone();
        }
    }
}
