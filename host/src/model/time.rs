//! Game time.

use crate::error::{Result, bail};
use crate::model::name;

/// How many ticks make a second of game time.
pub const TICKS_PER_SECOND: u64 = 20;

/// Leaves room for the clock to run, and to be held exactly by an `f64`.
pub(crate) const LATEST_CLOCK: u64 = 1 << 52;

pub(crate) const fn seconds(count: u64) -> u64 {
    count * TICKS_PER_SECOND
}

/// The ticks in text such as `"14s"`, `"2.5m"` or `"20"`.
pub(crate) fn parse_duration(text: &str) -> Result<f64> {
    let lower = text.trim().to_lowercase();
    let (amount, unit) = lower.split_at(lower.trim_end_matches(char::is_alphabetic).len());
    let second = TICKS_PER_SECOND as f64;
    let ticks_each = match unit {
        "" | "t" | "tick" | "ticks" => None,
        "ms" => Some(second / 1000.0),
        "s" | "sec" | "second" | "seconds" => Some(second),
        "m" | "min" | "minute" | "minutes" => Some(60.0 * second),
        "h" | "hour" | "hours" => Some(3600.0 * second),
        _ => Some(f64::NAN),
    };
    let amount = amount.trim().parse().unwrap_or(f64::NAN);
    let ticks = ticks_each.map_or(amount, |each| (amount * each).round());
    if !ticks.is_finite() {
        bail!(
            Invalid,
            "`{}` is not a duration; write a number of ticks, or text such as \"14s\" or \"2.5m\"",
            name::shorten(text, 60)
        );
    }
    Ok(ticks)
}
