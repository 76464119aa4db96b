//! Scenario files: a world, some steps, and what should come of them.
//!
//! A [`Runner`] checks a whole file before anything runs, and gives a [`Run`] to play. A [`Live`] session starts
//! from the same file, takes its steps as they come, and keeps a [`Recording`] of them.

mod always;
mod builds;
mod check;
pub(crate) mod control;
mod expect;
mod expect_event;
mod format;
pub(crate) mod guests;
mod live;
mod live_step;
pub(crate) mod mods;
mod play;
mod populate;
mod recording;
mod runner;
mod step_player;
pub(crate) mod subject;
mod time_limits;

pub use self::format::schema;
pub use self::live::{Layers, Live};
pub use self::live_step::LiveStep;
pub use self::play::{Observer, Outcome, Run, StepReport};
pub use self::recording::Recording;
pub use self::runner::Runner;
pub(crate) use self::time_limits::TimeLimits;
