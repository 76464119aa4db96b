//! Turning errors and panics into a code and a message.

use std::panic::{AssertUnwindSafe, catch_unwind};

use petwright::ErrorKind;

use crate::results;

/// How a call went. A later release may add codes, and all but 0 are failures.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PetwrightStatus {
    /// It worked.
    Ok = 0,
    /// A pointer, name or value makes no sense.
    Invalid = 1,
    /// The entity isn't there.
    Gone = 2,
    /// The caller may not do this.
    Denied = 3,
    /// It clashes with how things are now.
    Conflict = 4,
    /// It is over a limit.
    Limit = 5,
    /// The guest isn't loaded or isn't running, or something else that is needed can't be had.
    Unavailable = 6,
    /// The guest trapped, or went over its fuel or memory.
    Faulted = 7,
    /// A guest's command returned an error.
    Failed = 8,
    /// No host has this number: it has been stopped, or was never made.
    NoHost = 9,
    /// The host is in another call.
    Busy = 10,
    /// The library has a bug. The host is lost, and its number gives this code until it is stopped.
    Panicked = 11,
}

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

#[derive(Debug)]
pub(crate) struct Failure {
    status: PetwrightStatus,
    message: String,
}

impl Failure {
    pub(crate) fn new(status: PetwrightStatus, message: impl Into<String>) -> Self {
        Self { status, message: message.into() }
    }

    pub(crate) fn invalid(message: impl Into<String>) -> Self {
        Self::new(PetwrightStatus::Invalid, message)
    }
}

impl From<petwright::Error> for Failure {
    fn from(error: petwright::Error) -> Self {
        let status = match error.kind() {
            ErrorKind::Invalid => PetwrightStatus::Invalid,
            ErrorKind::Gone => PetwrightStatus::Gone,
            ErrorKind::Denied => PetwrightStatus::Denied,
            ErrorKind::Conflict => PetwrightStatus::Conflict,
            ErrorKind::Limit => PetwrightStatus::Limit,
            ErrorKind::Unavailable => PetwrightStatus::Unavailable,
            ErrorKind::Faulted => PetwrightStatus::Faulted,
            _ => PetwrightStatus::Failed,
        };
        Self::new(status, error.to_string())
    }
}

/// Runs the body of an exported function, and keeps the message if it fails.
pub(crate) fn status_of(body: impl FnOnce() -> Result) -> PetwrightStatus {
    // A panic leaves nothing half changed in reach, since `hosts` never takes back a host that was in use.
    let failure = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return PetwrightStatus::Ok,
        Ok(Err(failure)) => failure,
        Err(panic) => {
            let cause = panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Failure::new(PetwrightStatus::Panicked, format!("petwright panicked: {}", cause.unwrap_or("no message")))
        }
    };
    results::keep_error(failure.message);
    failure.status
}
