//! A WebAssembly plugin host for game pets.
//!
//! The host keeps a world, and wasm guests give the pets in it their behaviour. Whatever drives it
//! does the same three things: apply [`Action`]s, [`Host::tick`], and read [`Event`]s.
//!
//! ```
//! use petwright::{Action, Call, Compiler, Host, Spawn};
//! use serde_json::json;
//!
//! let pets = Compiler::new()?.built_in("pets")?;
//! let mut host = Host::builder().guest(pets, json!({})).build()?;
//!
//! let ana = Spawn::new("ana", "player", [0.0; 3]).with("permissions", ["petwright.pet.*"]);
//! host.apply(&ana.into())?;
//! host.call(&Call::new("pets", "select", json!({"player": "ana", "pet": "fox"})))?;
//!
//! host.apply(&Action::walk("ana", [20.0, 0.0, 0.0]))?;
//! for _ in 0..120 {
//!     host.tick();
//! }
//! let fox = host.state("ana/pet").expect("the fox is out");
//! assert!(fox["at"][0].as_f64() > Some(16.0));
//! assert!(host.take_events().iter().any(|event| event.name() == "spawn"));
//! # Ok::<(), petwright::Error>(())
//! ```
//!
//! That world is the host's own. A game that has one already makes it a [`Mirror`].

mod action;
mod error;
mod event;
mod file;
mod host;
mod json;
mod name;
mod opaque;
mod pattern;
mod plain;
mod random;
mod registry;
mod runtime;
pub mod scenario;
mod snapshot;
mod store;
mod syncing;
mod time;
mod view;
mod world;

pub use action::{
    Action, Attempt, Block, Call, Declare, Deed, Difficulty, Mirror, Moon, Move, Place, Position, Sky, Spawn, Stored,
    Target, Terrain, Time, WriteOutcome,
};
pub use error::{Error, ErrorKind};
pub use event::Event;
pub use host::{Host, HostBuilder, Stopped};
pub use json::InputError;
pub use runtime::{Compiler, Grant, Limits, Plugin};
pub use snapshot::Snapshot;
pub use store::Store;
pub use time::TICKS_PER_SECOND;
pub use world::{Shape, SpeciesTable};
