//! Values that outlast the world, and that hosts with the same database share. Each guest has its own keys.
//!
//! Nothing here waits for the database. Using a key watches it, and [`Event::Stored`](crate::Event::Stored)
//! follows when it has loaded, and whenever another host changes it.
//!
#![doc = example!("profile")]

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::bindings::wit::store as wit;
use crate::{Json, Result};

/// What a key holds, including this guest's writes that aren't saved yet.
#[derive(Clone, Debug, PartialEq)]
pub enum Stored<T> {
    /// The database hasn't answered yet. This is only what has been merged here meanwhile.
    Loading(Option<T>),
    /// `None` if the key has no value.
    Loaded(Option<T>),
}

/// The value under this key.
pub fn get<T: DeserializeOwned>(key: &str) -> Result<Stored<T>> {
    let entry = wit::get(key)?;
    let value = entry.value.as_deref().map(serde_json::from_str).transpose()?;
    Ok(if entry.loading { Stored::Loading(value) } else { Stored::Loaded(value) })
}

/// Sets the keys of an object that `patch` has, and removes those that it gives as null. It works while the key
/// is loading, and never undoes another host's change to the other keys, so prefer it to [`update`].
pub fn merge(key: &str, patch: &Json) -> Result<()> {
    Ok(wit::merge(key, &patch.to_string())?)
}

/// Replaces a value with one worked out from it, or with `None` removes it. It fails as
/// [unavailable](crate::Error::is_unavailable) while the key is loading. If another host wrote first,
/// [`Event::Stored`](crate::Event::Stored) follows with `refused` true, and the update can be made again.
pub fn update<T: Serialize + DeserializeOwned>(key: &str, change: impl FnOnce(Option<T>) -> Option<T>) -> Result<()> {
    let entry = wit::get(key)?;
    let value = change(entry.value.as_deref().map(serde_json::from_str).transpose()?);
    Ok(wit::put(key, value.as_ref().map(serde_json::to_string).transpose()?.as_deref(), entry.version)?)
}

/// Stops watching a key. Its writes are still saved.
pub fn unwatch(key: &str) -> Result<()> {
    Ok(wit::unwatch(key)?)
}
