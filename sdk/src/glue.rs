//! Joins the WIT's exports to the one [`Guest`] that [`export!`](crate::export) names.

#![cfg_attr(not(target_family = "wasm"), allow(dead_code))]

use std::any::Any;
use std::cell::RefCell;

use crate::bindings::exported::{callbacks, commands, lifecycle, listener, ticker};
use crate::bindings::wit;
use crate::event::{Incoming, decode};
use crate::{Call, Entity, Error, Guest, Json, Manifest, Result, Start, StartCause, StopCause, Tick, log, service};

/// [`Guest`], less its constructors, so that it can be boxed.
trait Running: Any {
    fn tick(&mut self, tick: &Tick) -> Result<()>;
    fn receive(&mut self, incoming: Incoming) -> Result<()>;
    fn command(&mut self, call: &Call) -> Result<Json>;
    fn stop(&mut self, cause: StopCause) -> Result<()>;
}

impl<G: Guest> Running for G {
    fn tick(&mut self, tick: &Tick) -> Result<()> {
        Guest::tick(self, tick)
    }

    fn receive(&mut self, incoming: Incoming) -> Result<()> {
        match incoming {
            Incoming::Event(event) => self.event(event),
            Incoming::Click(click) => {
                self.used(&click).map(|is_taken| is_taken.then(wit::events::consume).unwrap_or_default())
            }
        }
    }

    fn command(&mut self, call: &Call) -> Result<Json> {
        Guest::command(self, call)
    }

    fn stop(&mut self, cause: StopCause) -> Result<()> {
        Guest::stop(self, cause)
    }
}

/// A guest's constructors.
#[derive(Debug)]
pub struct Factory {
    declare: fn() -> Manifest,
    start: fn(&Start) -> Result<Box<dyn Running>>,
}

impl Factory {
    /// Those of `G`.
    pub fn of<G: Guest>() -> Self {
        Self { declare: G::declare, start: |start| Ok(Box::new(G::start(start)?)) }
    }
}

// SAFETY: only `export!` defines this symbol, and with this signature.
#[allow(unsafe_code)]
unsafe extern "Rust" {
    safe fn __petwright_guest() -> Factory;
}

thread_local! {
    static GUEST: RefCell<Option<Box<dyn Running>>> = const { RefCell::new(None) };
}

fn with_guest<T>(run: impl FnOnce(&mut dyn Running) -> Result<T>) -> Result<T> {
    GUEST.with_borrow_mut(|guest| run(guest.as_deref_mut().ok_or_else(|| Error::new("the guest hasn't started"))?))
}

fn factory() -> Factory {
    std::panic::set_hook(Box::new(|panic| wit::log::last_words(panic.payload_as_str().unwrap_or("it panicked"))));
    __petwright_guest()
}

pub(crate) struct Glue;

impl lifecycle::Guest for Glue {
    fn declare() -> String {
        (factory().declare)().into_json()
    }

    fn start(cause: String, config: String) -> Result<(), lifecycle::StartError> {
        let cause = match &*cause {
            "reload" => StartCause::Reload,
            "fault" => StartCause::Fault,
            "restart" => StartCause::Restart,
            _ => StartCause::Load,
        };
        let started = (factory().start)(&Start { cause, config });
        started
            .map(|guest| GUEST.set(Some(guest)))
            .map_err(|error| lifecycle::StartError { message: error.to_string(), config_path: error.config_path })
    }

    fn stop(cause: String) -> Result<(), wit::types::Error> {
        let cause = match &*cause {
            "reload" => StopCause::Reload,
            "shutdown" => StopCause::Shutdown,
            _ => StopCause::Unload,
        };
        Ok(with_guest(|guest| guest.stop(cause))?)
    }
}

impl ticker::Guest for Glue {
    fn tick(now: u64, tables: Vec<Vec<f64>>) -> Result<(), wit::types::Error> {
        Ok(with_guest(|guest| guest.tick(&Tick { now, tables }))?)
    }
}

impl listener::Guest for Glue {
    fn handle(events: Vec<listener::Event>) {
        for event in events {
            log::unless_gone(decode(&event).and_then(|incoming| with_guest(|guest| guest.receive(incoming))));
        }
    }
}

impl commands::Guest for Glue {
    fn call(command: String, args: String, caller: commands::Caller) -> Result<String, wit::types::Error> {
        let call = Call {
            command,
            args,
            player: caller.player.map(Entity),
            owner: caller.owner,
            is_from_guest: caller.is_guest,
        };
        Ok(with_guest(|guest| guest.command(&call))?.to_string())
    }
}

impl callbacks::Guest for Glue {
    fn call_back(provider: String, callback: String, message: String) -> Result<String, wit::types::Error> {
        Ok(with_guest(|guest| service::run_callback(guest, provider, callback, &message))?)
    }

    fn reply(ticket: u64, outcome: Result<String, wit::types::Error>) {
        log::unless_gone(with_guest(|guest| service::take_reply(guest, ticket, outcome.map_err(Error::from))));
    }
}
