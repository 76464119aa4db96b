use std::borrow::Cow;
use std::sync::Arc;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::json::{Json, Object};

/// Something that happened. Serialised, it is one line of a trace.
///
/// Guests add events of their own, so an event is a name and some fields rather than an enum.
#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub(crate) tick: u64,
    pub(crate) name: Cow<'static, str>,
    pub(crate) guest: Option<Arc<str>>,
    pub(crate) fields: Object,
}

/// The keys that every event has, and that a guest's own event can't replace.
pub(crate) const COMMON_KEYS: [&str; 3] = ["tick", "event", "guest"];

/// The host's events and their keys. `block` has its state's keys as well.
pub(crate) const HOST_EVENTS: &[(&str, &[&str])] = &[
    ("spawn", &["id", "kind", "world", "at"]),
    ("remove", &["id", "kind", "world", "at", "reason"]),
    ("teleport", &["id", "kind", "world", "at"]),
    ("attempt", &["who", "what", "target", "world", "at", "amount", "cause", "item", "block", "into", "allowed"]),
    ("block", &["world", "at", "to", "block"]),
    ("item", &["who", "item", "count"]),
    ("sound", &["id", "sound"]),
    ("particle", &["id", "particle"]),
    ("message", &["to", "key", "text"]),
    ("dialog", &["to", "fields"]),
    ("call", &["command", "result", "error"]),
    ("guest", &["state", "error"]),
    ("log", &["level", "text"]),
    ("saved", &["key", "version"]),
    ("update", &["id", "kind", "world", "at", "yaw", "size", "driver", "guarded", "keep", "attributes"]),
    ("intent", &["id", "intent", "to", "speed", "within"]),
];

impl Event {
    /// The clock when it happened.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// What kind of event it is, such as `spawn`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The guest that caused it, or that it is about.
    pub fn guest(&self) -> Option<&str> {
        self.guest.as_deref()
    }

    /// Everything else.
    pub fn fields(&self) -> &serde_json::Map<String, Json> {
        &self.fields
    }

    /// The whole event as one JSON object.
    pub fn to_json(&self) -> Json {
        serde_json::to_value(self).unwrap_or_default()
    }
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut line = serializer.serialize_map(None)?;
        line.serialize_entry("tick", &self.tick)?;
        line.serialize_entry("event", &self.name)?;
        if let Some(guest) = self.guest() {
            line.serialize_entry("guest", guest)?;
        }
        self.fields.iter().try_for_each(|(key, value)| line.serialize_entry(key, value))?;
        line.end()
    }
}

/// Builds an object from `"key": value` pairs.
macro_rules! fields {
    ($($key:literal: $value:expr),* $(,)?) => {
        $crate::json::Object::from_iter([$(($key.to_owned(), $crate::json::Json::from($value))),*])
    };
}

pub(crate) use fields;
