use std::fmt;

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

/// Why the host did not do what it was asked.
///
/// Tell errors apart by their [kind](Self::kind), as the message is for people.
///
/// ```
/// use petwright::{Action, ErrorKind, Host};
///
/// let mut host = Host::builder().build()?;
/// let error = host.apply(&Action::remove("rex")).unwrap_err();
///
/// assert_eq!(error.kind(), ErrorKind::Gone);
/// assert!(error.to_string().contains("rex"));
/// # Ok::<(), petwright::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<ErrorDetails>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct ErrorDetails {
    kind: ErrorKind,
    message: String,
    /// The keys and indexes that lead to the value at fault, when the input was JSON.
    path: Vec<String>,
    blames_key: bool,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// A name or value makes no sense.
    Invalid,
    /// The entity isn't there.
    Gone,
    /// The caller may not do this.
    Denied,
    /// It clashes with how things are now.
    Conflict,
    /// It is over a limit.
    Limit,
    /// The guest isn't loaded, or isn't running.
    Unavailable,
    /// The guest trapped, or went over its fuel or memory.
    Faulted,
    /// A guest's command returned an error.
    Failed,
}

impl ErrorKind {
    /// The word for it in the WIT and on the game bridge, such as `gone`.
    pub fn code(self) -> &'static str {
        Self::CODES.iter().find(|(kind, _)| *kind == self).map_or("failed", |(_, code)| code)
    }

    pub(crate) fn from_code(code: &str) -> Self {
        Self::CODES.iter().find(|(_, known)| *known == code).map_or(Self::Failed, |(kind, _)| *kind)
    }

    const CODES: [(Self, &str); 7] = [
        (Self::Invalid, "invalid"),
        (Self::Gone, "gone"),
        (Self::Denied, "denied"),
        (Self::Conflict, "conflict"),
        (Self::Limit, "limit"),
        (Self::Unavailable, "unavailable"),
        (Self::Faulted, "faulted"),
    ];
}

/// Builds an [`Error`] from a kind and a format string.
macro_rules! error {
    ($kind:ident, $($format:tt)+) => {
        $crate::Error::new($crate::ErrorKind::$kind, format!($($format)+))
    };
}

/// Returns early with an [`Error`].
macro_rules! bail {
    ($($error:tt)+) => { return Err($crate::error::error!($($error)+).into()) };
}

pub(crate) use {bail, error};

impl Error {
    /// An error with this kind and message.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(ErrorDetails { kind, message: message.into(), path: Vec::new(), blames_key: false }))
    }

    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// Records that the fault lies under this key or index.
    pub(crate) fn at(mut self, segment: impl ToString) -> Self {
        self.0.path.insert(0, segment.to_string());
        self
    }

    /// Records that the fault is this key itself.
    pub(crate) fn at_key(mut self, key: &str) -> Self {
        self.0.blames_key = true;
        self.at(key)
    }

    pub(crate) fn context(mut self, context: impl fmt::Display) -> Self {
        self.0.message = format!("{context}: {}", self.0.message);
        self
    }

    /// Puts the path into the message, for input that has no file to point into.
    pub(crate) fn with_path_spelt_out(mut self) -> Self {
        match std::mem::take(&mut self.0.path).join(".") {
            path if path.is_empty() => self,
            path => self.context(format_args!("`{path}`")),
        }
    }

    pub(crate) fn path(&self) -> &[String] {
        &self.0.path
    }

    pub(crate) fn blames_key(&self) -> bool {
        self.0.blames_key
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

/// [`Error::at`] for results.
pub(crate) trait At {
    fn at(self, segment: impl ToString) -> Self;
}

impl<T> At for Result<T> {
    fn at(self, segment: impl ToString) -> Self {
        self.map_err(|error| error.at(segment))
    }
}
