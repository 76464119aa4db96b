use std::fmt;

use crate::bindings::wit::types as wit;

/// The result of anything that the host may refuse.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why something was not done.
///
/// Tell errors apart by their [code](Self::code), as the message is for people.
///
/// ```
/// use petwright_sdk::{Error, Result};
///
/// fn feed(is_owner: bool) -> Result<()> {
///     if !is_owner {
///         return Err(Error::denied("only its owner may feed it"));
///     }
///     Ok(())
/// }
///
/// let error = feed(false).unwrap_err();
/// assert_eq!(error.code(), "denied");
/// assert_eq!(error.to_string(), "only its owner may feed it");
/// assert!(!error.is_gone());
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    code: String,
    message: String,
    pub(crate) config_path: Option<String>,
}

impl Error {
    /// An error of the guest's own, such as a command's refusal.
    pub fn new(message: impl Into<String>) -> Self {
        Self { code: "failed".into(), message: message.into(), config_path: None }
    }

    /// A refusal because of who is asking, which a game can tell from other failures.
    pub fn denied(message: impl Into<String>) -> Self {
        Self { code: "denied".into(), ..Self::new(message) }
    }

    /// A mistake in the config, at a JSON pointer such as `/scale/min`. Returned from
    /// [`Guest::start`](crate::Guest::start), it is shown with its line and column.
    pub fn in_config(path: impl Into<String>, message: impl Into<String>) -> Self {
        Self { config_path: Some(path.into()), ..Self::new(message) }
    }

    /// The word for its cause, such as `denied` or `invalid`. A later host may have more.
    pub fn code(&self) -> &str {
        &self.code
    }

    /// Whether an entity wasn't there.
    pub fn is_gone(&self) -> bool {
        self.code == "gone"
    }

    /// Whether it clashed with how things are now, as a stale write to the store does.
    pub fn is_conflict(&self) -> bool {
        self.code == "conflict"
    }

    /// Whether it went over a limit. It may work on a later tick.
    pub fn is_limit(&self) -> bool {
        self.code == "limit"
    }

    /// Whether the guest that was asked faulted as it ran.
    pub fn is_faulted(&self) -> bool {
        self.code == "faulted"
    }

    /// Whether it needed a guest, a chunk or a stored value that isn't loaded.
    pub fn is_unavailable(&self) -> bool {
        self.code == "unavailable"
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

impl From<wit::Error> for Error {
    fn from(wit::Error { code, message }: wit::Error) -> Self {
        Self { code, message, config_path: None }
    }
}

impl From<Error> for wit::Error {
    fn from(Error { code, message, .. }: Error) -> Self {
        Self { code, message }
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        Self { code: "invalid".into(), ..Self::new(error.to_string()) }
    }
}
