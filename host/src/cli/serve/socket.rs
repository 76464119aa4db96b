//! One tab's WebSocket. All the waiting for a client happens here, so that none happens on the tick.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::mpsc::{SyncSender, TrySendError};
use std::time::{Duration, Instant};

use axum::extract::ws::{CloseFrame, Message, WebSocket, close_code};
use serde_json::Value;
use tokio::sync::mpsc;
use tokio::time::timeout;

use super::limits::{self, RateLimit};
use super::protocol::{CloseReason, ReplyAddress, ServerMessage, TabRequest};
use super::world_thread::WorldInput;

pub const CLOSING_TIME: Duration = Duration::from_secs(1);
const PING_INTERVAL: Duration = Duration::from_secs(2);

/// The world's end of a socket. Sending never waits.
pub struct TabConnection {
    pub id: u64,
    /// Gone once a message didn't fit, since each frame builds on the one before.
    outbox: Option<mpsc::Sender<Message>>,
}

impl TabConnection {
    fn open() -> (Self, mpsc::Receiver<Message>) {
        static OPENED: AtomicU64 = AtomicU64::new(0);
        let (outbox, waiting) = mpsc::channel(limits::TAB_QUEUE);
        (Self { id: OPENED.fetch_add(1, Ordering::Relaxed), outbox: Some(outbox) }, waiting)
    }

    pub fn is_open(&self) -> bool {
        self.outbox.as_ref().is_some_and(|outbox| !outbox.is_closed())
    }

    pub fn send(&mut self, message: &ServerMessage) {
        if let Some(outbox) = &self.outbox
            && outbox.try_send(message.into()).is_err()
        {
            self.outbox = None;
        }
    }

    pub fn close(self, why: CloseReason) {
        if let Some(outbox) = self.outbox {
            let _ = outbox.try_send(why.into());
        }
    }
}

impl From<&ServerMessage<'_>> for Message {
    fn from(message: &ServerMessage) -> Self {
        Self::text(serde_json::to_string(message).unwrap_or_default())
    }
}

impl From<CloseReason> for Message {
    fn from(why: CloseReason) -> Self {
        /// What a close frame has room for.
        const LONGEST: usize = 123;
        let code = match why {
            CloseReason::Stopping => close_code::AWAY,
            CloseReason::Full | CloseReason::Busy => close_code::AGAIN,
            CloseReason::Replaced => 4000,
            _ => close_code::POLICY,
        };
        let reason = why.to_string();
        Self::Close(Some(CloseFrame { code, reason: reason[..reason.floor_char_boundary(LONGEST)].into() }))
    }
}

pub async fn serve_tab(mut socket: WebSocket, seat: Option<String>, world: SyncSender<WorldInput>) {
    let (connection, outbox) = TabConnection::open();
    let now = Instant::now();
    let relay = SocketRelay { tab: connection.id, world, rate_limit: RateLimit::new(now), heard_at: now };
    let close_frame = match relay.send_to_world(WorldInput::Enter { connection, seat }) {
        Ok(()) => relay.run(&mut socket, outbox).await,
        Err(why) => Some(why.into()),
    };
    let close = async {
        if let Some(message) = close_frame {
            let _ = socket.send(message).await;
        }
        // To close with input unread would reset the connection, and could lose the close frame.
        while let Some(Ok(_)) = socket.recv().await {}
    };
    let _ = timeout(CLOSING_TIME, close).await;
}

struct SocketRelay {
    tab: u64,
    world: SyncSender<WorldInput>,
    rate_limit: RateLimit,
    heard_at: Instant,
}

impl SocketRelay {
    /// Carries messages both ways. Returns the close frame to send, unless the client has left.
    async fn run(mut self, socket: &mut WebSocket, mut outbox: mpsc::Receiver<Message>) -> Option<Message> {
        let mut pings = tokio::time::interval(PING_INTERVAL);
        loop {
            let outgoing = tokio::select! {
                incoming = socket.recv() => match incoming? {
                    Ok(Message::Close(_)) => return None,
                    Ok(message) => self.receive(&message).unwrap_or_else(|why| Some(why.into())),
                    Err(cause) => Some(CloseReason::Unreadable(cause.to_string()).into()),
                },
                message = outbox.recv() => Some(message.unwrap_or_else(|| CloseReason::TooSlow.into())),
                _ = pings.tick() => Some(self.ping_or_close()),
            };
            match outgoing {
                Some(Message::Close(_)) => return outgoing,
                Some(message) => timeout(limits::SILENCE, socket.send(message)).await.ok()?.ok()?,
                None => {}
            }
        }
    }

    fn ping_or_close(&self) -> Message {
        if self.heard_at.elapsed() > limits::SILENCE {
            return CloseReason::Silent.into();
        }
        Message::Ping(Default::default())
    }

    /// Returns the answer, if the message needn't go as far as the world for one.
    fn receive(&mut self, message: &Message) -> Result<Option<Message>, CloseReason> {
        self.heard_at = Instant::now();
        if !self.rate_limit.spend(self.heard_at) {
            return Err(CloseReason::TooFast);
        }
        let (id, request) = match message {
            Message::Text(text) => TabRequest::parse(text),
            Message::Binary(_) => (Value::Null, Err("a request is JSON text, not binary".into())),
            _ => return Ok(None),
        };
        match request {
            Ok(request) => {
                let reply_to = ReplyAddress { tab: self.tab, request_id: id };
                self.send_to_world(WorldInput::TabRequest { reply_to, request })?;
                Ok(None)
            }
            Err(error) => Ok(Some((&ServerMessage::reply(id, Err(error))).into())),
        }
    }

    fn send_to_world(&self, input: WorldInput) -> Result<(), CloseReason> {
        self.world.try_send(input).map_err(|failure| match failure {
            TrySendError::Full(_) => CloseReason::Busy,
            TrySendError::Disconnected(_) => CloseReason::Stopping,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_connection_that_nobody_reads_is_cut_when_its_queue_is_full() {
        let (mut connection, waiting) = TabConnection::open();
        let message = ServerMessage::reply(Value::Null, Ok(Value::Null));
        for _ in 0..limits::TAB_QUEUE {
            connection.send(&message);
        }
        assert!(connection.is_open());
        connection.send(&message);
        assert!(!connection.is_open() && waiting.is_closed());
    }
}
