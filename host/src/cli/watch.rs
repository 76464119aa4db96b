//! Waits for files to change. It polls, which copes with editors that save by renaming and with files
//! that don't exist yet.

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

const POLL: Duration = Duration::from_millis(150);

#[derive(PartialEq)]
pub struct Snapshot(Vec<(PathBuf, Option<(SystemTime, u64)>)>);

impl Snapshot {
    pub fn of(files: Vec<PathBuf>) -> Self {
        let stamp = |file: &PathBuf| file.metadata().and_then(|found| Ok((found.modified()?, found.len()))).ok();
        Self(files.into_iter().map(|file| (file.clone(), stamp(&file))).collect())
    }

    /// Adds the files that a run turned out to need. Those already here keep the stamps from before it.
    pub fn widen(&mut self, files: Vec<PathBuf>) {
        let mut wider = Self::of(files);
        for (file, stamp) in &mut wider.0 {
            *stamp = self.0.iter().find(|(known, _)| known == file).map_or(*stamp, |(_, earlier)| *earlier);
        }
        *self = wider;
    }

    /// Returns once something has changed and then held still, so that a file being written is left to finish.
    pub fn wait_for_change(&mut self, files: impl Fn() -> Vec<PathBuf>) {
        let mut has_changed = false;
        loop {
            std::thread::sleep(POLL);
            let now = Self::of(files());
            if now != *self {
                (*self, has_changed) = (now, true);
            } else if has_changed {
                return;
            }
        }
    }
}
