//! JSON at the edges: reading it as people write it, and writing it the same way every time.

mod document;
mod input_error;
mod schema;

pub(crate) use document::Document;
pub use input_error::InputError;
pub(crate) use schema::{FormatResolver, GuestSchemas, Schema};
pub(crate) use serde_json::Value as Json;

use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, PoisonError};

use glam::{DVec3, IVec3};
use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;

use crate::error::{Result, bail, error};
use crate::model::name;

pub(crate) type Object = serde_json::Map<String, Json>;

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
    schema_of::<T>().read(value, &()).outcome?;
    T::deserialize(&*value).map_err(|cause| error!(Invalid, "{cause}"))
}

/// Parses text from a guest. Empty text is an empty object.
pub(crate) fn parse(text: &str) -> Result<Json> {
    if text.is_empty() {
        return Ok(Object::new().into());
    }
    let mut value = serde_json::from_str(text).map_err(|cause| error!(Invalid, "not JSON: {cause}"))?;
    tidy_numbers(&mut value);
    Ok(value)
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

pub(crate) fn cell(at: IVec3) -> Json {
    at.to_array().into()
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
pub(crate) fn in_range(value: f64, min: f64, max: f64) -> Result<f64> {
    if !value.is_finite() {
        bail!(Invalid, "{value} is not a finite number");
    } else if value < min {
        bail!(Invalid, "{} is under the limit of {}", number(value), describe_bound(min));
    } else if value > max {
        bail!(Invalid, "{} is over the limit of {}", number(value), describe_bound(max));
    }
    Ok(value)
}
