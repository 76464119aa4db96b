//! Keys, their values, and what a write does to a value. The cache and every backend share this, so they agree.

use std::sync::Arc;

use crate::error::{Result, bail};
use crate::json::Json;

const MAX_KEY_BYTES: usize = 500;
const MAX_VALUE_BYTES: usize = 256 << 10;

/// Compared as bytes: case and trailing spaces both matter.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct StoreKey {
    pub(crate) guest: Arc<str>,
    pub(crate) name: Arc<str>,
}

impl StoreKey {
    pub(crate) fn new(guest: &str, name: &str) -> Result<Self> {
        if name.len() > MAX_KEY_BYTES {
            bail!(Limit, "a key in the store is over the limit of {MAX_KEY_BYTES} bytes");
        }
        Ok(Self { guest: crate::model::name::fold(guest).into(), name: name.into() })
    }
}

/// What a key holds. A removed value leaves its version behind, so that versions never repeat.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct VersionedValue {
    pub(crate) value: Option<Arc<str>>,
    pub(crate) version: u64,
}

impl VersionedValue {
    pub(crate) fn bytes(&self) -> usize {
        self.value.as_deref().map_or(0, str::len)
    }
}

/// One write to a key.
#[derive(Clone, Debug)]
pub(crate) enum ValueChange {
    /// Compare-and-set. The value is compared as well as the version, since `expected` may be an unsaved write
    /// whose version another host takes first.
    Put { value: Option<Arc<str>>, expected: VersionedValue },
    /// A JSON merge patch, which applies to whatever the key holds by then.
    Merge(Arc<str>),
}

impl ValueChange {
    pub(crate) fn bytes(&self) -> usize {
        match self {
            Self::Put { value, .. } => value.as_deref().map_or(0, str::len),
            Self::Merge(patch) => patch.len(),
        }
    }

    pub(crate) fn applied_to(&self, current: &VersionedValue) -> Result<VersionedValue> {
        let value = match self {
            Self::Put { expected, .. } if expected != current => bail!(Conflict, "another host changed it first"),
            Self::Put { value, .. } => value.clone(),
            Self::Merge(patch) => {
                let read = |text: &str| serde_json::from_str::<Json>(text).unwrap_or_default();
                let mut merged = current.value.as_deref().map(read).unwrap_or_default();
                json_patch::merge(&mut merged, &read(patch));
                Some(merged.to_string().into())
            }
        };
        let changed = VersionedValue { value, version: current.version.saturating_add(1) };
        if changed.bytes().max(self.bytes()) > MAX_VALUE_BYTES {
            bail!(Limit, "a value in the store is over the limit of {} KiB", MAX_VALUE_BYTES >> 10);
        }
        Ok(changed)
    }
}
