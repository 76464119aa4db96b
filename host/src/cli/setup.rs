//! The flags with which `run` and `serve` change a scenario's guests, mods, seed and species.

use std::path::PathBuf;

use anyhow::Result;
use petwright::SpeciesTable;
use petwright::internal::mods;
use petwright::scenario::Runner;

#[derive(clap::Args)]
pub struct SetupArgs {
    /// Load this guest too, in place of any of the same name (repeatable)
    #[arg(long = "guest", value_name = "FILE.wasm")]
    guests: Vec<PathBuf>,
    /// Load each *.wasm in this folder, with only the grants that its mods.json allows
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    mods: Option<PathBuf>,
    /// Override the scenario's seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Use this species table in place of the built-in one
    #[arg(long, value_name = "FILE")]
    pub species: Option<PathBuf>,
}

impl SetupArgs {
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files: Vec<_> = self.guests.iter().chain(&self.species).cloned().collect();
        if let Some(folder) = &self.mods {
            files.extend(mods::files_of_folder(folder));
        }
        files
    }

    pub fn apply(&self, runner: &mut Runner) -> Result<()> {
        if let Some(file) = &self.species {
            runner.set_species(SpeciesTable::open(file)?);
        }
        for file in &self.guests {
            let plugin = runner.open_guest(file)?;
            runner.add_guest(plugin);
        }
        if let Some(folder) = &self.mods {
            mods::set_folder(runner, folder);
        }
        if let Some(seed) = self.seed {
            runner.set_seed(seed);
        }
        Ok(())
    }
}
