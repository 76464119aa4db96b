//! Text for the operator, which appears in the trace as `log` events.

use crate::Result;
use crate::bindings::wit::log::{Level, write};

/// Detail that the timeline leaves out.
pub fn debug(text: &str) {
    write(Level::Debug, text);
}

/// Something worth knowing.
pub fn info(text: &str) {
    write(Level::Info, text);
}

/// Something that may be a mistake.
pub fn warn(text: &str) {
    write(Level::Warn, text);
}

/// Something that went wrong.
pub fn error(text: &str) {
    write(Level::Error, text);
}

/// Logs a failure, unless it is only that an entity has gone. It keeps one pet's trouble from stopping a loop.
pub fn unless_gone(outcome: Result<()>) {
    if let Some(failure) = outcome.err().filter(|failure| !failure.is_gone()) {
        error(&failure.to_string());
    }
}
