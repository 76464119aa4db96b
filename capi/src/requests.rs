//! The JSON that the functions take, apart from actions. Its keys are a scenario's, wherever a scenario has one.

use std::collections::BTreeMap;
use std::path::PathBuf;

use petwright::{Call, Limits, Mirror};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::status::{Failure, Result};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Settings {
    pub(crate) mirror: Option<Mirror>,
    #[serde(default)]
    pub(crate) seed: u64,
    pub(crate) guests: Option<Vec<String>>,
    #[serde(default)]
    pub(crate) config: BTreeMap<String, Value>,
    #[serde(default)]
    pub(crate) limits: BTreeMap<String, Limits>,
    pub(crate) cache: Option<Cache>,
    pub(crate) store: Option<String>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "`cache` must be true, false or a folder")]
pub(crate) enum Cache {
    InUsersFolder(bool),
    In(PathBuf),
}

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LoadOptions {
    #[serde(default)]
    pub(crate) config: Value,
    pub(crate) limits: Option<Limits>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CallRequest {
    guest: String,
    command: String,
    #[serde(default)]
    args: Value,
    by: Option<String>,
    r#as: Option<String>,
}

fn read<T: DeserializeOwned>(name: &str, text: &str) -> Result<T> {
    // Serde would take a list for a struct's fields in order.
    if !text.trim_start().starts_with('{') {
        return Err(Failure::invalid(format!("`{name}` must be a JSON object")));
    }
    serde_json::from_str(text).map_err(|cause| Failure::invalid(format!("in `{name}`: {cause}")))
}

pub(crate) fn settings(text: &str) -> Result<Settings> {
    read("settings", text)
}

pub(crate) fn load_options(text: Option<&str>) -> Result<LoadOptions> {
    match text {
        Some(text) => read("options", text),
        None => Ok(LoadOptions::default()),
    }
}

pub(crate) fn call(text: &str) -> Result<Call> {
    let request: CallRequest = read("call", text)?;
    let mut call = Call::new(request.guest, request.command, request.args);
    call.by = request.by;
    call.owner = request.r#as;
    Ok(call)
}
