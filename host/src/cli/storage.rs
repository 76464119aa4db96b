//! The flags that say what outlasts a run.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail};
use petwright::scenario::Runner;
use petwright::{Snapshot, Store};

use crate::output::{OutputFile, belongs_to_database, is_same_file, refuse_same_files};

#[derive(clap::Args)]
pub struct StorageArgs {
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

impl StorageArgs {
    /// Refuses to write over an input, or to write two things to one file. A snapshot may replace the one that was
    /// restored. `default_store` is the one in use, if `--store` didn't give it.
    pub fn refuse_overwrites<'a>(
        &self,
        default_store: Option<&Path>,
        others: &[(&str, Option<&Path>)],
        inputs: impl Iterator<Item = &'a Path>,
    ) -> Result<()> {
        let store = ("the store", default_store.or(self.store.as_deref().map(Path::new)));
        refuse_same_files(&[&[store], others].concat(), self.restore.as_deref().into_iter())?;
        // A scenario may name the snapshot that it restores, too.
        for &(what, file) in others {
            if let Some(file) = file
                && Snapshot::open(file).is_ok()
            {
                bail!("{}: {what} would overwrite a snapshot", file.display());
            }
        }
        refuse_same_files(&[&[store, ("the snapshot", self.save.as_deref())], others].concat(), inputs)
    }

    /// Refuses to write over any database: it may be another server's store, which no copy would save.
    pub fn refuse_overwriting_databases(&self, others: &[(&str, Option<&Path>)]) -> Result<()> {
        for &(what, file) in others.iter().chain(&[("the snapshot", self.save.as_deref())]) {
            if let Some(file) = file
                && belongs_to_database(file)
            {
                bail!("{}: {what} would overwrite a database", file.display());
            }
        }
        Ok(())
    }

    /// Whether the world is saved to the file that it was restored from.
    pub fn saves_over(&self, restored: Option<&Path>) -> bool {
        self.save.as_deref().zip(restored).is_some_and(|(saved, restored)| is_same_file(saved, restored))
    }

    /// Refuses now whatever couldn't be used later.
    pub fn configure(&self, runner: &mut Runner) -> Result<()> {
        if let Some(file) = &self.restore {
            runner.set_snapshot(Snapshot::open(file)?);
        }
        if let Some(file) = &self.save {
            OutputFile::new("the snapshot", file)?;
            if self.save != self.restore && file.metadata().is_ok_and(|found| found.len() > 0 || !found.is_file()) {
                Snapshot::open(file)?;
            }
        }
        if let Some(location) = &self.store
            && !location.is_empty()
        {
            runner.set_store(Store::open(location)?);
        }
        Ok(())
    }
}
