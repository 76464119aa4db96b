//! One entity's attributes in a snapshot. The file has an object, but a map for each of a crowd would take several
//! times the memory of the world itself.

use std::borrow::Cow;
use std::fmt;

use serde::de::{MapAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::json::Json;

/// Enough for a pet, so that most lists are allocated once.
const USUAL_COUNT: usize = 12;

pub(super) struct SavedAttributes(Vec<(Box<str>, SavedValue)>);

/// Most are numbers, which need a third of the room that any JSON does.
#[derive(Serialize)]
#[serde(untagged)]
enum SavedValue {
    Number(serde_json::Number),
    Other(Box<Json>),
}

impl SavedAttributes {
    pub(super) fn new() -> Self {
        Self(Vec::with_capacity(USUAL_COUNT))
    }

    pub(super) fn push(&mut self, name: impl Into<Box<str>>, value: Json) {
        let value = match value {
            Json::Number(number) => SavedValue::Number(number),
            other => SavedValue::Other(Box::new(other)),
        };
        self.0.push((name.into(), value));
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = (&str, Cow<'_, Json>)> {
        self.0.iter().map(|(name, value)| match value {
            SavedValue::Number(number) => (&**name, Cow::Owned(Json::Number(number.clone()))),
            SavedValue::Other(other) => (&**name, Cow::Borrowed(&**other)),
        })
    }
}

impl Serialize for SavedAttributes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, value)))
    }
}

impl<'de> Deserialize<'de> for SavedAttributes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(ObjectReader)
    }
}

struct ObjectReader;

impl<'de> Visitor<'de> for ObjectReader {
    type Value = SavedAttributes;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a map")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let mut attributes = SavedAttributes::new();
        while let Some((name, value)) = object.next_entry::<String, Json>()? {
            attributes.push(name, value);
        }
        Ok(attributes)
    }
}
