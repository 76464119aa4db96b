//! Write a petwright guest in Rust: implement [`Guest`], [`export!`] it, and build a `cdylib` for
//! `wasm32-unknown-unknown`.
//!
//! ```no_run
//! use petwright_sdk::{Click, Guest, Manifest, On, Result, Start, json};
//!
//! struct Greeter;
//!
//! impl Guest for Greeter {
//!     fn declare() -> Manifest {
//!         Manifest::new("greeter")
//!     }
//!
//!     fn start(start: &Start) -> Result<Self> {
//!         start.listen(On::Used, json!({})).map(|()| Self)
//!     }
//!
//!     fn used(&mut self, click: &Click) -> Result<bool> {
//!         click.entity.map_or(Ok(false), |pet| pet.sound("hello").map(|()| true))
//!     }
//! }
//!
//! petwright_sdk::export!(Greeter);
//! ```
//!
//! A guest's memory is only a cache. A panic, a reload or a restart gives it a new instance, which
//! starts from what the host kept: attributes, [`rows`], the [`store`] and [`rules`].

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
pub mod world;

pub use attribute::Attribute;
pub use entity::{Body, Entity, EntityMap, Spawn};
pub use error::{Error, Result};
pub use event::{Button, Click, Event, On, emit};
pub use guest::{Call, Guest, Start, StartCause, StopCause};
pub use intents::Intents;
pub use manifest::{Command, Declared, Grant, Manifest};
pub use motion::Footprint;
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
