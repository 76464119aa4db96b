//! Scenario files: a world, some steps, and what should come of them.
//!
//! A [`Runner`] checks a whole file before anything runs, and gives a [`Run`] to play.

mod check;
mod expect;
mod format;
mod play;
mod runner;
mod watch;

pub use self::format::schema;
pub use self::play::{Observer, Outcome, Run, StepReport};
pub use self::runner::Runner;
