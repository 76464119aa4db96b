//! What the benchmark's programs share.

pub mod contest;
pub mod rule;
pub mod worker;
