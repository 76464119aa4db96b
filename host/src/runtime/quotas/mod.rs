//! What an operator lets each guest use, and what it has used.

pub(crate) mod collector;
mod limits;
mod memory;
mod profile;
pub(super) mod standing_work;
pub(super) mod system_memory;
mod time;
mod usage;

pub use self::limits::{Grant, Limits};
pub(super) use self::memory::MemoryMeter;
pub use self::profile::{Cost, Profile};
pub(super) use self::time::{EpochThread, Stopwatch, TimeLimit};
pub(super) use self::usage::{Budget, Quotas, Usage, size_in_a_map};
