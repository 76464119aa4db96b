//! What an operator lets each guest use, and what it has used.

mod limits;
mod memory;
pub(super) mod system_memory;
mod usage;

pub use self::limits::{Grant, Limits};
pub(super) use self::memory::MemoryMeter;
pub(super) use self::usage::{Quotas, Usage, size_in_a_map};
