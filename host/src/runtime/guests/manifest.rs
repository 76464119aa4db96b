//! What a guest says of itself in `declare`.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use semver::Version;
use serde::Deserialize;

use super::requirements::Requirement;
use crate::Grant;
use crate::error::{At, Result, bail};
use crate::json::{self, GuestSchemas, Json, Object, Schema};
use crate::model::event::HostEvent;
use crate::model::name;
use crate::world::declarations::Declarations;

const MAX_BYTES: usize = 256 << 10;
const MAX_DESCRIPTION_CHARS: usize = 500;
const HOST_NAME: &str = "petwright";
/// What a trace or a viewer is told among the events, though it isn't something that happened.
const VIEW_EVENTS: [&str; 5] = ["state", "scenario", "sky", "species", "hide"];

#[derive(Debug, Deserialize, JsonSchema)]
#[schemars(extend("additionalProperties" = false))]
pub(crate) struct Manifest {
    pub(crate) name: String,
    version: Option<String>,
    #[serde(skip)]
    pub(super) semver: Option<Version>,
    /// What it is for.
    description: Option<String>,
    /// The range of versions of each guest that it needs.
    #[serde(default)]
    #[schemars(extend("maxProperties" = 64))]
    requires: IndexMap<String, String>,
    #[serde(skip)]
    pub(super) requirements: Vec<Requirement>,
    #[serde(default)]
    pub(crate) fuel: FuelRequest,
    /// What it wants to do to the world beyond its own.
    #[serde(default)]
    pub(crate) grants: Vec<Grant>,
    /// Ticks it only on every so many ticks.
    #[schemars(range(min = 1))]
    pub(crate) tick_every: Option<u32>,
    /// A JSON Schema. With none, it takes no config.
    config: Option<Json>,
    #[serde(skip)]
    pub(super) config_schema: Schema,
    /// By name. `*` takes every command that isn't listed.
    #[serde(default)]
    pub(crate) commands: IndexMap<String, DeclaredCommand>,
    /// The events that it adds to the trace, by name.
    #[serde(default)]
    pub(crate) events: IndexMap<String, OwnEvent>,
    /// The prefixes of the rows that other guests may query.
    #[serde(default)]
    pub(crate) publishes: Vec<String>,
    /// As the guest wrote it, in the usual spelling.
    #[serde(skip)]
    pub(super) source: Json,
    /// What is passed over in its schemas.
    #[serde(skip)]
    pub(super) warnings: Vec<String>,
    #[serde(flatten)]
    pub(crate) declarations: Arc<Declarations>,
}

/// What it wants for each call: `base`, and `per_entity` for each entity in the world.
#[derive(Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct FuelRequest {
    pub(crate) base: u64,
    pub(crate) per_entity: u64,
}

impl FuelRequest {
    pub(super) fn for_one_call(&self, entity_count: usize) -> u64 {
        self.base.saturating_add(self.per_entity.saturating_mul(entity_count as u64))
    }
}

impl Default for FuelRequest {
    fn default() -> Self {
        Self { base: 50_000_000, per_entity: 50_000 }
    }
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct DeclaredCommand {
    /// What it does, for a player to read.
    pub(crate) description: Option<String>,
    /// A JSON Schema for its arguments.
    args: Option<Json>,
    #[serde(skip)]
    pub(crate) args_schema: Option<Schema>,
    /// What a player needs to run it.
    pub(crate) permission: Option<String>,
    /// What a guest needs to ask for it.
    pub(crate) grant: Option<Grant>,
}

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct OwnEvent {
    /// The keys that it may have.
    pub(crate) keys: Vec<String>,
    /// The key that names the entity which it happened to. The default is `id`.
    pub(crate) subject: Option<String>,
    /// The key that names the other entity involved.
    pub(crate) other: Option<String>,
}

impl Manifest {
    /// A command's name as it was declared, or as it was given if it wasn't.
    pub(crate) fn spelling_of<'a>(&'a self, command: &'a str) -> &'a str {
        if self.commands.contains_key(command) {
            return command;
        }
        self.commands.keys().find(|known| name::same(known, command)).map_or(command, String::as_str)
    }

    /// A command's name as [`Self::spelling_of`] gives it, and its declaration.
    pub(crate) fn find_command<'a>(&'a self, command: &'a str) -> Result<(&'a str, &'a DeclaredCommand)> {
        let command = self.spelling_of(command);
        match self.commands.get(command).or(self.commands.get("*")) {
            Some(declared) => Ok((command, declared)),
            None => Err(name::unknown("command", command, self.commands.keys())),
        }
    }

    /// Each command that it lists by name, as the catalogue has it.
    pub(crate) fn describe_commands(&self) -> impl Iterator<Item = Json> {
        self.commands.iter().filter(|(command, _)| *command != "*").map(|(command, declared)| {
            serde_json::json!({
                "guest": self.name,
                "command": command,
                "description": declared.description,
                "args": self.source["commands"][command]["args"],
                "permission": declared.permission,
            })
        })
    }

    pub(crate) fn parse(text: &str) -> Result<Self> {
        if text.len() > MAX_BYTES {
            bail!(Limit, "it is over the limit of {MAX_BYTES} bytes");
        }
        let mut source = json::parse(text)?;
        let mut manifest: Self = json::respell_and_read(&mut source).map_err(crate::Error::with_path_spelt_out)?;
        manifest.source = source;
        let is_allowed = |letter: char| letter.is_ascii_alphanumeric() || matches!(letter, '-' | '_');
        if !name::check("guest's name", &manifest.name)?.chars().all(is_allowed) {
            bail!(Invalid, "the name `{}` may hold only letters, digits, `-` and `_`", manifest.name);
        }
        manifest.name.make_ascii_lowercase();
        manifest.refuse_hosts_names()?;
        manifest.read_release().map_err(crate::Error::with_path_spelt_out)?;
        manifest.check_commands_and_events().map_err(crate::Error::with_path_spelt_out)?;
        manifest.compile_schemas();
        Ok(manifest)
    }

    /// Reads `version`, `description` and `requires`.
    fn read_release(&mut self) -> Result<()> {
        if let Some(version) = &self.version {
            let Ok(parsed) = Version::parse(name::check("version", version)?) else {
                bail!(Invalid, "the version `{version}` isn't semver; write three numbers, such as `1.2.0`");
            };
            self.semver = Some(parsed);
        }
        check_description(self.description.as_deref())?;
        for (guest, versions) in &self.requires {
            if name::same(guest, &self.name) {
                bail!(Invalid, "the guest `{}` requires itself", self.name);
            }
            self.requirements.push(Requirement::parse(guest, versions).at(name::shorten(guest, 60)).at("requires")?);
        }
        Ok(())
    }

    fn check_commands_and_events(&self) -> Result<()> {
        for (command, declared) in &self.commands {
            check_description(declared.description.as_deref()).at(command).at("commands")?;
        }
        for (event, declared) in &self.events {
            if let Some(key) = declared.subject.iter().chain(&declared.other).find(|key| !declared.keys.contains(key)) {
                return Err(name::unknown("key", key, &declared.keys).at(event).at("events"));
            }
        }
        Ok(())
    }

    fn compile_schemas(&mut self) {
        let mut schemas = GuestSchemas::default();
        let no_keys = serde_json::json!({"type": "object", "additionalProperties": false});
        self.config_schema = schemas.compile_config(&self.config.take().unwrap_or(no_keys));
        for (name, command) in &mut self.commands {
            if let Some(source) = command.args.take() {
                command.args_schema = Some(schemas.compile(&format!("commands/{name}/args"), &source));
            }
        }
        self.warnings = schemas.into_warnings();
    }

    /// A later host can then add names of its own, and every guest still loads.
    fn refuse_hosts_names(&self) -> Result<()> {
        if self.name == HOST_NAME {
            bail!(Conflict, "the name `{HOST_NAME}` is the host's");
        }
        let hosts_events = || HostEvent::NAMES.iter().copied().chain(VIEW_EVENTS);
        if let Some(event) = self.events.keys().find(|event| hosts_events().any(|hosts| name::same(hosts, event))) {
            bail!(Conflict, "the event `{event}` is the host's");
        }
        let declared = ["attributes", "species", "blocks", "events"].map(|section| &self.source[section]);
        let states = self.source["blocks"].as_object().into_iter().flat_map(Object::values).map(|kind| &kind["state"]);
        let names = declared.into_iter().chain(states).filter_map(Json::as_object).flat_map(Object::keys);
        let is_kept = |name: &&String| name::fold(name).split_once(':').is_some_and(|(prefix, _)| prefix == HOST_NAME);
        if let Some(name) = names.chain(self.events.values().flat_map(|event| &event.keys)).find(is_kept) {
            let name = name::shorten(name, 60);
            bail!(Conflict, "`{name}` needs another name, as the prefix `{HOST_NAME}:` is kept for the host");
        }
        Ok(())
    }
}

fn check_description(description: Option<&str>) -> Result<()> {
    if description.is_some_and(|text| text.chars().count() > MAX_DESCRIPTION_CHARS) {
        bail!(Limit, "the description is over the limit of {MAX_DESCRIPTION_CHARS} characters");
    }
    Ok(())
}
