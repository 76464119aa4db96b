//! The terminal and the trace. Either may stall, so the tick only ever leaves things in a queue for them.

use std::io::Write;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use anyhow::{Result, ensure};
use petwright::Event;

use crate::narrate::{Tone, narrate};
use crate::timeline::plain;
use crate::trace::Trace;

/// Several minutes of ticks.
const QUEUE: usize = 8192;

pub enum News {
    Events(Vec<Event>),
    /// The guests' restart for a game that has connected, which is told in fewer words.
    Opening(Vec<Event>),
    Warning(String),
}

pub struct Console {
    queue: SyncSender<News>,
    is_tracing: bool,
    events_lost: usize,
}

impl Console {
    pub fn new(is_tracing: bool) -> (Self, Receiver<News>) {
        let (queue, news) = sync_channel(QUEUE);
        (Self { queue, is_tracing, events_lost: 0 }, news)
    }

    pub fn warn(&self, text: String) {
        let _ = self.queue.try_send(News::Warning(text));
    }

    pub fn show(&mut self, events: Vec<Event>) {
        self.send(events, News::Events);
    }

    pub fn show_opening(&mut self, events: Vec<Event>) {
        self.send(events, News::Opening);
    }

    fn send(&mut self, events: Vec<Event>, news: fn(Vec<Event>) -> News) {
        let count = events.len();
        if count > 0 && self.queue.try_send(news(events)).is_err() {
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
pub fn write(news: Receiver<News>, mut trace: Option<Trace>) -> Result<()> {
    let mut written = Ok(());
    for item in news {
        let (events, is_opening) = match item {
            News::Warning(text) => {
                tracing::warn!("{}", plain(text));
                continue;
            }
            News::Events(events) => (events, false),
            News::Opening(events) => {
                say("a game has connected");
                (events, true)
            }
        };
        for event in &events {
            trace.iter_mut().for_each(|trace| trace.write(event));
            let is_of_note = |(tone, _): &(Tone, _)| {
                *tone == Tone::Trouble || event.name() == "log" || (event.name() == "guest" && !is_opening)
            };
            narrate(event).filter(is_of_note).into_iter().for_each(|(_, text)| say(plain(text)));
        }
        if let Some(Err(error)) = trace.as_mut().map(Trace::flush) {
            tracing::warn!("{}", plain(format_args!("{error:#}")));
            (trace, written) = (None, Err(error));
        }
    }
    written
}

/// A terminal that has gone mustn't stop the server.
pub fn say(text: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "{text}");
}
