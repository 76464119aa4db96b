//! Keeps a copy of a file that is about to be replaced, and that someone may still want.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::SystemTime;

use anyhow::{Context, Result};
use petwright::internal::file::{draft_for, sync_folder_of};
use petwright::internal::plain;

use crate::output::is_same_file;

/// Enough of a file's start to tell what wrote it.
const HEAD_BYTES: u64 = 512;

/// A file that is saved to again and again, and that another program may write between two saves.
#[derive(Clone)]
pub struct SaveFile {
    path: PathBuf,
    last_seen: Arc<Mutex<Option<Stamp>>>,
}

#[derive(PartialEq)]
struct Stamp {
    bytes: u64,
    modified_at: SystemTime,
}

impl SaveFile {
    pub fn new(path: &Path) -> Self {
        Self { path: path.into(), last_seen: Arc::new(Mutex::new(stamp_of(path))) }
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Keeps the file that is there, if it has changed since it was last seen, and then has `write` replace it.
    pub fn save(&self, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
        let mut last_seen = self.last_seen.lock().unwrap_or_else(PoisonError::into_inner);
        if stamp_of(&self.path) != *last_seen {
            keep_old(&self.path, "since another program wrote it while this one ran")?;
        }
        write(&self.path)?;
        *last_seen = stamp_of(&self.path);
        Ok(())
    }
}

fn stamp_of(file: &Path) -> Option<Stamp> {
    let found = file.metadata().ok()?;
    Some(Stamp { bytes: found.len(), modified_at: found.modified().ok()? })
}

/// Copies the file to the first free `NAME.old-N`, and says so and why. A missing or empty file needs no copy.
pub fn keep_old(file: &Path, why: &str) -> Result<()> {
    if !has_content(file) {
        return Ok(());
    }
    let copy = copy_beside(file)
        .with_context(|| format!("{}: the file that is there can't be kept, so it is left alone", file.display()))?;
    tracing::warn!("{}", plain(format_args!("{}: the old file is kept as {}, {why}", file.display(), copy.display())));
    Ok(())
}

/// As [`keep_old`], unless the file's start shows it to be an earlier output of the kind that will replace it.
pub fn keep_old_unless(file: &Path, is_same_kind: fn(&str) -> bool) -> Result<()> {
    if is_same_kind(&head_of(file)) {
        return Ok(());
    }
    keep_old(file, "since it is another kind of file")
}

/// Empty for what can't be read, and for a pipe or a device, where reading would wait or take something away.
pub fn head_of(file: &Path) -> String {
    let mut head = Vec::new();
    if has_content(file) {
        let _ = File::open(file).and_then(|opened| opened.take(HEAD_BYTES).read_to_end(&mut head));
    }
    String::from_utf8_lossy(&head).into_owned()
}

fn has_content(file: &Path) -> bool {
    file.metadata().is_ok_and(|found| found.is_file() && found.len() > 0)
}

/// An earlier copy with the same bytes will do.
fn copy_beside(file: &Path) -> io::Result<PathBuf> {
    let (mut draft, original) = draft_for(file)?;
    io::copy(&mut File::open(&original)?, draft.as_file_mut())?;
    draft.as_file().sync_all()?;
    let mut number = 1_u64;
    loop {
        let copy = original.with_added_extension(format!("old-{number}"));
        match draft.persist_noclobber(&copy) {
            Ok(_) => {
                sync_folder_of(&copy)?;
                return Ok(copy);
            }
            Err(refused) if refused.error.kind() == ErrorKind::AlreadyExists => draft = refused.file,
            Err(refused) => return Err(refused.error),
        }
        if is_copy_of(&original, &copy).unwrap_or(false) {
            return Ok(copy);
        }
        number += 1;
    }
}

fn is_copy_of(original: &Path, copy: &Path) -> io::Result<bool> {
    // A link to the original would change with it.
    let found = copy.symlink_metadata()?;
    if !found.is_file() || found.len() != original.metadata()?.len() || is_same_file(original, copy) {
        return Ok(false);
    }
    let mut original = BufReader::new(File::open(original)?);
    let mut copy = File::open(copy)?;
    loop {
        let expected = original.fill_buf()?;
        if expected.is_empty() {
            return Ok(true);
        }
        let mut found = vec![0; expected.len()];
        copy.read_exact(&mut found)?;
        if found != expected {
            return Ok(false);
        }
        original.consume(found.len());
    }
}
