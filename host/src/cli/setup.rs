//! The flags with which `run` and `serve` change a scenario's guests, seed and species.

use std::path::{Path, PathBuf};

use anyhow::Result;
use petwright::SpeciesTable;
use petwright::scenario::Runner;

#[derive(clap::Args)]
pub struct SetupArgs {
    /// Load this guest too, in place of any of the same name (repeatable)
    #[arg(long = "guest", value_name = "FILE.wasm")]
    guests: Vec<PathBuf>,
    /// Override the scenario's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Use this species table in place of the built-in one
    #[arg(long, value_name = "FILE")]
    pub species: Option<PathBuf>,
}

impl SetupArgs {
    pub fn files(&self) -> impl Iterator<Item = &Path> {
        self.guests.iter().chain(&self.species).map(PathBuf::as_path)
    }

    pub fn apply(&self, runner: &mut Runner) -> Result<()> {
        if let Some(file) = &self.species {
            runner.set_species(SpeciesTable::open(file)?);
        }
        for file in &self.guests {
            let plugin = runner.open_guest(file)?;
            runner.add_guest(plugin);
        }
        if let Some(seed) = self.seed {
            runner.set_seed(seed);
        }
        Ok(())
    }
}
