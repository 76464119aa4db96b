//! Events: what the host tells whoever drives it. Its own are typed, and become JSON only when someone asks.

mod host_event;
mod keys;

use std::borrow::Cow;
use std::fmt;
use std::sync::{Arc, OnceLock};

use serde::ser::{Serialize, SerializeMap, Serializer};

pub(crate) use self::host_event::{
    AttemptSummary, BlockSummary, DeathSummary, EntityChanges, EntitySummary, FormSummary, GuardedAttempts, GuestState,
    HostEvent, LogLevel,
};
use self::keys::{EventPart, KeyWriter, Serialising};
pub(crate) use self::keys::{Nullable, Rounded};
use crate::json::{Json, Object};

/// The keys that every event has, and that a guest's own event can't replace.
pub(crate) const COMMON_KEYS: [&str; 3] = ["tick", "event", "guest"];

/// Something that happened. Serialised, it is one line of a trace.
///
/// Guests add events of their own, so an event is a name and some fields rather than an enum.
///
/// ```
/// use petwright::{Host, Spawn};
///
/// let mut host = Host::builder().build()?;
/// host.tick();
/// host.apply(&Spawn::new("rex", "wolf", [0.0; 3]).into())?;
///
/// let event = &host.take_events()[0];
/// assert_eq!(event.name(), "spawn");
/// assert_eq!(event.tick(), 1);
/// assert_eq!(event.fields()["id"], "rex");
/// assert_eq!(event.guest(), None);
/// # Ok::<(), petwright::Error>(())
/// ```
#[derive(Clone)]
pub struct Event {
    tick: u64,
    guest: Option<Arc<str>>,
    content: EventContent,
}

#[derive(Clone)]
enum EventContent {
    /// With its fields, once they have been asked for.
    Host(HostEvent, OnceLock<Box<Object>>),
    /// A guest's own event, or a view of how things stand, such as `state`.
    Json(Cow<'static, str>, Arc<Object>),
}

impl Event {
    pub(crate) fn of_host(tick: u64, guest: Option<Arc<str>>, event: HostEvent) -> Self {
        Self { tick, guest, content: EventContent::Host(event, OnceLock::new()) }
    }

    pub(crate) fn of_json(
        tick: u64,
        guest: Option<Arc<str>>,
        name: impl Into<Cow<'static, str>>,
        fields: Object,
    ) -> Self {
        Self { tick, guest, content: EventContent::Json(name.into(), fields.into()) }
    }

    /// What has become of its guest, if it is a `guest` event.
    pub(crate) fn guest_state(&self) -> Option<GuestState> {
        match self.content {
            EventContent::Host(HostEvent::Guest { state, .. }, _) => Some(state),
            _ => None,
        }
    }

    /// The clock when it happened.
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// What kind of event it is, such as `spawn`.
    pub fn name(&self) -> &str {
        match &self.content {
            EventContent::Host(event, _) => event.name(),
            EventContent::Json(name, _) => name,
        }
    }

    /// The guest that caused it, or that it is about.
    pub fn guest(&self) -> Option<&str> {
        self.guest.as_deref()
    }

    /// Everything else.
    pub fn fields(&self) -> &serde_json::Map<String, Json> {
        match &self.content {
            EventContent::Host(event, fields) => fields.get_or_init(|| {
                let mut object = Box::new(Object::with_capacity(3));
                let Ok(()) = event.write(&mut *object);
                object
            }),
            EventContent::Json(_, fields) => fields,
        }
    }

    /// The whole event as one JSON object.
    pub fn to_json(&self) -> Json {
        serde_json::to_value(self).unwrap_or_default()
    }
}

impl PartialEq for Event {
    fn eq(&self, other: &Self) -> bool {
        self.tick == other.tick
            && self.guest == other.guest
            && self.name() == other.name()
            && self.fields() == other.fields()
    }
}

impl fmt::Debug for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Event")
            .field("tick", &self.tick)
            .field("name", &self.name())
            .field("guest", &self.guest)
            .field("fields", self.fields())
            .finish()
    }
}

impl Serialize for Event {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut line = serializer.serialize_map(None)?;
        line.serialize_entry("tick", &self.tick)?;
        line.serialize_entry("event", self.name())?;
        if let Some(guest) = self.guest() {
            line.serialize_entry("guest", guest)?;
        }
        let mut line = Serialising(line);
        match &self.content {
            EventContent::Host(event, _) => event.write(&mut line)?,
            EventContent::Json(_, fields) => fields.iter().try_for_each(|(key, value)| line.write_key(key, value))?,
        }
        line.0.end()
    }
}

impl EntitySummary {
    pub(crate) fn to_object(&self) -> Object {
        object_of("entity", self)
    }
}

impl AttemptSummary {
    pub(crate) fn to_object(&self) -> Object {
        object_of("attempt", self)
    }
}

impl DeathSummary {
    pub(crate) fn to_object(&self) -> Object {
        object_of("death", self)
    }
}

impl BlockSummary {
    /// `block`, and the keys of its state.
    pub(crate) fn to_object(&self) -> Object {
        object_of("block", self)
    }
}

fn object_of(name: &str, part: &impl EventPart) -> Object {
    let mut object = Object::new();
    let Ok(()) = part.write(name, &mut object);
    object
}
