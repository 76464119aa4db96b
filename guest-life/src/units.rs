//! The quantities that the config is written in. Each knows what values make sense.

use std::ops::{AddAssign, Mul, SubAssign};

use petwright_sdk::{Ticks, world};
use schemars::JsonSchema;
use serde::Deserialize;

/// A need's level, or a change to one. Sums stay between 0 and 100.
#[derive(Clone, Copy, PartialEq, PartialOrd, Deserialize, JsonSchema)]
pub struct Percent(#[schemars(range(min = 0, max = 100))] pub f64);

impl Percent {
    pub const EMPTY: Self = Self(0.0);
    pub const FULL: Self = Self(100.0);
}

impl AddAssign for Percent {
    fn add_assign(&mut self, gain: Self) {
        self.0 = (self.0 + gain.0).min(Self::FULL.0);
    }
}

impl SubAssign for Percent {
    fn sub_assign(&mut self, loss: Self) {
        self.0 = (self.0 - loss.0).max(Self::EMPTY.0);
    }
}

/// How fast a need changes, in points a minute.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub struct PerMinute(#[schemars(range(min = 0, max = 6000))] pub f64);

impl PerMinute {
    pub fn over(self, time: Ticks) -> Percent {
        Percent(self.0 * time.as_seconds() / 60.0)
    }
}

impl Mul<Share> for PerMinute {
    type Output = Self;

    fn mul(self, share: Share) -> Self {
        Self(self.0 * share.0)
    }
}

/// A fraction or a probability, from 0 to 1.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub struct Share(#[schemars(range(min = 0, max = 1))] pub f64);

impl Share {
    pub const ALL: Self = Self(1.0);

    pub fn happens(self) -> bool {
        world::chance(self.0)
    }
}

/// The usual time between one thing and the next. It is a second or more, so nothing repeats on every tick.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
pub struct Period(#[schemars(extend("minimum" = 20))] pub Ticks);

impl Period {
    /// Asked once a second, it is true once a period on average.
    pub fn comes_round(self) -> bool {
        world::chance(1.0 / self.0.as_seconds())
    }

    /// The period, give or take half.
    pub fn roughly(self) -> Ticks {
        Ticks::seconds(self.0.as_seconds() * world::random(0.5, 1.5))
    }
}

/// The name of a block, an item, a sound or a pose, in its one spelling.
#[derive(Clone, Deserialize, JsonSchema)]
pub struct Name(#[schemars(extend("format" = "name"))] pub String);

/// Names of blocks or items, or traits such as `#soil`.
#[derive(Deserialize, JsonSchema)]
pub struct Names(
    #[schemars(length(max = 256), extend("items" = {"type": "string", "format": "name"}))] pub Vec<String>,
);

impl Names {
    pub fn of(names: &[&str]) -> Self {
        Self(names.iter().map(ToString::to_string).collect())
    }
}
