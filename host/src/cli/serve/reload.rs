//! Watches guests' files, and compiles each new build away from the tick.

use std::path::PathBuf;
use std::sync::mpsc::SyncSender;
use std::time::SystemTime;

use petwright::Compiler;

use super::game::Input;
use crate::watch::Snapshot;

/// `read_at` is no later than when the running build was read, as the file may have changed while that compiled.
pub fn watch(file: PathBuf, read_at: SystemTime, compiler: Compiler, world: SyncSender<Input>) {
    std::thread::spawn(move || {
        let files = || vec![file.clone()];
        let mut seen = Snapshot::of(files());
        if !file.metadata().and_then(|found| found.modified()).is_ok_and(|changed| changed > read_at) {
            seen.wait_for_change(files);
        }
        while world.send(Input::Built { file: file.clone(), build: compiler.open(&file) }).is_ok() {
            seen.wait_for_change(files);
        }
    });
}
