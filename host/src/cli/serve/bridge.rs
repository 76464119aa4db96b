//! The game bridge: a mirror that a game steps over HTTP, each exchange applied exactly once.

mod protocol;
pub mod route;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use petwright::Event;
use petwright::scenario::Live;

use self::protocol::Reply;
pub use self::protocol::{Exchange, Refusal};
use super::console::Console;
use super::limits::UNFETCHED_EVENTS;

/// A session that was heard from this recently has a game behind it, which a second game mustn't wipe out.
const STILL_THERE: Duration = Duration::from_secs(1);
const SESSIONS_REMEMBERED: usize = 64;

#[derive(Default)]
pub struct Bridge {
    session: Option<Session>,
    /// The ids of the latest sessions. An opening that comes late mustn't undo the one that followed it.
    opened: VecDeque<String>,
    /// What has happened since the last reply.
    unfetched: Vec<Event>,
}

/// A game's last exchange.
struct Session {
    id: String,
    sequence: u64,
    request: Bytes,
    reply: Bytes,
    heard_at: Instant,
}

impl Bridge {
    /// Returns the reply.
    pub fn exchange(&mut self, live: &mut Live, console: &mut Console, exchange: Exchange) -> Result<Bytes, Refusal> {
        if let Some(reply) = self.admit(&exchange)? {
            return Ok(reply);
        }
        let Exchange { session, sequence, reset, steps, ticks, request } = exchange;
        if let Some(reset) = reset {
            live.play(reset).map_err(Refusal::malformed)?;
            // The game has dropped all that these are about.
            console.show_opening(live.take_events());
            self.unfetched.clear();
            self.opened.truncate(SESSIONS_REMEMBERED - 1);
            self.opened.push_front(session.clone());
        }
        let results = steps.into_iter().map(|step| live.play(step).into()).collect();
        for _ in 0..ticks {
            live.sync();
            live.tick();
        }
        let events = live.take_events();
        let news = self.unfetched.iter().chain(&events).filter(|event| !is_echo(event)).collect();
        let reply = Reply::new(sequence, live.host().now(), results, news).into_bytes();
        self.unfetched.clear();
        console.show(events);
        self.session = Some(Session { id: session, sequence, request, reply: reply.clone(), heard_at: Instant::now() });
        Ok(reply)
    }

    /// Keeps what happens between exchanges, such as a guest's reload, for the next reply.
    pub fn hold(&mut self, events: &[Event]) {
        self.unfetched.extend_from_slice(events);
        if self.session.is_none() || self.unfetched.len() > UNFETCHED_EVENTS {
            (self.session, self.unfetched) = Default::default();
        }
    }

    /// Returns the reply that a repeated exchange has had already.
    fn admit(&mut self, exchange: &Exchange) -> Result<Option<Bytes>, Refusal> {
        match &mut self.session {
            Some(last) if last.id == exchange.session => match exchange.sequence {
                next if next == last.sequence + 1 => Ok(None),
                _ if exchange.request == last.request => {
                    last.heard_at = Instant::now();
                    Ok(Some(last.reply.clone()))
                }
                other => Err(Refusal::out_of_order(other, last.sequence)),
            },
            _ if exchange.sequence > 0 || self.opened.contains(&exchange.session) => Err(Refusal::unknown_session()),
            Some(other) if other.heard_at.elapsed() < STILL_THERE => Err(Refusal::taken()),
            _ => Ok(None),
        }
    }
}

fn is_echo(event: &Event) -> bool {
    event.name() == "block" && event.guest().is_none()
}
