//! The terminal and the trace. Either may stall, so the tick only ever leaves things in a queue for them.

use std::io::Write;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use anyhow::{Result, ensure};
use petwright::Event;
use petwright::internal::plain;

use crate::narrate::{Tone, narrate};
use crate::trace::TraceWriter;

/// Several minutes of ticks.
const QUEUE_LENGTH: usize = 8192;

pub enum ConsoleMessage {
    Events(Vec<Event>),
    /// The guests' restart for a game that has connected, which is told in fewer words.
    SessionStart(Vec<Event>),
    Warning(String),
}

pub struct Console {
    queue: SyncSender<ConsoleMessage>,
    is_tracing: bool,
    events_lost: usize,
}

impl Console {
    pub fn new(is_tracing: bool) -> (Self, Receiver<ConsoleMessage>) {
        let (queue, messages) = sync_channel(QUEUE_LENGTH);
        (Self { queue, is_tracing, events_lost: 0 }, messages)
    }

    pub fn warn(&self, text: String) {
        let _ = self.queue.try_send(ConsoleMessage::Warning(text));
    }

    pub fn show(&mut self, events: Vec<Event>) {
        self.send(events, ConsoleMessage::Events);
    }

    pub fn show_session_start(&mut self, events: Vec<Event>) {
        self.send(events, ConsoleMessage::SessionStart);
    }

    fn send(&mut self, events: Vec<Event>, to_message: fn(Vec<Event>) -> ConsoleMessage) {
        let count = events.len();
        if count > 0 && self.queue.try_send(to_message(events)).is_err() {
            self.events_lost += count;
        }
    }

    pub fn finish(mut self, last_events: Vec<Event>) -> Result<()> {
        self.show(last_events);
        let lost = self.events_lost;
        ensure!(
            lost == 0 || !self.is_tracing,
            "the trace lacks {lost} events, which came faster than it could be written"
        );
        Ok(())
    }
}

/// Writes until the [`Console`] is gone. The terminal gets what an operator needs: troubles, logs and reloads.
pub fn write_messages(messages: Receiver<ConsoleMessage>, mut trace: Option<TraceWriter>) -> Result<()> {
    let mut written = Ok(());
    for message in messages {
        let (events, is_session_start) = match message {
            ConsoleMessage::Warning(text) => {
                tracing::warn!("{}", plain(text));
                continue;
            }
            ConsoleMessage::Events(events) => (events, false),
            ConsoleMessage::SessionStart(events) => {
                say("a game has connected");
                (events, true)
            }
        };
        for event in &events {
            if let Some(trace) = &mut trace {
                trace.write(event);
            }
            let Some((tone, text)) = narrate(event) else { continue };
            if tone == Tone::Trouble || event.name() == "log" || (event.name() == "guest" && !is_session_start) {
                say(plain(text));
            }
        }
        if let Some(writer) = &mut trace
            && let Err(error) = writer.flush()
        {
            tracing::warn!("{}", plain(format_args!("{error:#}")));
            trace = None;
            written = Err(error);
        }
    }
    written
}

/// A terminal that has gone mustn't stop the server.
pub fn say(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{text}");
}
