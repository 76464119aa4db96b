//! The guest files that runs have asked for, each with its last good build, which `--watch` falls back on.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use petwright::internal::mods;
use petwright::scenario::Runner;
use petwright::{Compiler, InputError, Plugin};

#[derive(Clone)]
pub struct GuestBuilds {
    compiler: Compiler,
    last_good: Arc<Mutex<BTreeMap<PathBuf, Option<Plugin>>>>,
    mods_folders: Arc<Mutex<BTreeSet<PathBuf>>>,
}

impl GuestBuilds {
    pub fn new(compiler: Compiler) -> Self {
        Self { compiler, last_good: Arc::default(), mods_folders: Arc::default() }
    }

    /// A runner that reads each file afresh.
    pub fn runner(&self) -> Runner {
        let mut runner = Runner::new(self.compiler.clone());
        let builds = self.clone();
        runner.set_guest_opener(move |file| builds.open(file));
        runner
    }

    pub fn note_mods_folders(&self, runner: &Runner) {
        self.mods_folders.lock().unwrap_or_else(PoisonError::into_inner).extend(mods::folders_used(runner).cloned());
    }

    /// Every file that was asked for, usable or not, and all that is now in the mods folders.
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files: Vec<_> = self.lock().keys().cloned().collect();
        for folder in self.mods_folders.lock().unwrap_or_else(PoisonError::into_inner).iter() {
            files.extend(mods::files_of_folder(folder));
        }
        files
    }

    fn open(&self, file: &Path) -> Result<Plugin, InputError> {
        let mut builds = self.lock();
        match (self.compiler.open(file), builds.entry(file.into()).or_default()) {
            (Ok(plugin), last_good) => Ok(last_good.insert(plugin).clone()),
            (Err(error), Some(last_good)) => {
                tracing::warn!("{error}; its last good build runs instead");
                Ok(last_good.clone())
            }
            (Err(error), None) => Err(error),
        }
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<PathBuf, Option<Plugin>>> {
        self.last_good.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
