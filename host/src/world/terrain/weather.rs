//! One world's time of day, weather and difficulty.

use crate::error::{At, Result};
use crate::json::{self, Object};
use crate::model::action::{Difficulty, Moon, Sky, Time};

const DAY_LENGTH: u32 = 24_000;
const NOON: u32 = 6_000;
const MIDNIGHT: u32 = 18_000;
const NIGHT: std::ops::Range<u32> = 13_000..23_000;

#[derive(Clone, Copy)]
pub(crate) struct Weather {
    pub(crate) time: u32,
    /// Whether the time of day advances.
    pub(crate) cycle: bool,
    pub(crate) moon: Moon,
    pub(crate) rain: bool,
    pub(crate) difficulty: Difficulty,
    pub(crate) temperature: f64,
}

impl Default for Weather {
    fn default() -> Self {
        Self {
            time: NOON,
            cycle: false,
            moon: Moon::New,
            rain: false,
            difficulty: Difficulty::Normal,
            temperature: 20.0,
        }
    }
}

impl Weather {
    pub(super) fn advance(&mut self) {
        if self.cycle {
            self.time = (self.time + 1) % DAY_LENGTH;
            if self.time == 0 {
                self.moon = next_phase(self.moon);
            }
        }
    }

    /// What the action leaves out stays as it is.
    pub(super) fn changed_by(self, sky: &Sky) -> Result<Self> {
        let temperature = sky.temperature.unwrap_or(self.temperature);
        Ok(Self {
            time: match sky.time {
                None => self.time,
                Some(Time::Day) => NOON,
                Some(Time::Night) => MIDNIGHT,
                Some(Time::Tick(tick)) => tick % DAY_LENGTH,
            },
            cycle: sky.cycle.unwrap_or(self.cycle),
            moon: sky.moon.unwrap_or(self.moon),
            rain: sky.rain.unwrap_or(self.rain),
            difficulty: sky.difficulty.unwrap_or(self.difficulty),
            temperature: json::in_range(temperature, -1000.0, 1000.0).at("temperature")?,
        })
    }

    pub(crate) fn is_night(&self) -> bool {
        NIGHT.contains(&self.time)
    }

    /// The keys that a guest is told, and that a `sky` event ends with.
    pub(crate) fn describe(&self) -> Object {
        json::object([
            ("time", self.time.into()),
            ("night", self.is_night().into()),
            ("cycle", self.cycle.into()),
            ("moon", serde_json::json!(self.moon)),
            ("rain", self.rain.into()),
            ("difficulty", serde_json::json!(self.difficulty)),
            ("temperature", self.temperature.into()),
        ])
    }
}

fn next_phase(moon: Moon) -> Moon {
    match moon {
        Moon::New => Moon::WaxingCrescent,
        Moon::WaxingCrescent => Moon::FirstQuarter,
        Moon::FirstQuarter => Moon::WaxingGibbous,
        Moon::WaxingGibbous => Moon::Full,
        Moon::Full => Moon::WaningGibbous,
        Moon::WaningGibbous => Moon::LastQuarter,
        Moon::LastQuarter => Moon::WaningCrescent,
        Moon::WaningCrescent => Moon::New,
    }
}
