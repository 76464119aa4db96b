//! Watches guests' files, and compiles each new build away from the tick.

use std::path::PathBuf;
use std::sync::mpsc::SyncSender;
use std::time::SystemTime;

use petwright::Compiler;

use super::world_thread::WorldInput;
use crate::watch::WatchedFiles;

/// `read_at` is no later than when the running build was read, as the file may have changed while that compiled.
pub fn watch(file: PathBuf, read_at: SystemTime, compiler: Compiler, world: SyncSender<WorldInput>) {
    std::thread::spawn(move || {
        let files = || vec![file.clone()];
        let mut watched = WatchedFiles::of(files());
        let modified = file.metadata().and_then(|found| found.modified());
        let has_changed_already = modified.is_ok_and(|modified| modified > read_at);
        if !has_changed_already {
            watched.wait_for_change(files);
        }
        while world.send(WorldInput::Built { file: file.clone(), build: compiler.open(&file) }).is_ok() {
            watched.wait_for_change(files);
        }
    });
}
