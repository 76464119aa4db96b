//! Watches guests' files and the mods folder, and compiles each new build away from the tick.

use std::path::PathBuf;
use std::sync::mpsc::SyncSender;
use std::time::SystemTime;

use petwright::Compiler;
use petwright::internal::mods::{ModFolder, files_of_folder};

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

/// It looks once at the start, as the folder may have changed while its mods compiled.
pub fn watch_mods(mut folder: ModFolder, compiler: Compiler, world: SyncSender<WorldInput>) {
    std::thread::spawn(move || {
        let path = folder.path().to_owned();
        let files = || files_of_folder(&path);
        let mut watched = WatchedFiles::of(files());
        loop {
            if folder.reread(&compiler) && world.send(WorldInput::Mods(folder.clone())).is_err() {
                return;
            }
            watched.wait_for_change(files);
        }
    });
}
