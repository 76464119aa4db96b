//! The host's side of the WIT. Each file implements the file of the same name in `wit/`, and trusts nothing from a guest.
//!
//! To add an import, add it to the WIT, implement it here, and list it in `metered.rs`, which charges for the call,
//! its arguments and its result. Reading terrain, patterns, names and JSON counts itself. Any other loop must be charged.

mod charging;
mod entity;
mod leases;
mod metered;
mod motion;
mod permissions;
mod services;
mod sight;
mod state;
mod subscriptions;
mod types;
mod weight;
mod world;

pub(super) use self::metered::MeteredImports;
pub(super) use self::weight::Weight;
use crate::error::Error;

/// How an import says no. An error is the easy path; a trap takes an explicit step.
pub(crate) enum ImportFailure {
    Error(Error),
    Trap(wasmtime::Error),
}

impl From<Error> for ImportFailure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<wasmtime::Error> for ImportFailure {
    fn from(trap: wasmtime::Error) -> Self {
        Self::Trap(trap)
    }
}

type ImportResult<T> = Result<T, ImportFailure>;

/// What imports cost, in units of fuel.
mod cost {
    /// Crossing from wasm to the host and back.
    pub(super) const CALL: usize = 350;
    /// Making one string or list, besides its contents.
    pub(super) const ALLOCATION: usize = 60;
    /// Wording an error, besides its text.
    pub(super) const ERROR: usize = 600;
    pub(super) const LOOKUP: usize = 50;
    pub(super) const WRITE: usize = 300;
    /// Anything that reads or writes JSON, or adds to the trace.
    pub(super) const EVENT: usize = 3_000;
    /// Each entity that a search considers.
    pub(super) const CANDIDATE: usize = 20;
    /// Passing over the place of an entity, which may have gone.
    pub(super) const SLOT: usize = 2;
}
