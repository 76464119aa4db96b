//! One running copy of a guest.

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use wasmtime::{GcHeapOutOfMemory, Store, ThrownException, Trap, UpdateDeadline, WasmBacktrace};

use super::compiler::LinkedCode;
use super::manifest::FuelRequest;
use super::stack;
use super::ticker::Ticker;
use crate::runtime::bindings::{callbacks, commands, lifecycle, listener};
use crate::runtime::broker::{GuestMessage, Requester, Subscription};
use crate::runtime::quotas::{Budget, EpochThread, MemoryMeter, Stopwatch, TimeLimit, system_memory};
use crate::runtime::tables::Table;
use crate::runtime::wasi::Wasi;
use crate::runtime::{Limits, Runtime};
use crate::work;
use crate::world::GuestId;

/// The most bytes that a guest can hand the host in one go.
const MAX_TRANSFER: usize = 16 << 20;
/// So many epochs that they never pass.
const NEVER: u64 = u64::MAX / 2;
/// How far past its time limit a call may return, which is several looks at the clock.
const GRACE: Duration = Duration::from_millis(100);

/// What a guest's imports work on.
pub(crate) struct Context {
    /// The real runtime during a call, and a vacant one between calls.
    pub(crate) runtime: Runtime,
    /// `None` while it is declaring itself.
    pub(crate) guest: Option<GuestId>,
    /// When this call must end, if it has a time limit.
    pub(crate) deadline: Option<Deadline>,
    pub(crate) last_words: Option<String>,
    pub(crate) wasi: Wasi,
    pub(crate) subscriptions: Vec<Subscription>,
    pub(crate) tables: Vec<Table>,
    pub(crate) has_consumed: bool,
    /// Who asked for the command that it is running.
    pub(crate) requester: Option<Requester>,
    /// What it has left for other guests during this call.
    pub(crate) outbox: Vec<GuestMessage>,
    /// The size of those of them that will have to wait for a guest to load.
    pub(crate) bytes_to_hold: usize,
    /// How long the journal was when this call began.
    pub(crate) journal_mark: usize,
    pub(crate) memory: MemoryMeter,
    epochs: Arc<EpochThread>,
}

pub(crate) struct Deadline {
    pub(crate) limit: TimeLimit,
    /// What the call had as it began.
    time_allowed: Duration,
    stopwatch: Stopwatch,
}

impl Context {
    fn time_left(&self) -> Option<Duration> {
        let deadline = self.deadline.as_ref()?;
        Some(deadline.time_allowed.saturating_sub(deadline.stopwatch.read(self.runtime.quotas.time_counted())))
    }

    /// Epochs stop only wasm, so the host's work in imports has a deadline of its own. It must be set again after
    /// another guest has run, whose time doesn't count.
    pub(crate) fn set_deadline_for_imports(&self) {
        if let Some(deadline) = self.time_left().and_then(|left| Instant::now().checked_add(left)) {
            work::set_deadline(deadline);
        }
    }
}

/// What one call used.
#[derive(Clone, Copy)]
pub(super) struct Spent {
    pub(super) fuel: u64,
    pub(super) host_work: u64,
    pub(super) time: Duration,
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
    pub(super) cause: FaultCause,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum FaultCause {
    /// Something that it would do again in a replay.
    Guest,
    Time,
    HostMemory,
}

impl Fault {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), backtrace: None, cause: FaultCause::Guest }
    }

    pub(crate) fn out_of_time(limit: TimeLimit) -> Self {
        Self { message: limit.to_string(), backtrace: None, cause: FaultCause::Time }
    }

    fn of(error: &wasmtime::Error, context: &mut Context, fuel: u64) -> Self {
        let backtrace = error.downcast_ref::<WasmBacktrace>().map(ToString::to_string);
        if let Some(&limit) = error.downcast_ref() {
            return Self { backtrace, ..Self::out_of_time(limit) };
        }
        let trap = error.downcast_ref::<Trap>();
        // Most languages abort when memory won't grow.
        let has_given_up = context.memory.was_refused_by_system && trap != Some(&Trap::OutOfFuel);
        if has_given_up || system_memory::is_refusal(error) {
            return Self { message: system_memory::REFUSED.into(), backtrace: None, cause: FaultCause::HostMemory };
        }
        let message = match (trap, context.last_words.take()) {
            (Some(Trap::OutOfFuel), _) => format!("it used up its fuel limit of {fuel}"),
            (Some(_), Some(words)) => words,
            (Some(Trap::StackOverflow), _) => "it went over its stack limit".into(),
            _ if error.is::<GcHeapOutOfMemory<()>>() => context.memory.describe_excess(),
            _ if error.is::<ThrownException>() => "it threw an exception, and didn't catch it".into(),
            _ if error.root_cause().to_string().contains("hostcall") => {
                "it went over its limit of 16 MiB handed to the host at once".into()
            }
            _ => error.root_cause().to_string(),
        };
        Self { message, backtrace, cause: FaultCause::Guest }
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// Runs wasm within a budget.
pub(super) fn run_within<T>(
    store: &mut Store<Context>,
    budget: Budget,
    run: impl FnOnce(&mut Store<Context>) -> wasmtime::Result<T>,
) -> (Result<T, Fault>, Spent) {
    if budget.time.is_some() {
        store.data().epochs.ensure_running(store.engine());
    }
    store.set_epoch_deadline(if budget.time.is_some() { 0 } else { NEVER });
    let context = store.data_mut();
    let stopwatch = Stopwatch::start(context.runtime.quotas.time_counted());
    context.deadline = budget.time.map(|(limit, time_allowed)| Deadline { limit, time_allowed, stopwatch });
    context.last_words = None;
    context.memory.was_refused_by_system = false;

    // Imports can't reach the store's fuel, so they spend from an equal allowance of their own.
    let (outcome, host_work) = work::measure(budget.fuel, || {
        store.data().set_deadline_for_imports();
        let outcome = store.set_fuel(budget.fuel).and_then(|()| stack::with_room(|| run(store)));
        store.data_mut().finish_output(outcome)
    });
    let spent = Spent {
        fuel: budget.fuel - store.get_fuel().unwrap_or(0),
        host_work,
        time: stopwatch.read(store.data().runtime.quotas.time_counted()),
    };
    let outcome = outcome.map_err(|error| Fault::of(&error, store.data_mut(), budget.fuel));
    match budget.time {
        // Wasm looks at the clock only in loops and calls, and can do much on its way back out of a recursion.
        Some((limit, allowed)) if outcome.is_ok() && spent.time > allowed.saturating_add(GRACE) => {
            (Err(Fault::out_of_time(limit)), spent)
        }
        _ => (outcome, spent),
    }
}

impl Instance {
    /// The new instance belongs to no guest yet, so its imports trap.
    pub(super) fn new(code: &LinkedCode, memory_mib: u64, budget: Budget) -> (Result<Self, Fault>, Spent) {
        let context = Context {
            runtime: Runtime::vacant(),
            guest: None,
            deadline: None,
            last_words: None,
            wasi: Wasi::default(),
            subscriptions: Vec::new(),
            tables: Vec::new(),
            has_consumed: false,
            requester: None,
            outbox: Vec::new(),
            bytes_to_hold: 0,
            journal_mark: 0,
            memory: MemoryMeter::new(memory_mib),
            epochs: code.epochs.clone(),
        };
        let mut store = Store::new(code.pre.engine(), context);
        store.limiter(|context| &mut context.memory);
        store.set_hostcall_fuel(MAX_TRANSFER);
        store.epoch_deadline_callback(|store| match &store.data().deadline {
            Some(deadline) if store.data().time_left() == Some(Duration::ZERO) => Err(deadline.limit.into()),
            _ => Ok(UpdateDeadline::Continue(1)),
        });
        let (exports, spent) = run_within(&mut store, budget, |store| {
            let instance = code.pre.instantiate(&mut *store)?;
            Ok(Exports {
                lifecycle: code.lifecycle.load(&mut *store, &instance)?,
                ticker: code.ticker.as_ref().map(|export| export.load(&mut *store, &instance)).transpose()?,
                listener: code.listener.as_ref().map(|export| export.load(&mut *store, &instance)).transpose()?,
                commands: code.commands.as_ref().map(|export| export.load(&mut *store, &instance)).transpose()?,
                callbacks: code.callbacks.as_ref().map(|export| export.load(&mut *store, &instance)).transpose()?,
            })
        });
        (exports.map(|exports| Self { store, exports }), spent)
    }
}

/// Asks a throwaway instance for the manifest.
pub(crate) fn declare(code: &LinkedCode, time_limit: Option<TimeLimit>) -> Result<String, Fault> {
    let budget = Budget { fuel: FuelRequest::default().base, time: time_limit.map(|limit| (limit, limit.length())) };
    let Instance { mut store, exports } = Instance::new(code, Limits::usual().memory_mib, budget).0?;
    run_within(&mut store, budget, |store| exports.lifecycle.call_declare(store)).0
}
