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

fn game_time(context: &Context) -> u64 {
    context.runtime.world.now().saturating_mul(NANOS_PER_TICK)
}

/// It is never 0, which Go takes for a broken clock.
fn monotonic_time(context: &Context) -> u64 {
    game_time(context).saturating_add(context.wasi.timers.slept).saturating_add(1)
}

fn set_timer(context: &mut Context, deadline: u64) -> Result<(Handle,)> {
    let timers = &mut context.wasi.timers;
    let number = FIRST_TIMER + timers.count % (u32::MAX - FIRST_TIMER);
    timers.count = timers.count.wrapping_add(1);
    timers.deadlines.insert(number, deadline);
    Ok((context.open_handle(number)?,))
}

/// Waits for the first of them, and returns the indexes of all that are then ready.
fn poll(context: &mut Context, pollables: &[Handle]) -> Result<Vec<u32>> {
    context.pay(CALL_COST * pollables.len())?;
    let before = monotonic_time(context);
    let timers = &mut context.wasi.timers;
    let deadlines: Vec<_> = pollables.iter().map(|it| timers.deadlines.get(&it.rep()).copied().unwrap_or(0)).collect();
    let Some(&first) = deadlines.iter().min() else { bail!("it polled nothing, which would wait for ever") };
    let now = before.max(first);
    timers.slept += now - before;
    Ok((0..).zip(deadlines).filter(|(_, deadline)| *deadline <= now).map(|(index, _)| index).collect())
}

pub(super) fn define(import: Import<'_, '_>) -> Result<()> {
    match (import.interface, import.function) {
        ("clocks/wall-clock", "now") => import.define(|context, ()| Ok((Datetime::after(game_time(context)),))),
        ("clocks/wall-clock", "resolution") => import.define(|_, ()| Ok((Datetime::after(NANOS_PER_TICK),))),
        (_, "now") => import.define(|context, ()| Ok((monotonic_time(context),))),
        (_, "resolution") => import.define(|_, ()| Ok((NANOS_PER_TICK,))),
        (_, "subscribe-instant") => import.define(|context, (deadline,): (u64,)| set_timer(context, deadline)),
        (_, "subscribe-duration") => import
            .define(|context, (length,): (u64,)| set_timer(context, monotonic_time(context).saturating_add(length))),
        // Asking counts as waiting, or a guest that asked until the answer was yes would never get there.
        (_, "[method]pollable.ready") => {
            import.define(|context, (pollable,): (Handle,)| poll(context, &[pollable]).map(|_| (true,)))
        }
        (_, "[method]pollable.block") => {
            import.define(|context, (pollable,): (Handle,)| poll(context, &[pollable]).map(drop))
        }
        (_, "poll") => import.define(|context, (pollables,): (Vec<Handle>,)| Ok((poll(context, &pollables)?,))),
        _ => refusals::trap(import),
    }
}
