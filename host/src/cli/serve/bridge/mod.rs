//! The game bridge: a mirror that a game steps over HTTP, each exchange applied exactly once.

mod protocol;
pub mod route;

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use axum::body::Bytes;
use petwright::scenario::Live;
use petwright::{Event, Host, internal};
use serde_json::Value;

use self::protocol::ExchangeReply;
pub use self::protocol::{Exchange, ExchangeError};
use super::ServeArgs;
use super::console::Console;
use super::limits::UNFETCHED_EVENTS;

/// A session that was heard from this recently has a game behind it, which a second game mustn't wipe out.
const SESSION_RESERVED_FOR: Duration = Duration::from_secs(1);
const SESSIONS_REMEMBERED: usize = 64;

#[derive(Default)]
pub struct Bridge {
    session: Option<BridgeSession>,
    /// The ids of the latest sessions. A first exchange that comes late mustn't undo the session that followed it.
    recent_sessions: VecDeque<String>,
    /// What has happened since the last reply.
    unfetched: Vec<Event>,
    /// The catalogue that this session was last sent.
    catalogue: Option<Value>,
}

/// A game's last exchange.
struct BridgeSession {
    id: String,
    sequence: u64,
    body: Bytes,
    reply: Bytes,
    heard_at: Instant,
}

impl Bridge {
    /// Returns the reply.
    pub fn exchange(
        &mut self,
        live: &mut Live,
        console: &mut Console,
        exchange: Exchange,
    ) -> Result<Bytes, ExchangeError> {
        if let Some(reply) = self.check_turn(&exchange)? {
            return Ok(reply);
        }
        let Exchange { session, sequence, reset, steps, ticks, body } = exchange;
        if let Some(reset) = reset {
            live.play(reset).map_err(ExchangeError::malformed)?;
            // The game has dropped all that these are about.
            console.show_session_start(live.take_events());
            self.unfetched.clear();
            self.catalogue = None;
            self.recent_sessions.truncate(SESSIONS_REMEMBERED - 1);
            self.recent_sessions.push_front(session.clone());
        }
        let results = steps.into_iter().map(|step| live.play(step).into()).collect();
        for _ in 0..ticks {
            live.sync();
            live.tick();
        }
        let events = live.take_events();
        let is_catalogue_new = self.renew_catalogue(live.host(), &events);
        let catalogue = self.catalogue.as_ref().filter(|_| is_catalogue_new);
        let unseen = self.unfetched.iter().chain(&events).filter(|event| !is_games_own_block(event)).collect();
        let reply = ExchangeReply::new(sequence, live.host().now(), results, unseen, catalogue).into_bytes();
        self.unfetched.clear();
        console.show(events);
        self.session =
            Some(BridgeSession { id: session, sequence, body, reply: reply.clone(), heard_at: Instant::now() });
        Ok(reply)
    }

    /// Returns whether the game has to be sent it.
    fn renew_catalogue(&mut self, host: &Host, events: &[Event]) -> bool {
        let have_guests_changed = self.unfetched.iter().chain(events).any(|event| event.name() == "guest");
        if self.catalogue.is_some() && !have_guests_changed {
            return false;
        }
        self.catalogue.replace(host.catalogue()) != self.catalogue
    }

    /// Keeps what happens between exchanges, such as a guest's reload, for the next reply.
    pub fn keep_for_next_reply(&mut self, events: &[Event]) {
        self.unfetched.extend_from_slice(events);
        if self.session.is_none() || self.unfetched.len() > UNFETCHED_EVENTS {
            self.session = None;
            self.unfetched = Vec::new();
        }
    }

    /// Refuses an exchange that is out of turn. For a repeated one, returns the reply that it has had already.
    fn check_turn(&mut self, exchange: &Exchange) -> Result<Option<Bytes>, ExchangeError> {
        if let Some(last) = &mut self.session
            && last.id == exchange.session
        {
            if exchange.sequence == last.sequence + 1 {
                return Ok(None);
            }
            if exchange.body != last.body {
                return Err(ExchangeError::out_of_order(exchange.sequence, last.sequence));
            }
            last.heard_at = Instant::now();
            return Ok(Some(last.reply.clone()));
        }
        if exchange.sequence > 0 || self.recent_sessions.contains(&exchange.session) {
            return Err(ExchangeError::unknown_session());
        }
        if self.session.as_ref().is_some_and(|other| other.heard_at.elapsed() < SESSION_RESERVED_FOR) {
            return Err(ExchangeError::taken());
        }
        Ok(None)
    }
}

/// A bridge has no page, so only the flags can ask for a recording or for the blocks that the game sent.
pub fn skip_unwanted_work(live: &mut Live, args: &ServeArgs) {
    if args.record.is_none() {
        internal::end_recording(live);
    }
    if args.trace.is_none() {
        internal::omit_terrain_events(live);
    }
}

/// A block that the game itself placed, of which it needn't be told.
fn is_games_own_block(event: &Event) -> bool {
    event.name() == "block" && event.guest().is_none()
}
