//! One running copy of a guest, and the one way to call into it.

use std::fmt;

use wasmtime::{Store, Trap, WasmBacktrace};

use super::bindings::{callbacks, commands, lifecycle, listener};
use super::commands::Asker;
use super::compiler::Code;
use super::delivery::Subscription;
use super::errands::Errand;
use super::limits::MemoryMeter;
use super::manifest::Fuel;
use super::tables::Table;
use super::ticker::Ticker;
use super::wasi::Wasi;
use super::{Limits, Runtime, stack, system_memory};
use crate::Event;
use crate::world::GuestId;

/// The most bytes that a guest can hand the host in one go.
const MAX_TRANSFER: usize = 16 << 20;

/// What a guest's imports work on.
pub(super) struct Context {
    /// The real runtime during a call, and a vacant one between calls.
    pub(super) runtime: Runtime,
    /// `None` while it is declaring itself.
    pub(super) guest: Option<GuestId>,
    /// Imports can't reach the store's fuel, so they spend from an equal allowance of their own.
    pub(super) allowance: u64,
    pub(super) last_words: Option<String>,
    pub(super) wasi: Wasi,
    pub(super) subscriptions: Vec<Subscription>,
    pub(super) tables: Vec<Table>,
    /// While the benchmark times a tick, its batches of intents end here rather than in the world.
    pub(super) diverted_intents: Option<Vec<Vec<u8>>>,
    pub(super) has_consumed: bool,
    /// Who asked for the command that it is running.
    pub(super) asker: Option<Asker>,
    /// What it has left for other guests during this call.
    pub(super) outbox: Vec<Errand>,
    /// How long the journal was when this call began.
    pub(super) journal_mark: usize,
    memory: MemoryMeter,
}

pub(super) struct Exports {
    pub(super) lifecycle: lifecycle::Guest,
    pub(super) ticker: Option<Ticker>,
    pub(super) listener: Option<listener::Guest>,
    pub(super) commands: Option<commands::Guest>,
    pub(super) callbacks: Option<callbacks::Guest>,
}

pub(super) struct Instance {
    pub(super) store: Store<Context>,
    pub(super) exports: Exports,
}

/// Why a guest stopped dead. Its instance can't be used again.
pub(super) struct Fault {
    message: String,
    pub(super) backtrace: Option<String>,
    /// Whether the cause is that the host had no memory for it.
    pub(super) is_the_hosts: bool,
}

impl Fault {
    pub(super) fn new(message: impl Into<String>) -> Self {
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
fn fuelled<T>(
    store: &mut Store<Context>,
    fuel: u64,
    run: impl FnOnce(&mut Store<Context>) -> wasmtime::Result<T>,
) -> Result<T, Fault> {
    (store.data_mut().allowance, store.data_mut().last_words) = (fuel, None);
    store.data_mut().memory.was_refused_by_system = false;
    let outcome = store.set_fuel(fuel).and_then(|()| stack::with_room(|| run(store)));
    store.data_mut().finish_output(outcome).map_err(|error| Fault::of(&error, store.data_mut(), fuel))
}

impl Instance {
    /// The new instance belongs to no guest yet, so its imports trap.
    pub(super) fn new(code: &Code, limits: &Limits) -> Result<Self, Fault> {
        let context = Context {
            runtime: Runtime::vacant(),
            guest: None,
            allowance: 0,
            last_words: None,
            wasi: Wasi::default(),
            subscriptions: Vec::new(),
            tables: Vec::new(),
            diverted_intents: None,
            has_consumed: false,
            asker: None,
            outbox: Vec::new(),
            journal_mark: 0,
            memory: MemoryMeter::new(limits.memory_mib),
        };
        let mut store = Store::new(code.pre.engine(), context);
        store.limiter(|context| &mut context.memory);
        store.set_hostcall_fuel(MAX_TRANSFER);
        let exports = fuelled(&mut store, Fuel::default().base.min(limits.fuel), |store| {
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
pub(super) fn declare(code: &Code) -> Result<String, Fault> {
    let Instance { mut store, exports } = Instance::new(code, &Limits::default())?;
    fuelled(&mut store, Fuel::default().base, |store| exports.lifecycle.call_declare(store))
}

impl Runtime {
    pub(super) fn limits_of(&self, guest: GuestId) -> Limits {
        self.limits.get(&guest).cloned().unwrap_or_default()
    }

    /// Calls into a guest, lending it the whole runtime. `None` if the guest isn't there to be called.
    /// After a fault its instance is gone, and its rows, errands and own events are undone. Reporting
    /// the fault is up to the caller.
    pub(super) fn enter<T>(
        &mut self,
        id: GuestId,
        call: impl FnOnce(&Exports, &mut Store<Context>) -> wasmtime::Result<T>,
    ) -> Option<Result<T, Fault>> {
        self.enter_for(None, id, call)
    }

    /// As [`Self::enter`]. With a `client`, the work counts against that guest's quotas for the tick.
    pub(super) fn enter_for<T>(
        &mut self,
        client: Option<GuestId>,
        id: GuestId,
        call: impl FnOnce(&Exports, &mut Store<Context>) -> wasmtime::Result<T>,
    ) -> Option<Result<T, Fault>> {
        let spent = if client.is_some() { 0 } else { self.tick_usage(id).fuel };
        let (limits, entities) = (self.limits_of(id), self.world.entities.count() as u64);
        let guest = self.guest_mut(id)?;
        let mut instance = guest.instance.take()?;
        let manifest = guest.plugin.manifest.clone();
        let wanted = &manifest.fuel;
        let fuel = wanted
            .base
            .saturating_add(wanted.per_entity.saturating_mul(entities))
            .min(limits.fuel.saturating_sub(spent));
        let journal_mark = self.world.journal.len();

        let Instance { store, exports } = &mut *instance;
        (store.data_mut().guest, store.data_mut().memory.limit_mib) = (Some(id), limits.memory_mib);
        store.data_mut().journal_mark = journal_mark;
        let (caller, first_event) = (self.world.journal.acting.replace(id), self.world.journal.events.len());
        std::mem::swap(self, &mut store.data_mut().runtime);
        let outcome = fuelled(store, fuel, |store| call(exports, store));
        std::mem::swap(self, &mut store.data_mut().runtime);
        self.world.journal.acting = caller;

        let burnt = fuel - store.get_fuel().unwrap_or(0).min(store.data().allowance);
        let caused = self.world.journal.len().saturating_sub(journal_mark);
        let usage = self.tick_usage(client.unwrap_or(id));
        *if client.is_some() { &mut usage.fuel_commissioned } else { &mut usage.fuel } += burnt;
        usage.events += caused;

        if outcome.is_ok() {
            self.rows.commit(id);
            self.errands.post(id, store.data_mut().outbox.drain(..));
            self.guest_mut(id)?.instance = Some(instance);
        } else {
            self.rows.roll_back(id);
            let name = self.world.guest_name(id).clone();
            let is_its_own =
                |event: &mut Event| event.guest() == Some(&name) && manifest.events.contains_key(event.name());
            self.world.journal.events.extract_if(first_event.., is_its_own).for_each(drop);
        }
        Some(outcome)
    }

    /// As [`Self::enter`], and reports a fault.
    pub(super) fn call<T>(
        &mut self,
        id: GuestId,
        call: impl FnOnce(&Exports, &mut Store<Context>) -> wasmtime::Result<T>,
    ) -> Option<T> {
        self.enter(id, call)?.map_err(|fault| self.report_fault(id, &fault)).ok()
    }
}
