//! How the typed parts of an event become its JSON keys. The list of keys comes from the same definition.

use std::sync::Arc;

use glam::{DVec3, IVec3};

use crate::json::{self, Json, Object};
use crate::model::action::Deed;
use crate::model::space::HitBox;

/// A part of an event. Most are written under their own name, and a group is written as its members.
pub(crate) trait EventPart {
    fn list_keys(name: &'static str, keys: &mut Vec<&'static str>) {
        keys.push(name);
    }

    fn write(&self, name: &str, object: &mut Object);
}

/// One that is `None` is left out.
impl<T: EventPart> EventPart for Option<T> {
    fn list_keys(name: &'static str, keys: &mut Vec<&'static str>) {
        T::list_keys(name, keys);
    }

    fn write(&self, name: &str, object: &mut Object) {
        if let Some(part) = self {
            part.write(name, object);
        }
    }
}

impl<T: EventPart> EventPart for Box<T> {
    fn list_keys(name: &'static str, keys: &mut Vec<&'static str>) {
        T::list_keys(name, keys);
    }

    fn write(&self, name: &str, object: &mut Object) {
        T::write(self, name, object);
    }
}

/// One that is `None` is written as null.
#[derive(Clone)]
pub(crate) struct Nullable<T>(pub(crate) Option<T>);

impl<T: EventPart> EventPart for Nullable<T> {
    fn write(&self, name: &str, object: &mut Object) {
        match &self.0 {
            Some(part) => part.write(name, object),
            None => Json::Null.write(name, object),
        }
    }
}

/// A measurement, which is written without the noise in its last digits.
#[derive(Clone, Copy)]
pub(crate) struct Rounded(pub(crate) f64);

/// Makes each type a part that is written as one JSON value.
macro_rules! single_values {
    ($($type:ty => |$value:ident| $json:expr;)*) => {$(
        impl EventPart for $type {
            fn write(&self, name: &str, object: &mut Object) {
                let $value = self;
                object.insert(name.into(), Json::from($json));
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
    Arc<str> => |text| &**text;
    DVec3 => |point| json::position(*point);
    IVec3 => |cell| json::cell(*cell);
    HitBox => |size| [size.width, size.height].map(json::rounded);
    Deed => |kind| serde_json::json!(kind);
    Json => |value| value.clone();
    Object => |object| object.clone();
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

            fn write(&self, _: &str, object: &mut Object) {
                $(self.$key.write(stringify!($key), object);)*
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

            pub(super) fn to_object(&self) -> Object {
                let mut object = Object::new();
                match self {
                    $(Self::$variant { $($key),* } => { $($key.write(stringify!($key), &mut object);)* })*
                }
                object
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
