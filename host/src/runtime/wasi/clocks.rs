//! Clocks that tell game time, and waits that are over at once, since they only move the guest's monotonic clock on.

use std::collections::BTreeMap;

use wasmtime::component::{ComponentType, Lower};
use wasmtime::{Result, bail};

use super::{CALL_COST, Context, Handle, Import, refusals};
use crate::model::time::TICKS_PER_SECOND;

const NANOS_PER_SECOND: u64 = 1_000_000_000;
const NANOS_PER_TICK: u64 = NANOS_PER_SECOND / TICKS_PER_SECOND;
/// The handles that aren't timers have lower numbers, and are always ready.
const FIRST_TIMER: u32 = 3;

#[derive(ComponentType, Lower)]
#[component(record)]
struct Datetime {
    seconds: u64,
    nanoseconds: u32,
}

impl Datetime {
    fn after(nanos: u64) -> Self {
        Self { seconds: nanos / NANOS_PER_SECOND, nanoseconds: (nanos % NANOS_PER_SECOND) as u32 }
    }
}

/// An instance's monotonic clock, as far as it differs from game time.
#[derive(Default)]
pub(super) struct Timers {
    /// In nanoseconds.
    slept: u64,
    /// When each is due, by its handle's number.
    deadlines: BTreeMap<u32, u64>,
    count: u32,
}

impl Timers {
    pub(super) fn close(&mut self, handle: u32) {
        self.deadlines.remove(&handle);
    }
}

impl Context {
    fn game_time(&self) -> u64 {
        self.runtime.world.now().saturating_mul(NANOS_PER_TICK)
    }

    /// It is never 0, which Go takes for a broken clock.
    fn monotonic_time(&self) -> u64 {
        self.game_time().saturating_add(self.wasi.timers.slept).saturating_add(1)
    }

    fn set_timer(&mut self, deadline: u64) -> Result<(Handle,)> {
        let timers = &mut self.wasi.timers;
        let number = FIRST_TIMER + timers.count % (u32::MAX - FIRST_TIMER);
        timers.count = timers.count.wrapping_add(1);
        timers.deadlines.insert(number, deadline);
        Ok((self.open_handle(number)?,))
    }

    fn deadline_of(&self, pollable: &Handle) -> u64 {
        self.wasi.timers.deadlines.get(&pollable.rep()).copied().unwrap_or(0)
    }

    fn sleep_until(&mut self, deadline: u64) {
        self.wasi.timers.slept += deadline.saturating_sub(self.monotonic_time());
    }

    /// Waits for the first of them, and returns the indexes of all that are then ready.
    fn poll(&mut self, pollables: &[Handle]) -> Result<Vec<u32>> {
        self.pay(CALL_COST * pollables.len())?;
        let deadlines: Vec<_> = pollables.iter().map(|pollable| self.deadline_of(pollable)).collect();
        let Some(&first) = deadlines.iter().min() else { bail!("it polled nothing, which would wait for ever") };
        self.sleep_until(first);
        let now = self.monotonic_time();
        Ok((0..).zip(deadlines).filter(|(_, deadline)| *deadline <= now).map(|(index, _)| index).collect())
    }
}

pub(super) fn define(import: Import<'_, '_>) -> Result<()> {
    match (import.interface, import.function) {
        ("clocks/wall-clock", "now") => import.define(|context, ()| Ok((Datetime::after(context.game_time()),))),
        ("clocks/wall-clock", "resolution") => import.define(|_, ()| Ok((Datetime::after(NANOS_PER_TICK),))),
        (_, "now") => import.define(|context, ()| Ok((context.monotonic_time(),))),
        (_, "resolution") => import.define(|_, ()| Ok((NANOS_PER_TICK,))),
        (_, "subscribe-instant") => import.define(|context, (deadline,): (u64,)| context.set_timer(deadline)),
        (_, "subscribe-duration") => import
            .define(|context, (length,): (u64,)| context.set_timer(context.monotonic_time().saturating_add(length))),
        // Asking counts as waiting, or a guest that asked until the answer was yes would never get there.
        (_, "[method]pollable.ready") => {
            import.define(|context, (pollable,): (Handle,)| context.poll(&[pollable]).map(|_| (true,)))
        }
        (_, "[method]pollable.block") => {
            import.define(|context, (pollable,): (Handle,)| context.poll(&[pollable]).map(drop))
        }
        (_, "poll") => import.define(|context, (pollables,): (Vec<Handle>,)| Ok((context.poll(&pollables)?,))),
        _ => refusals::trap(import),
    }
}
