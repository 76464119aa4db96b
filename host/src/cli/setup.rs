//! The flags that change a scenario's guests, mods, seed and species.

use std::path::PathBuf;

use anyhow::Result;
use petwright::SpeciesTable;
use petwright::internal::mods;
use petwright::scenario::Runner;

#[derive(clap::Args)]
pub struct SetupArgs {
    #[command(flatten)]
    pub guests: GuestArgs,
    /// Override the scenario's seed
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
}

impl SetupArgs {
    pub fn apply(&self, runner: &mut Runner) -> Result<()> {
        if let Some(seed) = self.seed {
            runner.set_seed(seed);
        }
        self.guests.apply(runner)
    }
}

#[derive(clap::Args)]
pub struct GuestArgs {
    /// Load this guest too, in place of any of the same name (repeatable)
    #[arg(long = "guest", value_name = "FILE.wasm")]
    pub builds: Vec<PathBuf>,
    /// Load each *.wasm in this folder, with only the grants that its mods.json allows
    #[arg(long, value_name = "DIR", value_hint = clap::ValueHint::DirPath)]
    pub mods: Option<PathBuf>,
    /// Use this species table in place of the built-in one
    #[arg(long, value_name = "FILE")]
    pub species: Option<PathBuf>,
}

impl GuestArgs {
    pub fn files(&self) -> Vec<PathBuf> {
        let mut files: Vec<_> = self.builds.iter().chain(&self.species).cloned().collect();
        if let Some(folder) = &self.mods {
            files.extend(mods::files_of_folder(folder));
        }
        files
    }

    pub fn apply(&self, runner: &mut Runner) -> Result<()> {
        self.apply_species(runner)?;
        for file in &self.builds {
            let plugin = runner.open_guest(file)?;
            runner.add_guest(plugin);
        }
        if let Some(folder) = &self.mods {
            mods::set_folder(runner, folder);
        }
        Ok(())
    }

    pub fn apply_species(&self, runner: &mut Runner) -> Result<()> {
        if let Some(file) = &self.species {
            runner.set_species(SpeciesTable::open(file)?);
        }
        Ok(())
    }
}
