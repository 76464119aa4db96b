use std::borrow::Cow;
use std::ops::Add;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Serialize};

/// A length of game time. In a config it is a number of ticks, or text such as `"14s"`.
///
/// The host turns that text into a number before the guest reads its config.
///
/// ```
/// use petwright_sdk::Ticks;
///
/// let nap = Ticks::seconds(1.5);
/// assert_eq!(nap, Ticks(30));
///
/// let now: u64 = 100;
/// assert_eq!(now + nap, 130);
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
pub struct Ticks(pub u64);

impl Ticks {
    /// A second, which is 20 ticks.
    pub const SECOND: Self = Self(20);

    /// This many seconds, to the nearest tick.
    pub const fn seconds(seconds: f64) -> Self {
        Self((seconds * Self::SECOND.0 as f64).round() as u64)
    }

    /// Its length in seconds.
    pub fn as_seconds(self) -> f64 {
        self.0 as f64 / Self::SECOND.0 as f64
    }
}

/// The clock, plus a length of time.
impl Add<Ticks> for u64 {
    type Output = Self;

    fn add(self, length: Ticks) -> Self {
        self.saturating_add(length.0)
    }
}

impl JsonSchema for Ticks {
    fn schema_name() -> Cow<'static, str> {
        "Duration".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["integer", "string"], "format": "duration", "minimum": 0, "maximum": 1_000_000_000})
    }
}
