//! How the typed parts of an event become its JSON keys. The list of keys comes from the same definition.

use std::convert::Infallible;
use std::sync::Arc;

use glam::{DVec3, IVec3};
use serde::ser::{Serialize, SerializeMap};
use smol_str::SmolStr;

use crate::json::{self, Json, Object};
use crate::model::action::Deed;
use crate::model::space::HitBox;

/// Where an event's keys go: into an object, or straight to a serialiser.
pub(crate) trait KeyWriter {
    type Error;

    fn write_key(&mut self, name: &str, value: &impl Serialize) -> Result<(), Self::Error>;
}

impl KeyWriter for Object {
    type Error = Infallible;

    fn write_key(&mut self, name: &str, value: &impl Serialize) -> Result<(), Infallible> {
        self.insert(name.into(), serde_json::to_value(value).unwrap_or_default());
        Ok(())
    }
}

pub(super) struct Serialising<Map>(pub(super) Map);

impl<Map: SerializeMap> KeyWriter for Serialising<Map> {
    type Error = Map::Error;

    fn write_key(&mut self, name: &str, value: &impl Serialize) -> Result<(), Map::Error> {
        self.0.serialize_entry(name, value)
    }
}

/// A part of an event. Most are written under their own name, and a group is written as its members.
pub(crate) trait EventPart {
    fn list_keys(name: &'static str, keys: &mut Vec<&'static str>) {
        keys.push(name);
    }

    fn write<W: KeyWriter>(&self, name: &str, writer: &mut W) -> Result<(), W::Error>;
}

/// One that is `None` is left out.
impl<T: EventPart> EventPart for Option<T> {
    fn list_keys(name: &'static str, keys: &mut Vec<&'static str>) {
        T::list_keys(name, keys);
    }

    fn write<W: KeyWriter>(&self, name: &str, writer: &mut W) -> Result<(), W::Error> {
        self.as_ref().map_or(Ok(()), |part| part.write(name, writer))
    }
}

impl<T: EventPart> EventPart for Box<T> {
    fn list_keys(name: &'static str, keys: &mut Vec<&'static str>) {
        T::list_keys(name, keys);
    }

    fn write<W: KeyWriter>(&self, name: &str, writer: &mut W) -> Result<(), W::Error> {
        T::write(self, name, writer)
    }
}

/// One that is `None` is written as null.
#[derive(Clone)]
pub(crate) struct Nullable<T>(pub(crate) Option<T>);

impl<T: EventPart> EventPart for Nullable<T> {
    fn write<W: KeyWriter>(&self, name: &str, writer: &mut W) -> Result<(), W::Error> {
        match &self.0 {
            Some(part) => part.write(name, writer),
            None => Json::Null.write(name, writer),
        }
    }
}

/// A measurement, which is written without the noise in its last digits.
#[derive(Clone, Copy)]
pub(crate) struct Rounded(pub(crate) f64);

/// Makes each type a part that is written as one value.
macro_rules! single_values {
    ($($type:ty => |$value:ident| $json:expr;)*) => {$(
        impl EventPart for $type {
            fn write<W: KeyWriter>(&self, name: &str, writer: &mut W) -> Result<(), W::Error> {
                let $value = self;
                writer.write_key(name, &$json)
            }
        }
    )*};
}

single_values! {
    bool => |flag| *flag;
    i64 => |number| *number;
    u64 => |number| *number;
    f64 => |number| json::number(*number);
    Rounded => |number| json::rounded(number.0);
    String => |text| text.as_str();
    SmolStr => |text| text.as_str();
    Arc<str> => |text| &**text;
    DVec3 => |point| [json::rounded(point.x), json::rounded(point.y), json::rounded(point.z)];
    IVec3 => |cell| cell.to_array();
    HitBox => |size| [size.width, size.height].map(json::rounded);
    Deed => |kind| kind;
    Json => |value| value;
    Object => |object| object;
}

/// Defines a struct whose fields are keys of whichever event holds it.
macro_rules! key_group {
    ($(#[$attribute:meta])* $group:ident { $($key:ident: $type:ty),* $(,)? }) => {
        $(#[$attribute])*
        #[derive(Clone)]
        pub(crate) struct $group {
            $(pub(crate) $key: $type),*
        }

        impl EventPart for $group {
            fn list_keys(_: &'static str, keys: &mut Vec<&'static str>) {
                $(<$type>::list_keys(stringify!($key), keys);)*
            }

            fn write<W: KeyWriter>(&self, _: &str, writer: &mut W) -> Result<(), W::Error> {
                $(self.$key.write(stringify!($key), writer)?;)*
                Ok(())
            }
        }
    };
}

/// Defines `HostEvent`, and from the same lines its names, its JSON and its table of keys.
macro_rules! host_events {
    ($($(#[$attribute:meta])* $variant:ident $name:literal { $($key:ident: $type:ty),* $(,)? })*) => {
        /// Something that the host itself reports.
        #[derive(Clone)]
        pub(crate) enum HostEvent {
            $($(#[$attribute])* $variant { $($key: $type),* }),*
        }

        impl HostEvent {
            pub(crate) const NAMES: &[&str] = &[$($name),*];

            pub(crate) fn name(&self) -> &'static str {
                match self {
                    $(Self::$variant { .. } => $name),*
                }
            }

            pub(super) fn write<W: KeyWriter>(&self, writer: &mut W) -> Result<(), W::Error> {
                match self {
                    $(Self::$variant { $($key),* } => { $($key.write(stringify!($key), writer)?;)* })*
                }
                Ok(())
            }

            /// Each event's name, with every key that it may have.
            pub(crate) fn keys_by_name() -> Vec<(&'static str, Vec<&'static str>)> {
                vec![$({
                    let mut keys = Vec::new();
                    $(<$type>::list_keys(stringify!($key), &mut keys);)*
                    ($name, keys)
                }),*]
            }
        }
    };
}

pub(super) use {host_events, key_group, single_values};
