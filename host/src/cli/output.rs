//! The files that a command writes: kept apart from its inputs and from each other, and replaced whole.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use petwright::internal::file;

use crate::old_files::{head_of, keep_old_unless};

/// Refuses outputs that would overwrite an input or each other. Each comes with its name, such as "the trace".
pub fn refuse_same_files<'a>(outputs: &[(&str, Option<&Path>)], inputs: impl Iterator<Item = &'a Path>) -> Result<()> {
    let mut taken: Vec<_> = inputs.map(|input| ("an input", input)).collect();
    for &(what, path) in outputs {
        let Some(path) = path else { continue };
        if let Some((other, _)) = taken.iter().find(|(_, taken)| is_same_file(taken, path) && !is_device(taken)) {
            bail!("{}: {what} would overwrite {other}", path.display());
        }
        taken.push((what, path));
    }
    Ok(())
}

/// Whether these are names of one file, which needn't exist yet.
pub fn is_same_file(one: &Path, other: &Path) -> bool {
    // Neither is opened, since closing a file drops the locks that SQLite has on it.
    #[cfg(unix)]
    if let (Ok(one), Ok(other)) = (one.metadata(), other.metadata()) {
        use std::os::unix::fs::MetadataExt;
        return one.dev() == other.dev() && one.ino() == other.ino();
    }
    resolve(one) == resolve(other)
}

/// Whether this is a SQLite database, or one of the files that SQLite keeps beside one.
pub fn belongs_to_database(path: &Path) -> bool {
    let path = resolve(path);
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let mut databases = ["", "-wal", "-shm", "-journal"].into_iter().filter_map(|ending| name.strip_suffix(ending));
    databases.any(|database| head_of(&path.with_file_name(database)).starts_with("SQLite format 3\0"))
}

/// A file that is written all at once, so that a reader finds either the old one or the new.
pub struct OutputFile {
    what: &'static str,
    path: PathBuf,
}

impl OutputFile {
    /// Fails now, before any work is done, if the file couldn't be written later.
    pub fn new(what: &'static str, path: &Path) -> Result<Self> {
        let output = Self { what, path: path.into() };
        output.check().with_context(|| output.failure_context())?;
        Ok(output)
    }

    /// Keeps the file that is there, unless `is_same_kind` knows it by its start.
    pub fn write(&self, bytes: &[u8], is_same_kind: fn(&str) -> bool) -> Result<()> {
        keep_old_unless(&self.path, is_same_kind)?;
        self.replace(bytes).with_context(|| self.failure_context())
    }

    fn replace(&self, bytes: &[u8]) -> io::Result<()> {
        self.check()?;
        if is_device(&self.path) {
            fs::write(&self.path, bytes)
        } else {
            file::replace(&self.path, |writer| writer.write_all(bytes))
        }
    }

    /// Tries a draft, unless this is a device or a pipe: those are written directly.
    fn check(&self) -> io::Result<()> {
        let refuse = |why: &str| Err(io::Error::other(why));
        if self.path == Path::new("-") {
            return refuse("it needs a file's name, not `-`");
        }
        let target = resolve(&self.path);
        if target.is_dir() || self.path.to_string_lossy().ends_with(std::path::is_separator) {
            return refuse("that is a folder");
        }
        if is_device(&self.path) {
            return Ok(());
        }
        if !target.parent().is_some_and(Path::is_dir) {
            return refuse("there is no such folder");
        }
        match self.path.metadata() {
            Ok(found) if found.permissions().readonly() => return refuse("the file is read-only"),
            Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
            _ => {}
        }
        file::draft_for(&self.path)?;
        Ok(())
    }

    fn failure_context(&self) -> String {
        format!("{}: {} can't be written", self.path.display(), self.what)
    }
}

/// One spelling for a file, whether or not it exists yet.
fn resolve(path: &Path) -> PathBuf {
    let in_its_folder = || {
        let path = file::target_of(path).ok()?;
        Some(path.parent()?.canonicalize().ok()?.join(path.file_name()?))
    };
    path.canonicalize().ok().or_else(in_its_folder).unwrap_or_else(|| path.into())
}

fn is_device(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| !found.is_file() && !found.is_dir())
}
