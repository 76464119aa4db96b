//! The scenario that the binary carries, so that there is something to run and to play in without the repository.

/// Stands where a file's path would.
pub const NAME: &str = "the tour";
pub const BYTES: &[u8] = include_bytes!(concat!(env!("PETWRIGHT_ROOT"), "/scenarios/tour.json"));
