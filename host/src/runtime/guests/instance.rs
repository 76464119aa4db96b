//! One running copy of a guest.

use std::fmt;

use wasmtime::{Store, Trap, WasmBacktrace};

use super::compiler::LinkedCode;
use super::manifest::FuelRequest;
use super::stack;
use super::ticker::Ticker;
use crate::runtime::bindings::{callbacks, commands, lifecycle, listener};
use crate::runtime::broker::{GuestMessage, Requester, Subscription};
use crate::runtime::quotas::{MemoryMeter, system_memory};
use crate::runtime::tables::Table;
use crate::runtime::wasi::Wasi;
use crate::runtime::{Limits, Runtime};
use crate::world::GuestId;

/// The most bytes that a guest can hand the host in one go.
const MAX_TRANSFER: usize = 16 << 20;

/// What a guest's imports work on.
pub(crate) struct Context {
    /// The real runtime during a call, and a vacant one between calls.
    pub(crate) runtime: Runtime,
    /// `None` while it is declaring itself.
    pub(crate) guest: Option<GuestId>,
    /// Imports can't reach the store's fuel, so they spend from an equal allowance of their own.
    pub(crate) allowance: u64,
    pub(crate) last_words: Option<String>,
    pub(crate) wasi: Wasi,
    pub(crate) subscriptions: Vec<Subscription>,
    pub(crate) tables: Vec<Table>,
    pub(crate) has_consumed: bool,
    /// Who asked for the command that it is running.
    pub(crate) requester: Option<Requester>,
    /// What it has left for other guests during this call.
    pub(crate) outbox: Vec<GuestMessage>,
    /// How long the journal was when this call began.
    pub(crate) journal_mark: usize,
    pub(super) memory: MemoryMeter,
}

pub(crate) struct Exports {
    pub(crate) lifecycle: lifecycle::Guest,
    pub(crate) ticker: Option<Ticker>,
    pub(crate) listener: Option<listener::Guest>,
    pub(crate) commands: Option<commands::Guest>,
    pub(crate) callbacks: Option<callbacks::Guest>,
}

pub(crate) struct Instance {
    pub(crate) store: Store<Context>,
    pub(crate) exports: Exports,
}

/// Why a guest stopped dead. Its instance can't be used again.
pub(crate) struct Fault {
    message: String,
    pub(crate) backtrace: Option<String>,
    /// Whether the cause is that the host had no memory for it.
    pub(super) is_the_hosts: bool,
}

impl Fault {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), backtrace: None, is_the_hosts: false }
    }

    fn of(error: &wasmtime::Error, context: &mut Context, fuel: u64) -> Self {
        let trap = error.downcast_ref::<Trap>();
        // Most languages abort when memory won't grow.
        let has_given_up = context.memory.was_refused_by_system && trap != Some(&Trap::OutOfFuel);
        if has_given_up || system_memory::is_refusal(error) {
            return Self { message: system_memory::REFUSED.into(), backtrace: None, is_the_hosts: true };
        }
        let message = match (trap, context.last_words.take()) {
            (Some(Trap::OutOfFuel), _) => format!("it used up its fuel limit of {fuel}"),
            (Some(_), Some(words)) => words,
            (Some(Trap::StackOverflow), _) => "it went over its stack limit".into(),
            _ if error.root_cause().to_string().contains("hostcall") => {
                "it went over its limit of 16 MiB handed to the host at once".into()
            }
            _ => error.root_cause().to_string(),
        };
        Self { message, backtrace: error.downcast_ref::<WasmBacktrace>().map(ToString::to_string), is_the_hosts: false }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// Runs wasm with this much fuel.
pub(super) fn run_with_fuel<T>(
    store: &mut Store<Context>,
    fuel: u64,
    run: impl FnOnce(&mut Store<Context>) -> wasmtime::Result<T>,
) -> Result<T, Fault> {
    store.data_mut().allowance = fuel;
    store.data_mut().last_words = None;
    store.data_mut().memory.was_refused_by_system = false;
    let outcome = store.set_fuel(fuel).and_then(|()| stack::with_room(|| run(store)));
    store.data_mut().finish_output(outcome).map_err(|error| Fault::of(&error, store.data_mut(), fuel))
}

impl Instance {
    /// The new instance belongs to no guest yet, so its imports trap.
    pub(crate) fn new(code: &LinkedCode, limits: &Limits) -> Result<Self, Fault> {
        let context = Context {
            runtime: Runtime::vacant(),
            guest: None,
            allowance: 0,
            last_words: None,
            wasi: Wasi::default(),
            subscriptions: Vec::new(),
            tables: Vec::new(),
            has_consumed: false,
            requester: None,
            outbox: Vec::new(),
            journal_mark: 0,
            memory: MemoryMeter::new(limits.memory_mib),
        };
        let mut store = Store::new(code.pre.engine(), context);
        store.limiter(|context| &mut context.memory);
        store.set_hostcall_fuel(MAX_TRANSFER);
        let exports = run_with_fuel(&mut store, FuelRequest::default().base.min(limits.fuel), |store| {
            let instance = code.pre.instantiate(&mut *store)?;
            Ok(Exports {
                lifecycle: code.lifecycle.load(&mut *store, &instance)?,
                ticker: code.ticker.as_ref().map(|export| export.load(&mut *store, &instance)).transpose()?,
                listener: code.listener.as_ref().map(|export| export.load(&mut *store, &instance)).transpose()?,
                commands: code.commands.as_ref().map(|export| export.load(&mut *store, &instance)).transpose()?,
                callbacks: code.callbacks.as_ref().map(|export| export.load(&mut *store, &instance)).transpose()?,
            })
        })?;
        Ok(Self { store, exports })
    }
}

/// Asks a throwaway instance for the manifest.
pub(crate) fn declare(code: &LinkedCode) -> Result<String, Fault> {
    let Instance { mut store, exports } = Instance::new(code, &Limits::default())?;
    run_with_fuel(&mut store, FuelRequest::default().base, |store| exports.lifecycle.call_declare(store))
}
