//! Whether ticks keep time, and which guest is the slowest when they don't.

use std::time::{Duration, Instant};

use petwright::{Profile, TICKS_PER_SECOND};

use crate::profile::milliseconds;

pub const TICK_INTERVAL: Duration = Duration::from_millis(1000 / TICKS_PER_SECOND);
/// How often the guests' figures are taken.
const SPELL: Duration = Duration::from_secs(1);
/// Less than this in a spell isn't worth a warning.
const NOTICEABLE_OVERRUN: Duration = Duration::from_millis(100);
const WARN_AGAIN_AFTER: Duration = Duration::from_secs(60);

pub struct Pace {
    spell_began: Instant,
    ticks: u64,
    /// How much longer than their share this spell's ticks took.
    overrun: Duration,
    warned_at: Option<Instant>,
}

impl Pace {
    pub fn new(now: Instant) -> Self {
        Self { spell_began: now, ticks: 0, overrun: Duration::ZERO, warned_at: None }
    }

    /// Notes how long some ticks took, with the actions around them. A game may ask for several at once, or none.
    pub fn add_work(&mut self, ticks: u64, took: Duration) {
        self.ticks += ticks;
        let share = TICK_INTERVAL.saturating_mul(ticks.max(1).try_into().unwrap_or(u32::MAX));
        self.overrun += took.saturating_sub(share);
    }

    pub fn is_spell_over(&self, now: Instant) -> bool {
        self.ticks > 0 && now - self.spell_began >= SPELL
    }

    /// Starts a new spell. Returns a warning about the last, if one is due.
    pub fn end_spell(&mut self, now: Instant, profiles: &[Profile]) -> Option<String> {
        let Self { ticks, overrun, warned_at, .. } = std::mem::replace(self, Self::new(now));
        self.warned_at = warned_at;
        if overrun < NOTICEABLE_OVERRUN || warned_at.is_some_and(|then| now - then < WARN_AGAIN_AFTER) {
            return None;
        }
        self.warned_at = Some(now);
        let mut warning = format!("ticks overrun: the last {ticks} took {} ms too long", milliseconds(overrun));
        // A guest may have been loaded for only some of the ticks.
        let time_in_all = |profile: &Profile| profile.mean.time.mul_f64(profile.ticks as f64);
        if let Some(slowest @ Profile { guest, worst, .. }) = profiles.iter().max_by_key(|profile| time_in_all(profile))
        {
            let mean = milliseconds(time_in_all(slowest).div_f64(ticks.max(1) as f64));
            let worst = milliseconds(worst.time);
            warning += &format!(". The slowest guest is `{guest}`, with {mean} ms a tick, and {worst} ms at worst");
        }
        Some(warning)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds in which a warning comes, if each has these ticks.
    fn warnings_in_150_seconds(ticks: &[(u64, u64)]) -> Vec<u64> {
        let start = Instant::now();
        let mut pace = Pace::new(start);
        let warns = |second: &u64| {
            for &(ticks, milliseconds) in ticks {
                pace.add_work(ticks, Duration::from_millis(milliseconds));
            }
            pace.end_spell(start + Duration::from_secs(*second), &[]).is_some()
        };
        (1..=150).filter(warns).collect()
    }

    #[test]
    fn ticks_that_overrun_are_warned_of_once_a_minute() {
        assert_eq!(warnings_in_150_seconds(&[(1, 330); 3]), [1, 61, 121]);
        assert_eq!(warnings_in_150_seconds(&[(1, 1), (1, 240), (1, 1)]), [1, 61, 121]);
    }

    #[test]
    fn ticks_that_are_only_busy_or_come_in_a_batch_are_not() {
        assert!(warnings_in_150_seconds(&[(1, 50); 20]).is_empty());
        assert!(warnings_in_150_seconds(&[(1, 1), (1, 120), (1, 1)]).is_empty());
        assert!(warnings_in_150_seconds(&[(20, 900)]).is_empty());
    }
}
