use serde::de::DeserializeOwned;

use crate::table::Field;
use crate::{Click, Entity, Error, Event, Json, Manifest, On, Result, Table, Tick};

/// A behaviour. Only `declare` and `start` must be written.
///
/// An error from `tick`, `event`, `used` or `stop` is logged. A panic is a fault, which restarts the guest.
///
#[doc = example!("greeter")]
pub trait Guest: Sized + 'static {
    /// Says what the guest is called and what it adds. It can't call the host.
    fn declare() -> Manifest;

    /// Builds the guest: reads its config, opens tables, listens for events and sets guards.
    fn start(start: &Start) -> Result<Self>;

    /// Runs once a tick.
    fn tick(&mut self, _tick: &Tick) -> Result<()> {
        Ok(())
    }

    /// Receives what [`Start::listen`] asked for. The entity may have gone since the event, so an error that
    /// [says so](Error::is_gone) isn't logged.
    fn event(&mut self, _event: Event) -> Result<()> {
        Ok(())
    }

    /// Receives clicks, after listening for [`On::Used`]. Return true to take the click, so that neither other
    /// guests nor the world see it.
    fn used(&mut self, _click: &Click) -> Result<bool> {
        Ok(false)
    }

    /// Runs a command that the manifest declares.
    fn command(&mut self, call: &Call) -> Result<Json> {
        Err(Error::new(format!("`{}` is declared but not implemented", call.command())))
    }

    /// Runs last, except after a fault or a crash.
    fn stop(&mut self, _cause: StopCause) -> Result<()> {
        Ok(())
    }
}

/// Makes a [`Guest`] the one that this crate exports.
#[macro_export]
macro_rules! export {
    ($guest:ty) => {
        #[doc(hidden)]
        #[allow(unsafe_code)]
        #[unsafe(no_mangle)]
        pub fn __petwright_guest() -> $crate::__private::Factory {
            $crate::__private::Factory::of::<$guest>()
        }
    };
}

/// Why a guest is starting.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StartCause {
    /// It was loaded.
    Load,
    /// It replaces an earlier build.
    Reload,
    /// Its last instance faulted.
    Fault,
    /// The host restarted.
    Restart,
}

/// Why a guest is stopping.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum StopCause {
    /// It is being unloaded.
    Unload,
    /// Another build takes over at once, so leave the world as it is.
    Reload,
    /// The host is stopping.
    Shutdown,
}

/// What a guest sets itself up with.
///
/// Tables and subscriptions last only as long as the instance, so ask for them on every start, whatever its cause.
///
#[doc = example!("doorman")]
#[derive(Debug)]
pub struct Start {
    pub(crate) cause: StartCause,
    pub(crate) config: String,
}

impl Start {
    /// Why it is starting.
    pub fn cause(&self) -> StartCause {
        self.cause
    }

    /// Its config, of the type given to [`Manifest::config`].
    pub fn config<C: DeserializeOwned>(&self) -> Result<C> {
        Ok(serde_json::from_str(&self.config)?)
    }

    /// Asks for a [`row!`](crate::row) on each tick for every entity that matches the pattern.
    pub fn table<R: Field>(&self, pattern: Json) -> Result<Table<R>> {
        Table::open(&pattern)
    }

    /// Asks for events whose subject matches the pattern.
    pub fn listen(&self, on: On, pattern: Json) -> Result<()> {
        on.subscribe(&pattern)
    }
}

/// A command to run.
///
/// The host has already checked its arguments and the player's permission, as its [`Command`](crate::Command) asks.
///
#[doc = example!("dice")]
#[derive(Debug)]
pub struct Call {
    pub(crate) command: String,
    pub(crate) args: String,
    pub(crate) player: Option<Entity>,
    pub(crate) owner: String,
    pub(crate) is_from_guest: bool,
}

impl Call {
    /// Its name, as the manifest spells it.
    pub fn command(&self) -> &str {
        &self.command
    }

    /// Its arguments, of the type given to [`Command::args`](crate::Command::args).
    pub fn args<A: DeserializeOwned>(&self) -> Result<A> {
        Ok(serde_json::from_str(&self.args)?)
    }

    /// Who owns the entries made for this call: the guest that asked, or else the name that the caller gave, as
    /// with a scenario's `as`.
    pub fn owner(&self) -> &str {
        &self.owner
    }

    /// Whether another guest asked.
    pub fn is_from_guest(&self) -> bool {
        self.is_from_guest
    }

    /// Whether neither a guest nor a player asked.
    pub fn is_from_operator(&self) -> bool {
        !self.is_from_guest && self.player.is_none()
    }

    /// The player who asked, if one did.
    pub fn player(&self) -> Option<Entity> {
        self.player
    }
}
