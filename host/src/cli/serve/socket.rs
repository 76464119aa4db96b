//! One tab's WebSocket. All the waiting for a client happens here, so that none happens on the tick.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{SyncSender, TrySendError};
use std::time::{Duration, Instant};

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::game::Input;
use super::limits::{self, Allowance};
use super::protocol::{Farewell, Report, Request};

pub const GOODBYE: Duration = Duration::from_secs(1);
const PING_EVERY: Duration = Duration::from_secs(2);

/// The world's end of a socket. Sending never waits.
pub struct Line {
    pub id: u64,
    /// Gone once a message didn't fit, since each frame builds on the one before.
    outbox: Option<mpsc::Sender<Message>>,
}

impl Line {
    fn open() -> (Self, mpsc::Receiver<Message>) {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        let (outbox, waiting) = mpsc::channel(limits::BACKLOG);
        (Self { id: OPENED.fetch_add(1, Ordering::Relaxed), outbox: Some(outbox) }, waiting)
    }

    pub fn is_open(&self) -> bool {
        self.outbox.as_ref().is_some_and(|outbox| !outbox.is_closed())
    }

    pub fn send(&mut self, report: &Report) {
        self.outbox.take_if(|outbox| outbox.try_send(report.into()).is_err());
    }

    pub fn close(self, why: Farewell) {
        let _ = self.outbox.map(|outbox| outbox.try_send(why.into()));
    }
}

impl From<&Report<'_>> for Message {
    fn from(report: &Report) -> Self {
        Self::text(serde_json::to_string(report).unwrap_or_default())
    }
}

impl From<Farewell> for Message {
    fn from(why: Farewell) -> Self {
        /// What a close frame has room for.
        const LONGEST: usize = 123;
        let code = match why {
            Farewell::Stopping => close_code::AWAY,
            Farewell::Full | Farewell::Busy => close_code::AGAIN,
            Farewell::Replaced => 4000,
            _ => close_code::POLICY,
        };
        let reason = why.to_string();
        Self::Close(Some(CloseFrame { code, reason: reason[..reason.floor_char_boundary(LONGEST)].into() }))
    }
}

pub async fn converse(mut socket: WebSocket, seat: Option<String>, world: SyncSender<Input>) {
    let (line, outbox) = Line::open();
    let now = Instant::now();
    let caller = Caller { tab: line.id, world, allowance: Allowance::new(now), heard_at: now };
    let last_word = match caller.pass_on(Input::Enter { line, seat }) {
        Ok(()) => caller.relay(&mut socket, outbox).await,
        Err(why) => Some(why.into()),
    };
    let part = async {
        if let Some(message) = last_word {
            let _ = socket.send(message).await;
        }
        // To close with input unread would reset the connection, and could lose the last word.
        while let Some(Ok(_)) = socket.recv().await {}
    };
    let _ = timeout(GOODBYE, part).await;
}

struct Caller {
    tab: u64,
    world: SyncSender<Input>,
    allowance: Allowance,
    heard_at: Instant,
}

impl Caller {
    /// Carries messages both ways. Returns the close frame to send, unless the client has left.
    async fn relay(mut self, socket: &mut WebSocket, mut outbox: mpsc::Receiver<Message>) -> Option<Message> {
        let mut pings = tokio::time::interval(PING_EVERY);
        loop {
            let outgoing = tokio::select! {
                incoming = socket.recv() => match incoming? {
                    Ok(Message::Close(_)) => return None,
                    Ok(message) => self.hear(&message).unwrap_or_else(|why| Some(why.into())),
                    Err(cause) => Some(Farewell::Unreadable(cause.to_string()).into()),
                },
                message = outbox.recv() => Some(message.unwrap_or_else(|| Farewell::Slow.into())),
                _ = pings.tick() => Some(match self.heard_at.elapsed() > limits::SILENCE {
                    true => Farewell::Silent.into(),
                    false => Message::Ping(Default::default()),
                }),
            };
            match outgoing {
                Some(Message::Close(_)) => return outgoing,
                Some(message) => timeout(limits::SILENCE, socket.send(message)).await.ok()?.ok()?,
                None => {}
            }
        }
    }

    /// Returns the answer, if the message needn't go as far as the world for one.
    fn hear(&mut self, message: &Message) -> Result<Option<Message>, Farewell> {
        self.heard_at = Instant::now();
        if !self.allowance.spend(self.heard_at) {
            return Err(Farewell::Hasty);
        }
        let (id, request) = match message {
            Message::Text(text) => Request::parse(text),
            Message::Binary(_) => (Value::Null, Err("a request is JSON text, not binary".into())),
            _ => return Ok(None),
        };
        match request {
            Ok(request) => self.pass_on(Input::Request { tab: self.tab, id, request }).map(|()| None),
            Err(error) => Ok(Some((&Report::reply(id, Err(error))).into())),
        }
    }

    fn pass_on(&self, input: Input) -> Result<(), Farewell> {
        self.world.try_send(input).map_err(|failure| match failure {
            TrySendError::Full(_) => Farewell::Busy,
            TrySendError::Disconnected(_) => Farewell::Stopping,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_that_nobody_reads_is_cut_when_its_backlog_is_full() {
        let (mut line, waiting) = Line::open();
        let report = Report::reply(Value::Null, Ok(Value::Null));
        (0..limits::BACKLOG).for_each(|_| line.send(&report));
        assert!(line.is_open());
        line.send(&report);
        assert!(!line.is_open() && waiting.is_closed());
    }
}
