//! The flags of `petwright serve`, and the world that they start.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use petwright::internal::{is_restored_from_a_mirror, mods, restored_file_of_live, use_live_time_limits};
use petwright::scenario::{Layers, Live, Runner};
use petwright::{Mirror, Plugin};
use serde_json::{Value, json};

use super::access::Secret;
use crate::old_files::keep_old;
use crate::output::OutputFile;
use crate::setup::SetupArgs;
use crate::storage::StorageArgs;
use crate::tour;

const DEFAULT_STORE: &str = "petwright.db";

#[derive(clap::Args)]
#[command(after_help = "The store is petwright.db, unless --store or the file's `store` names another.")]
pub struct ServeArgs {
    /// A scenario to start from, whose steps are left out [default: the tour's house]
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,
    /// Mirror a game that connects over HTTP, in place of the playground
    #[arg(long, conflicts_with = "permissions")]
    bridge: bool,
    /// Take the token from this file, which is made if it isn't there [default: a new token each time]
    #[arg(long, value_name = "FILE")]
    token_file: Option<PathBuf>,
    /// The port to listen on, on 127.0.0.1; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = 7387)]
    pub port: u16,
    #[command(flatten)]
    setup: SetupArgs,
    /// Set one key of a guest's config, such as pets.scale.max=200 (repeatable)
    #[arg(long = "config", value_name = "GUEST.KEY=VALUE", value_parser = GuestSetting::parse)]
    configs: Vec<GuestSetting>,
    /// Set one of a guest's limits, such as mine.memory_mib=64 (repeatable)
    #[arg(long = "limit", value_name = "GUEST.KEY=VALUE", value_parser = GuestSetting::parse)]
    limits: Vec<GuestSetting>,
    #[command(flatten)]
    pub storage: StorageArgs,
    /// Keep the world in this snapshot: restore it if it is there, and save to it
    #[arg(long, value_name = "FILE", conflicts_with_all = ["save", "restore"])]
    world: Option<PathBuf>,
    /// Give each new player this permission (repeatable) [default: those of the world's first player]
    #[arg(long = "permission", value_name = "NAME")]
    pub permissions: Vec<String>,
    /// Save the run as a scenario that `run` replays
    #[arg(long, value_name = "FILE")]
    pub record: Option<PathBuf>,
    /// Write the trace as JSON Lines; with "-", stdout holds nothing else
    #[arg(long, value_name = "FILE|-")]
    pub trace: Option<PathBuf>,
}

#[derive(Clone)]
struct GuestSetting {
    keys: Vec<String>,
    value: Value,
}

impl GuestSetting {
    /// A value that isn't JSON is text.
    fn parse(text: &str) -> Result<Self, &'static str> {
        let (path, value) = text.split_once('=').unwrap_or_default();
        let keys: Vec<_> = path.split('.').map(String::from).collect();
        if !(2..=32).contains(&keys.len()) || keys.iter().any(String::is_empty) {
            return Err("expected a guest, a dot, a key, `=` and a value");
        }
        Ok(Self { keys, value: serde_json::from_str(value).unwrap_or_else(|_| value.into()) })
    }

    fn write_into(&self, section: &mut Value) {
        let mut place = section;
        for key in &self.keys {
            if !place.is_object() {
                *place = json!({});
            }
            place = &mut place[key];
        }
        place.clone_from(&self.value);
    }
}

impl ServeArgs {
    /// Turns `--world` into the `--save` and `--restore` that it stands for.
    pub fn expand_world(&mut self) {
        let Some(file) = &self.world else { return };
        // Any other trouble with the file is for restoring to report.
        let is_new = match file.metadata() {
            Ok(found) => found.is_file() && found.len() == 0,
            Err(cause) => cause.kind() == ErrorKind::NotFound,
        };
        self.storage.save = Some(file.clone());
        self.storage.restore = (!is_new).then(|| file.clone());
    }

    /// Keeps what this run's saves would destroy.
    pub fn keep_old_files(&self, live: &Live) -> Result<()> {
        if let Some(file) = &self.record {
            keep_old(file, "since this run has a recording of its own")?;
        }
        let Some(file) = &self.storage.save else { return Ok(()) };
        if !self.storage.saves_over(restored_file_of_live(live)) {
            keep_old(file, "since this run didn't start from it; --world goes on from a saved world")?;
        } else if live.host().mirror().is_some() && !is_restored_from_a_mirror(live) {
            keep_old(file, "since it is no mirror, and a game that connects drops its entities and blocks")?;
        }
        Ok(())
    }

    /// The file of `--world`, if no world was restored from it or from anywhere else.
    pub fn new_world(&self, live: &Live) -> Option<&Path> {
        if restored_file_of_live(live).is_some() {
            return None;
        }
        self.world.as_deref()
    }

    /// Checks everything that can be checked before a player's work depends on it.
    pub fn start(&self, mut runner: Runner) -> Result<Live> {
        self.refuse_overwrites(None)?;
        if let Some(file) = &self.record {
            OutputFile::new("the recording", file)?;
        }
        use_live_time_limits(&mut runner);
        self.setup.apply(&mut runner)?;
        self.storage.configure(&mut runner)?;

        let layers = self.layers()?;
        let live = match &self.file {
            Some(file) => Live::open(&runner, file, &layers)?,
            None if self.bridge => Live::read(&runner, "the bridge", b"{}", &layers)?,
            None => Live::read(&runner, tour::NAME, tour::BYTES, &layers)?,
        };
        ensure!(
            !self.bridge || live.host().mirror().is_some(),
            "--bridge needs a mirror, and the file turns `mirror` off"
        );
        self.refuse_overwrites(Some(&live))?;
        self.storage.refuse_overwriting_databases(&self.outputs())?;
        Ok(live)
    }

    /// The keys of the scenario that the flags give.
    fn layers(&self) -> Result<Layers> {
        let mut layers = Layers::default();
        layers.defaults.insert("store".into(), std::path::absolute(DEFAULT_STORE)?.to_str().into());
        if self.bridge {
            layers.defaults.insert("mirror".into(), json!(Mirror::HostWalks));
        }
        for (section, settings) in [("config", &self.configs), ("limits", &self.limits)] {
            for setting in settings {
                setting.write_into(layers.overrides.entry(section).or_insert(Value::Null));
            }
        }
        Ok(layers)
    }

    fn outputs(&self) -> [(&str, Option<&Path>); 3] {
        let outputs = [("the token", &self.token_file), ("the trace", &self.trace), ("the recording", &self.record)];
        outputs.map(|(what, file)| (what, file.as_deref()))
    }

    /// A session that has started knows of the files that the scenario names, too.
    fn refuse_overwrites(&self, live: Option<&Live>) -> Result<()> {
        let mut inputs = self.setup.guests.files();
        inputs.extend(self.file.clone());
        if let Some(live) = live {
            inputs.extend(live.guests().iter().filter_map(Plugin::file).map(PathBuf::from));
            inputs.extend(petwright::internal::build_files_of_live(live).map(PathBuf::from));
            if let Some(folder) = mods::folder_of(live) {
                inputs.extend(mods::files_of_folder(folder.path()));
            }
        }
        let store = live.and_then(Live::store_file);
        self.storage.refuse_overwrites(store, &self.outputs(), inputs.iter().map(PathBuf::as_path))
    }

    pub fn token(&self) -> Result<Secret> {
        let Some(file) = &self.token_file else { return Secret::new() };
        Secret::read_or_create(file).with_context(|| format!("{}: this can't be the token's file", file.display()))
    }

    /// The species table, which a replay must be given too.
    pub fn species(&self) -> Option<&Path> {
        self.setup.guests.species.as_deref()
    }
}
