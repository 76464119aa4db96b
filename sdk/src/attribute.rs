//! Typed attributes, and those that the host declares.

use std::collections::BTreeMap;
use std::marker::PhantomData;
use std::sync::OnceLock;

use crate::bindings::wit;
use crate::bindings::wit::types::Value;
use crate::{Entity, Result, Vec3};

/// An attribute that holds a `T`.
///
/// Keep it in a `static`, so that its name is looked up once. Any guest can read it, but a guest can't write an
/// attribute that only others declare.
///
#[doc = example!("hunger")]
#[derive(Debug)]
pub struct Attribute<T> {
    name: &'static str,
    handle: OnceLock<u32>,
    holds: PhantomData<fn() -> T>,
}

impl<T> Attribute<T> {
    /// The attribute of this name, which the host or some guest declares.
    pub const fn new(name: &'static str) -> Self {
        Self { name, handle: OnceLock::new(), holds: PhantomData }
    }

    /// Its name.
    pub const fn name(&self) -> &'static str {
        self.name
    }

    pub(crate) fn handle(&self) -> Result<u32> {
        match self.handle.get() {
            Some(handle) => Ok(*handle),
            None => Ok(wit::entity::attribute(self.name).map(|handle| *self.handle.get_or_init(|| handle))?),
        }
    }
}

/// What an attribute can hold. Use an `Option` for one that may hold nothing.
pub trait Holds: Sized {
    #[doc(hidden)]
    fn from_value(value: Value) -> Option<Self>;
    #[doc(hidden)]
    fn into_value(self) -> Value;
}

macro_rules! holds {
    ($($type:ty: $case:ident, $read:expr, $write:expr;)*) => {$(
        impl Holds for $type {
            fn from_value(value: Value) -> Option<Self> {
                if let Value::$case(inner) = value { Some($read(inner)) } else { None }
            }

            fn into_value(self) -> Value {
                Value::$case($write(self))
            }
        }
    )*};
}

holds! {
    bool: Flag, Self::from, Self::from;
    f64: Number, Self::from, Self::from;
    String: Text, Self::from, Self::from;
    Entity: Entity, Entity, |entity: Entity| entity.0;
    Vec3: Position, Self::from, Self::into;
    Vec<String>: Words, Self::from, Self::from;
    BTreeMap<String, u32>: Counts, Self::from_iter, Vec::from_iter;
}

/// [Numbers by name](crate::Declared::numbers), which travel as JSON text.
impl Holds for BTreeMap<String, f64> {
    fn from_value(value: Value) -> Option<Self> {
        match value {
            Value::None => Some(Self::new()),
            Value::Text(text) => serde_json::from_str(&text).ok(),
            _ => None,
        }
    }

    fn into_value(self) -> Value {
        if self.is_empty() { Value::None } else { Value::Text(serde_json::to_string(&self).unwrap_or_default()) }
    }
}

impl<T: Holds> Holds for Option<T> {
    fn from_value(value: Value) -> Option<Self> {
        if matches!(value, Value::None) { Some(None) } else { T::from_value(value).map(Some) }
    }

    fn into_value(self) -> Value {
        self.map_or(Value::None, T::into_value)
    }
}

macro_rules! host_attributes {
    ($($constant:ident: $type:ty = $name:literal, $meaning:literal;)*) => {
        $(#[doc = $meaning] pub static $constant: Attribute<$type> = Attribute::new($name);)*
    };
}

host_attributes! {
    POSE: String = "pose", "How it holds itself, such as `stand`.";
    OWNER: Option<Entity> = "owner", "The entity that owns it.";
    NAME: Option<String> = "name", "What it is called, as plain text.";
    TAGS: Vec<String> = "tags", "Words that mark it.";
    HEALTH: f64 = "health", "It dies at 0.";
    BABY: bool = "baby", "A baby is half the size.";
    SCALE: f64 = "scale", "Its size, in percent.";
    GLOWING: bool = "glowing", "Whether it is outlined.";
    VISIBLE_TO_OTHERS: bool = "visible_to_others", "If false, only its owner is shown it.";
    SILENT: bool = "silent", "Whether its sounds are dropped.";
    COLLIDES: bool = "collides", "Whether it can be pushed.";
    PERSISTENT: bool = "persistent", "Whether it outlasts a restart, and the unloading of its chunk.";
    BURNING: bool = "burning", "Whether it is on fire.";
    BOSS_BAR: bool = "boss_bar", "Whether it shows a boss bar.";
    TEAM: Option<String> = "team", "The team that it is in.";
    INVENTORY: BTreeMap<String, u32> = "inventory", "What it carries.";
    ONLINE: bool = "online", "Whether a player has joined.";
    PERMISSIONS: Vec<String> = "permissions", "What a player may do.";
    LOCALE: String = "locale", "A player's language, such as `en_us`.";
    HOLDING: Option<String> = "holding", "The item in a player's hand.";
    MODE: String = "mode", "A player's `survival`, `creative`, `adventure` or `spectator`.";
    VANISHED: bool = "vanished", "Whether a player is hidden from others.";
    SNEAKING: bool = "sneaking", "Whether a player is crouching.";
    SLEEPING: bool = "sleeping", "Whether a player is in bed.";
    TEMPERATURE: f64 = "temperature", "A player's warmth, in degrees.";
    ITEM: Option<String> = "item", "What an entity of kind `item` is.";
    COUNT: f64 = "count", "How many an entity of kind `item` is.";
    RIDING: Option<Entity> = "riding", "What carries it.";
    LEASH: Option<Entity> = "leash", "Who holds its lead.";
    TIED_TO: Option<Vec3> = "tied_to", "The post that it is tied to.";
    SPEED: Option<f64> = "petwright:speed", "Its own speed in blocks a second, in place of its species'.";
    MAX_HEALTH: Option<f64> = "petwright:max_health", "Its own greatest health, in place of its species'.";
}
