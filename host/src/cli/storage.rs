//! The flags that say what outlasts a run.

use std::path::{Path, PathBuf};

use anyhow::Result;
use petwright::scenario::Runner;
use petwright::{Snapshot, Store};

use crate::output::Output;

#[derive(clap::Args)]
pub struct Storage {
    /// Keep guests' values in this SQLite file, or at mysql://user:password@host/database
    #[arg(long, value_name = "PATH|URL", env = "PETWRIGHT_STORE", hide_env_values = true)]
    pub store: Option<String>,
    /// Write a snapshot of the world at the end
    #[arg(long, value_name = "FILE")]
    pub save: Option<PathBuf>,
    /// Start from a snapshot, whose worlds and entities take the place of the scenario's own
    #[arg(long, value_name = "FILE")]
    pub restore: Option<PathBuf>,
}

impl Storage {
    /// The files that no other output may overwrite. A snapshot may replace the one that was restored.
    pub fn outputs(&self) -> [(&'static str, Option<&Path>); 2] {
        [("the store", self.store.as_deref().map(Path::new)), ("the snapshot", self.save.as_deref())]
    }

    /// Refuses now whatever couldn't be used later. `default` is the store to use if none was asked for.
    pub fn configure(&self, runner: &mut Runner, default: Option<&str>) -> Result<()> {
        if let Some(file) = &self.restore {
            runner.set_snapshot(Snapshot::open(file)?);
        }
        if let Some(file) = self.save.as_ref().filter(|_| self.save != self.restore) {
            Output::new("the snapshot", file)?;
            if file.metadata().is_ok_and(|found| found.len() > 0 || !found.is_file()) {
                Snapshot::open(file)?;
            }
        }
        if let Some(location) = self.store.as_deref().filter(|location| !location.is_empty()).or(default) {
            runner.set_store(Store::open(location)?);
        }
        Ok(())
    }
}
