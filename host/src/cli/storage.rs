//! The flags that say what outlasts a run.

use anyhow::Result;
use petwright::Store;
use petwright::scenario::Runner;

#[derive(clap::Args)]
pub struct Storage {
    /// Keep guests' values in this SQLite file, or at mysql://user:password@host/database
    #[arg(long, value_name = "PATH|URL", env = "PETWRIGHT_STORE", hide_env_values = true)]
    pub store: Option<String>,
}

impl Storage {
    /// `default` is the store to use if none was asked for.
    pub fn configure(&self, runner: &mut Runner, default: Option<&str>) -> Result<()> {
        if let Some(location) = self.store.as_deref().filter(|location| !location.is_empty()).or(default) {
            runner.set_store(Store::open(location)?);
        }
        Ok(())
    }
}
