//! The guest files that runs have asked for, each with its last good build, which `--watch` falls back on.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use petwright::scenario::Runner;
use petwright::{Compiler, InputError, Plugin};

#[derive(Clone)]
pub struct GuestBuilds {
    compiler: Compiler,
    last_good: Arc<Mutex<BTreeMap<PathBuf, Option<Plugin>>>>,
}

impl GuestBuilds {
    pub fn new(compiler: Compiler) -> Self {
        Self { compiler, last_good: Arc::default() }
    }

    /// A runner that reads each file afresh.
    pub fn runner(&self) -> Runner {
        let mut runner = Runner::new(self.compiler.clone());
        let builds = self.clone();
        runner.set_guest_opener(move |file| builds.open(file));
        runner
    }

    /// Every file that was asked for, usable or not.
    pub fn files(&self) -> Vec<PathBuf> {
        self.lock().keys().cloned().collect()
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
