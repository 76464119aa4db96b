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

mod error;
mod file;
mod host;
#[doc(hidden)]
pub mod internal;
mod json;
mod model;
mod mods;
mod opaque;
mod plain;
mod random;
mod runtime;
pub mod scenario;
mod store;
mod work;
mod world;

pub use error::{Error, ErrorKind};
pub use host::{Host, HostBuilder, Snapshot, Stopped};
pub use json::InputError;
pub use model::action::{
    Action, Attempt, Block, Call, Declare, Deed, Difficulty, Mirror, Moon, Move, Place, Position, Sky, Spawn, Stored,
    Target, Terrain, Time, WriteOutcome,
};
pub use model::event::Event;
pub use model::pose::{Handle, Pose};
pub use model::shape::Shape;
pub use model::time::TICKS_PER_SECOND;
pub use runtime::{Compiler, Cost, Grant, Limits, Plugin, Profile};
pub use store::Store;
pub use world::entity::SpeciesTable;
