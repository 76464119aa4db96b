//! The host's side of the WIT. Each file implements the file of the same name in `wit/`, and trusts nothing from a guest.
//!
//! To add an import, add it to the WIT and implement it here. It starts with a call from `charging.rs`.

mod charging;
mod entity;
mod leases;
mod motion;
mod services;
mod sight;
mod state;
mod subscriptions;
mod types;
mod world;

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
    pub(super) const LOOKUP: usize = 50;
    pub(super) const WRITE: usize = 300;
    /// Anything that reads or writes JSON, or adds to the trace.
    pub(super) const EVENT: usize = 3_000;
    /// Each entity or cell that a search considers.
    pub(super) const CANDIDATE: usize = 20;
}
