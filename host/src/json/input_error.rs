//! The error for a file that a person gave.

use std::fmt;
use std::path::{Path, PathBuf};

use crate::model::name;

/// How many files of a folder are looked at for a hint.
const MAX_NEIGHBOURS: usize = 10_000;

/// A file that can't be used, and where in it the trouble is.
///
/// It has no position if the whole file is at fault, and no excerpt of a line that might hold a password.
///
/// ```
/// use petwright::Compiler;
/// use petwright::scenario::Runner;
///
/// let scenario = br#"{"guests": [], "sead": 7, "steps": []}"#;
/// let error = Runner::new(Compiler::new()?).read("typo.json", scenario).expect_err("`sead` is no key");
/// assert_eq!(error.position, Some((1, 16)));
/// assert!(error.to_string().starts_with("typo.json:1:16: unknown key `sead`"));
/// # Ok::<(), petwright::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct InputError {
    /// The file, as it was named.
    pub file: PathBuf,
    /// The line and column, from 1, unless the whole file is at fault.
    pub position: Option<(usize, usize)>,
    /// What is wrong.
    pub message: String,
    /// The text on that line just before the position, and from it on.
    pub excerpt: Option<(String, String)>,
}

impl InputError {
    pub(crate) fn whole_file(file: &Path, message: impl fmt::Display) -> Self {
        Self { file: file.into(), position: None, message: message.to_string(), excerpt: None }
    }

    /// Says why a file can't be read, and which of its neighbours may have been meant.
    pub(crate) fn unreadable(file: &Path, cause: &std::io::Error) -> Self {
        if cause.kind() != std::io::ErrorKind::NotFound {
            return Self::whole_file(file, format_args!("can't be read: {cause}"));
        }
        let folder = file.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
        let listing = std::fs::read_dir(folder).into_iter().flatten().flatten().take(MAX_NEIGHBOURS);
        let neighbours = listing.map(|neighbour| neighbour.file_name().to_string_lossy().into_owned());
        let wanted = file.file_name().unwrap_or_default().to_string_lossy();
        match name::nearest(&wanted, neighbours) {
            Some(same) if same == wanted => Self::whole_file(file, "this is a link to a file that isn't there"),
            Some(similar) => Self::whole_file(file, format_args!("no such file; did you mean `{similar}`?")),
            None => Self::whole_file(file, "no such file"),
        }
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.file.display())?;
        if let Some((line, column)) = self.position {
            write!(f, ":{line}:{column}")?;
        }
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for InputError {}
