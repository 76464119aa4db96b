//! What a client may use. Past any of these it gets an error or is dropped, and the world goes on.

use std::time::{Duration, Instant};

pub const CONNECTIONS: usize = 64;
pub const PLAYERS: usize = 16;
pub const HEADER_BYTES: usize = 32 << 10;
pub const HEADER_TIME: Duration = Duration::from_secs(5);
/// How long an HTTP connection may take new requests, unless it becomes a WebSocket. Its last has as long again.
pub const HTTP_TIME: Duration = Duration::from_secs(15);
pub const MESSAGE_BYTES: usize = 16 << 10;
pub const MESSAGES_A_SECOND: f64 = 50.0;
/// How many messages may come at once after a quiet spell.
const BURST: f64 = 100.0;
/// How long a tab may go without answering a ping.
pub const SILENCE: Duration = Duration::from_secs(20);
/// How long a player stays in the game with no tab, so that reloading the page loses nothing.
pub const TICKS_TO_RETURN: u64 = 100;
/// How many messages may wait for a tab: about ten seconds of frames.
pub const TAB_QUEUE: usize = 256;
/// How many messages may wait for the world, from all tabs together.
pub const WORLD_QUEUE: usize = 2048;
/// How far from itself a player may act, in blocks.
pub const REACH: f64 = 64.0;
/// How many of one player's thrown items may lie about.
pub const THROWN_ITEMS: usize = 64;
/// Room for a player's whole view, of 21 x 21 rough chunks.
pub const EXCHANGE_BYTES: usize = 32 << 20;
/// Four million blocks in any shape fit in this, as the first release promised.
pub const SECTIONS_FILLED: u64 = 300_000;
/// These two leave room to forget a hundred views that are 384 blocks high.
pub const EXCHANGE_ACTIONS: usize = 65_536;
pub const SECTIONS_FORGOTTEN: u64 = 2_000_000;
/// How many events may wait for a game's next exchange.
pub const UNFETCHED_EVENTS: usize = 65_536;

/// One client's rate limit, as a token bucket.
pub struct RateLimit {
    left: f64,
    counted_at: Instant,
}

impl RateLimit {
    pub fn new(now: Instant) -> Self {
        Self { left: BURST, counted_at: now }
    }

    /// Returns whether one more message is within the limit.
    pub fn spend(&mut self, now: Instant) -> bool {
        let earned = (now - self.counted_at).as_secs_f64() * MESSAGES_A_SECOND;
        self.counted_at = now;
        self.left = (self.left + earned).min(BURST);
        if self.left < 1.0 {
            return false;
        }
        self.left -= 1.0;
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_burst_is_allowed_and_then_the_steady_rate() {
        let start = Instant::now();
        let mut limit = RateLimit::new(start);
        let mut allowed_after =
            |seconds| (0..500).filter(|_| limit.spend(start + Duration::from_secs(seconds))).count();
        assert_eq!([allowed_after(0), allowed_after(1), allowed_after(3600)], [100, 50, 100]);
    }
}
