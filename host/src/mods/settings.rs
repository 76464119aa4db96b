//! `mods.json`. The doc comments on its types are the descriptions in its schema.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use crate::error::Error;
use crate::json::{self, Document, InputError, Json, Object};
use crate::model::{name, pattern};
use crate::{Grant, Limits};

pub(super) const FILE_NAME: &str = "mods.json";
/// A recording holds a mod's config three levels down: in a step, in `steps`, in the file's object.
const CONFIG_DEPTH_IN_RECORDING: usize = 3;

/// The settings of each guest in this folder, by the name that it declares.
#[derive(Debug, Default, Deserialize, JsonSchema)]
#[schemars(rename = "petwright mods")]
struct Entries(IndexMap<String, ModEntry>);

/// What one mod may do.
#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[schemars(rename = "Mod")]
pub(crate) struct ModEntry {
    /// With false, it isn't loaded.
    pub(crate) enabled: bool,
    /// The only grants that it holds.
    pub(crate) allow: Vec<Grant>,
    /// Its config.
    pub(super) config: Object,
    /// Kept as it was written, so that a scenario's limits can be laid over it key by key.
    #[schemars(with = "Limits", description = "The operator's caps on it.")]
    pub(super) limits: Object,
}

impl Default for ModEntry {
    fn default() -> Self {
        Self { enabled: true, allow: Vec::new(), config: Object::new(), limits: Object::new() }
    }
}

#[derive(Debug)]
pub(crate) struct ModSettings {
    pub(crate) file: PathBuf,
    pub(super) document: Document,
    entries: Entries,
}

impl ModSettings {
    /// With no file, there are no entries.
    pub(super) fn open(folder: &Path) -> Result<Self, InputError> {
        let file = folder.join(FILE_NAME);
        // A link to nothing isn't taken for no file, which would enable every mod.
        if file.symlink_metadata().is_err_and(|cause| cause.kind() == ErrorKind::NotFound) {
            return Self::read(&file, Document::from_bytes(&file, b"{}\n")?);
        }
        // Opening a pipe would wait for ever.
        if file.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(InputError::whole_file(&file, "can't be read: it is not a file"));
        }
        Self::read(&file, Document::open(&file)?)
    }

    pub(super) fn read(file: &Path, document: Document) -> Result<Self, InputError> {
        let entries: Entries = json::read(document.parse()?).map_err(|error| document.locate(&error))?;
        for (guest, entry) in &entries.0 {
            let too_deep = Document::tidy_part(&mut entry.config.clone().into(), CONFIG_DEPTH_IN_RECORDING);
            too_deep.map_err(|error| document.locate(&error.at("config").at(guest)))?;
        }
        Ok(Self { file: file.into(), document, entries })
    }

    /// The guests that have an entry.
    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.entries.0.keys().map(String::as_str)
    }

    pub(super) fn has_entry(&self, guest: &str) -> bool {
        self.names().any(|known| name::same(known, guest))
    }

    /// A guest with no entry is enabled, with nothing allowed.
    pub(crate) fn entry(&self, guest: &str) -> ModEntry {
        let found = self.entries.0.iter().find(|(known, _)| name::same(known, guest));
        found.map(|(_, entry)| entry.clone()).unwrap_or_default()
    }

    /// Points a guest's refusal of its config at the line of this file.
    pub(super) fn locate_in_config(&self, guest: &str, error: &Error) -> InputError {
        self.document.locate(&json::within_config(error).at("config").at(guest))
    }
}

/// The JSON Schema of `mods.json`, for an editor.
pub fn settings_schema() -> Json {
    json::schema_for_editors::<Entries>()
}

/// Whether this is a folder's `mods.json`, and not a scenario that happens to have that name.
pub fn is_settings_file(file: &Path) -> bool {
    if file.file_name().is_none_or(|name| name != FILE_NAME) {
        return false;
    }
    let Ok(Json::Object(keys)) = Document::open(file).and_then(|document| document.parse()) else { return false };
    !pattern::field(&keys, "steps").is_some_and(Json::is_array)
}
