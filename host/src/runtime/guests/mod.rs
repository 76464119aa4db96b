//! A guest from its file to its end: compiling it, starting it, calling it, and what follows a fault.

mod admission;
mod calls;
mod compiler;
mod faults;
mod inspection;
mod instance;
mod lifecycle;
mod loaded;
mod manifest;
mod requirements;
mod stack;
mod ticker;

pub(crate) use self::compiler::Origin;
pub use self::compiler::{Compiler, Plugin};
pub(super) use self::instance::{Context, Fault};
pub(crate) use self::lifecycle::StartRefusal;
pub(super) use self::loaded::LoadedGuests;
pub(super) use self::manifest::{DeclaredCommand, FuelRequest};
pub(crate) use self::requirements::{LoadOrder, check_joining};
