//! JSON at the edges: reading it as people write it, and writing it the same way every time.

mod document;
mod editor_schema;
mod input_error;
mod schema;

pub(crate) use document::Document;
pub(crate) use editor_schema::schema_for_editors;
pub use input_error::InputError;
pub(crate) use schema::{FormatResolver, GuestSchemas, Schema};
pub(crate) use serde_json::Value as Json;

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use glam::DVec3;
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;

use crate::error::{Error, Result, bail, error};
use crate::model::name;
use crate::work;

pub(crate) type Object = serde_json::Map<String, Json>;

/// The work of one step of checking a value against a schema.
pub(crate) const WORK_PER_SCHEMA_STEP: usize = 100;
/// The work of making, copying or writing out one value, besides its text.
const WORK_PER_VALUE: usize = 300;
/// About what one value takes in memory, besides its text.
const BYTES_PER_VALUE: usize = 128;

/// Generated once for each type, since that costs far more than reading a value.
fn schema_of<T: JsonSchema + 'static>() -> Arc<Schema> {
    static SCHEMAS: Mutex<BTreeMap<TypeId, Arc<Schema>>> = Mutex::new(BTreeMap::new());
    let mut schemas = SCHEMAS.lock().unwrap_or_else(PoisonError::into_inner);
    let schema = schemas.entry(TypeId::of::<T>()).or_insert_with(|| {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        let source = settings.into_generator().into_root_schema_for::<T>();
        Arc::new(Schema::of_host(source.as_value()))
    });
    schema.clone()
}

/// Reads a value leniently, by the type's own schema.
pub(crate) fn read<T: DeserializeOwned + JsonSchema + 'static>(mut value: Json) -> Result<T> {
    respell_and_read(&mut value)
}

/// As [`read`], and leaves the value spelt as the schema spells it.
pub(crate) fn respell_and_read<T: DeserializeOwned + JsonSchema + 'static>(value: &mut Json) -> Result<T> {
    let reading = schema_of::<T>().read(value, &());
    work::spend(reading.steps as usize * WORK_PER_SCHEMA_STEP);
    reading.outcome?;
    T::deserialize(&*value).map_err(|cause| error!(Invalid, "{cause}"))
}

/// Parses text from a guest. Empty text is an empty object.
pub(crate) fn parse(text: &str) -> Result<Json> {
    if text.is_empty() {
        return Ok(Object::new().into());
    }
    work::spend(5 * text.len() + WORK_PER_VALUE * most_values_in(text));
    let mut value = serde_json::from_str(text).map_err(|cause| error!(Invalid, "not JSON: {cause}"))?;
    tidy_numbers(&mut value);
    Ok(value)
}

/// Each value but the first follows one of these marks, outside a string.
pub(crate) fn most_values_in(text: &str) -> usize {
    let mut count = 1;
    let mut is_in_string = false;
    let mut bytes = text.bytes();
    while let Some(byte) = bytes.next() {
        match byte {
            b'\\' => _ = bytes.next(),
            b'"' => is_in_string = !is_in_string,
            b',' | b'[' | b':' if !is_in_string => count += 1,
            _ => {}
        }
    }
    count
}

/// About how much memory this text takes once it is parsed, which can be many times its length.
pub(crate) fn size_when_parsed(text: &str) -> usize {
    text.len() + BYTES_PER_VALUE * most_values_in(text)
}

/// Writes a value out for a guest.
pub(crate) fn to_text(value: &Json) -> String {
    let text = value.to_string();
    work::spend(5 * text.len() + WORK_PER_VALUE * most_values_in(&text));
    text
}

/// Languages differ on `20` and `20.0`, and a trace shouldn't.
fn tidy_numbers(value: &mut Json) {
    match value {
        Json::Number(float) if float.is_f64() => *value = number(float.as_f64().unwrap_or_default()),
        Json::Array(items) => {
            for item in items {
                tidy_numbers(item);
            }
        }
        Json::Object(object) => {
            for member in object.values_mut() {
                tidy_numbers(member);
            }
        }
        _ => {}
    }
}

pub(crate) fn parse_object(text: &str) -> Result<Object> {
    match parse(text)? {
        Json::Object(object) => Ok(object),
        other => bail!(Invalid, "expected an object, found {}", quote(&other)),
    }
}

pub(crate) fn object<const N: usize>(entries: [(&str, Json); N]) -> Object {
    entries.into_iter().map(|(key, value)| (key.to_owned(), value)).collect()
}

/// Merges objects at any depth. Keys match in any spelling, as they do in a file.
pub(crate) fn overlay(base: &mut Json, over: &Json) {
    let (Json::Object(base_keys), Json::Object(over_keys)) = (&mut *base, over) else {
        base.clone_from(over);
        return;
    };
    for (key, value) in over_keys {
        let key = base_keys.keys().find(|known| name::same(known, key)).unwrap_or(key).clone();
        overlay(base_keys.entry(key).or_insert(Json::Null), value);
    }
}

/// The guest, if this error lies under `config` and a guest's name.
pub(crate) fn guest_whose_config_is_wrong(error: &Error) -> Option<&str> {
    match error.path() {
        [section, guest, ..] if section == "config" => Some(guest),
        _ => None,
    }
}

/// Such an error with only its path inside the config, for a config that was written elsewhere.
pub(crate) fn within_config(error: &Error) -> Error {
    let mut inner = Error::new(error.kind(), error.to_string());
    for (depth, key) in error.path().iter().skip(2).rev().enumerate() {
        inner = if depth == 0 && error.blames_key() { inner.at_key(key) } else { inner.at(key) };
    }
    inner
}

/// A number, written `20` rather than `20.0` when it is whole.
pub(crate) fn number(value: f64) -> Json {
    let whole = value as i64;
    if whole as f64 == value && whole.unsigned_abs() < 1 << 53 { whole.into() } else { value.into() }
}

/// A measurement, without the noise in its last digits.
pub(crate) fn rounded(value: f64) -> Json {
    number((value * 1e6).round() / 1e6)
}

pub(crate) fn position(at: DVec3) -> Json {
    at.to_array().map(rounded).into()
}

/// A number, or text that holds one.
pub(crate) fn as_number(value: &Json) -> Option<f64> {
    match value {
        Json::String(text) => text.trim().parse().ok().filter(|number: &f64| number.is_finite()),
        _ => value.as_f64(),
    }
}

/// Whether this key and its value are only a remark for the reader.
pub(crate) fn is_remark(key: &str, value: &Json) -> bool {
    let is_prose = match value {
        Json::Array(lines) => lines.iter().all(Json::is_string),
        _ => value.is_string(),
    };
    is_prose && is_remark_key(key)
}

fn is_remark_key(key: &str) -> bool {
    key.eq_ignore_ascii_case("note") || key.eq_ignore_ascii_case("$schema")
}

/// A value as an error message shows it.
pub(crate) fn quote(value: &Json) -> String {
    name::shorten(&value.to_string(), 200).into_owned()
}

/// A bound as people say it, such as `64 million`.
pub(crate) fn describe_bound(value: f64) -> String {
    let is_whole_millions = value % 1e6 == 0.0 && value != 0.0 && value.abs() < 1e12;
    if is_whole_millions { format!("{} million", value / 1e6) } else { number(value).to_string() }
}

/// Refuses a number that is out of range, or NaN.
#[inline]
pub(crate) fn in_range(value: f64, min: f64, max: f64) -> Result<f64> {
    if value.is_finite() && (min..=max).contains(&value) { Ok(value) } else { Err(out_of_range(value, min, max)) }
}

#[cold]
fn out_of_range(value: f64, min: f64, max: f64) -> Error {
    if !value.is_finite() {
        error!(Invalid, "{value} is not a finite number")
    } else if value < min {
        error!(Invalid, "{} is under the limit of {}", number(value), describe_bound(min))
    } else {
        error!(Invalid, "{} is over the limit of {}", number(value), describe_bound(max))
    }
}
