//! Write a petwright guest in Rust: implement [`Guest`], [`export!`] it, and build a `cdylib` for
//! `wasm32-unknown-unknown`.
//!
//! ```no_run
#![doc = include_str!("examples/greeter.rs")]
//! petwright_sdk::export!(Greeter);
//! ```
//!
//! A guest's memory is only a cache. A panic, a reload or a restart gives it a new instance, which
//! starts from what the host kept: attributes, [`rows`], the [`store`] and [`rules`].
//!
//! What calls the host works only inside it, so most examples here are a whole guest and a scenario that it passes.
//! To try one, add its `export!`, build it, and run `petwright run scenario.json --guest guest.wasm`.

/// Documentation that shows guests from `examples/`, and then the scenario of the first. The host's tests play it.
macro_rules! example {
    ($guest:literal $(, $other_guest:literal)*) => {
        concat!(
            example_block!("no_run", $guest, ".rs"),
            $(example_block!("no_run", $other_guest, ".rs"),)*
            "This scenario passes:\n\n",
            example_block!("json", $guest, ".json"),
        )
    };
}

/// A file of `examples/`, as a block of code.
macro_rules! example_block {
    ($fence:literal, $name:literal, $extension:literal) => {
        concat!(
            concat!("```", $fence, "\n"),
            include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/src/examples/", $name, $extension)),
            "```\n\n",
        )
    };
}

mod angle;
pub mod attribute;
mod bindings;
mod entity;
mod error;
mod event;
mod glue;
mod guest;
mod intents;
mod lease;
pub mod life;
pub mod log;
mod manifest;
mod motion;
mod name;
pub mod petting;
pub mod rows;
pub mod rules;
pub mod service;
mod sight;
mod space;
pub mod store;
mod table;
mod time;
mod versions;
pub mod world;

pub use attribute::Attribute;
pub use entity::{Body, Entity, EntityMap, Spawn};
pub use error::{Error, Result};
pub use event::{Button, Click, Event, On, emit};
pub use guest::{Call, Guest, Start, StartCause, StopCause};
pub use intents::Intents;
pub use manifest::{Command, Declared, Grant, Manifest};
pub use motion::{Footprint, Hazard};
pub use name::fold_name;
pub use serde_json::{Value as Json, json};
pub use space::{Cell, Vec3};
pub use table::{Table, Tick};
pub use time::Ticks;
pub use world::World;

/// What the macros expand to.
#[doc(hidden)]
pub mod __private {
    pub use crate::glue::Factory;
    pub use crate::table::{Columns, Field, join};
}
