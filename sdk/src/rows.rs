//! The guest's own keyed state, which the host keeps with the world through faults, reloads and restarts.
//!
//! The writes of one call into the guest commit together, and a panic undoes them.
//!
#![doc = example!("tally")]

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::Result;
use crate::bindings::wit::rows as wit;

/// The row under this key.
pub fn get<T: DeserializeOwned>(key: &str) -> Result<Option<T>> {
    Ok(wit::get(key)?.map(|text| serde_json::from_str(&text)).transpose()?)
}

/// Writes a row, as JSON.
pub fn set<T: Serialize>(key: &str, value: &T) -> Result<()> {
    Ok(wit::set(key, Some(&serde_json::to_string(value)?))?)
}

/// Removes a row, if it is there.
pub fn remove(key: &str) -> Result<()> {
    Ok(wit::set(key, None)?)
}

/// The rows whose keys start with `prefix`, in key order.
pub fn scan<T: DeserializeOwned>(prefix: &str) -> Result<Vec<(String, T)>> {
    wit::scan(prefix)?.into_iter().map(|(key, text)| Ok((key, serde_json::from_str(&text)?))).collect()
}
