//! Clocks that tell game time, and waits that are over at once.

use wasmtime::component::{ComponentType, Lower, WasmList};
use wasmtime::{Result, bail};

use super::{CALL_COST, Context, Handle, Import, refusals};
use crate::model::time::TICKS_PER_SECOND;

const NANOS_PER_SECOND: u64 = 1_000_000_000;
const NANOS_PER_TICK: u64 = NANOS_PER_SECOND / TICKS_PER_SECOND;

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

fn now(context: &Context) -> u64 {
    context.runtime.world.now().saturating_mul(NANOS_PER_TICK)
}

pub(super) fn define(import: Import<'_, '_>) -> Result<()> {
    match (import.interface, import.function) {
        ("clocks/wall-clock", "now") => import.define(|context, ()| Ok((Datetime::after(now(context)),))),
        ("clocks/wall-clock", "resolution") => import.define(|_, ()| Ok((Datetime::after(NANOS_PER_TICK),))),
        (_, "now") => import.define(|context, ()| Ok((now(context),))),
        (_, "resolution") => import.define(|_, ()| Ok((NANOS_PER_TICK,))),
        (_, "subscribe-instant" | "subscribe-duration") => {
            import.define(|context, _: (u64,)| Ok((context.open_handle(0)?,)))
        }
        (_, "[method]pollable.ready") => import.define(|_, _: (Handle,)| Ok((true,))),
        (_, "[method]pollable.block") => import.define(|_, _: (Handle,)| Ok(())),
        (_, "poll") => import.define(|context, (pollables,): (WasmList<Handle>,)| {
            if pollables.len() == 0 {
                bail!("it polled nothing, which would wait for ever");
            }
            context.pay(CALL_COST * pollables.len())?;
            Ok(((0..pollables.len() as u32).collect::<Vec<_>>(),))
        }),
        _ => refusals::trap(import),
    }
}
