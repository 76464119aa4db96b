//! Waits for files to change. It polls, which copes with editors that save by renaming and with files
//! that don't exist yet.

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

const POLL_INTERVAL: Duration = Duration::from_millis(150);

/// Some files as they were at one moment. One that was missing has no stamp.
#[derive(PartialEq)]
pub struct WatchedFiles(Vec<(PathBuf, Option<FileStamp>)>);

#[derive(Clone, Copy, PartialEq)]
struct FileStamp {
    modified: SystemTime,
    bytes: u64,
}

impl FileStamp {
    fn of(file: &Path) -> Option<Self> {
        let found = file.metadata().ok()?;
        Some(Self { modified: found.modified().ok()?, bytes: found.len() })
    }
}

impl WatchedFiles {
    pub fn of(files: Vec<PathBuf>) -> Self {
        Self(files.into_iter().map(|file| (file.clone(), FileStamp::of(&file))).collect())
    }

    /// Takes the files that a run turned out to need. Those already here keep the stamps from before it.
    pub fn set_files(&mut self, files: Vec<PathBuf>) {
        let mut updated = Self::of(files);
        for (file, stamp) in &mut updated.0 {
            if let Some((_, earlier)) = self.0.iter().find(|(known, _)| known == file) {
                *stamp = *earlier;
            }
        }
        *self = updated;
    }

    /// Returns once something has changed and then held still, so that a file being written is left to finish.
    pub fn wait_for_change(&mut self, files: impl Fn() -> Vec<PathBuf>) {
        let mut has_changed = false;
        loop {
            std::thread::sleep(POLL_INTERVAL);
            let now = Self::of(files());
            if now != *self {
                *self = now;
                has_changed = true;
            } else if has_changed {
                return;
            }
        }
    }
}
