//! Values that outlast the world, in a key space of the guest's own.

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::bindings::wit::store as wit;
use crate::{Error, Result};

const TRIES: usize = 8;

/// The value under this key, or the default.
pub fn get<T: DeserializeOwned + Default>(key: &str) -> Result<T> {
    read(key).map(|(value, _)| value)
}

/// Changes a value, and returns it. If another host writes it meanwhile, the change is made again on top.
pub fn update<T: Serialize + DeserializeOwned + Default>(key: &str, change: impl Fn(&mut T)) -> Result<T> {
    for _ in 0..TRIES {
        let (mut value, version) = read(key)?;
        change(&mut value);
        match wit::put(key, &serde_json::to_string(&value)?, version).map_err(Error::from) {
            Err(error) if error.is_conflict() => {}
            written => return written.map(|_| value),
        }
    }
    Err(Error::new(format!("`{key}` kept changing while it was being saved")))
}

fn read<T: DeserializeOwned + Default>(key: &str) -> Result<(T, u64)> {
    match wit::get(key)? {
        Some(entry) => Ok((serde_json::from_str(&entry.value)?, entry.version)),
        None => Ok((T::default(), 0)),
    }
}
