//! As much of WASI 0.2 as other languages' runtimes need: output, game time and seeded randomness.
//!
//! Nothing here blocks or reaches the operating system. Runtimes import far more than they call, so
//! every other `wasi:` function links too, and refuses when it is called.

mod clocks;
mod output;
mod random;
mod refusals;
mod stdio;

use wasi_preview1_component_adapter_provider as preview1;
use wasmtime::component::types::ComponentItem;
use wasmtime::component::{Component, ComponentNamedList, Lift, Linker, LinkerInstance, Lower, Resource, ResourceType};
use wasmtime::{Result, bail};

use super::guests::Context;
use crate::random::Random;

/// What a core module built for WASI 0.1 imports from, and the wasm that turns those calls into 0.2's.
pub(super) const PREVIEW1: &str = preview1::WASI_SNAPSHOT_PREVIEW1_ADAPTER_NAME;
pub(super) const PREVIEW1_ADAPTER: &[u8] = preview1::WASI_SNAPSHOT_PREVIEW1_REACTOR_ADAPTER;

/// Handles live in a table of wasmtime's, which the memory limit doesn't see.
const MAX_HANDLES: u32 = 1024;
/// What each call costs in fuel, besides a few for each byte that it moves.
const CALL_COST: usize = 200;

/// One instance's state.
pub(crate) struct Wasi {
    handles: u32,
    timers: clocks::Timers,
    output: output::PrintedText,
    /// Stands in for the guest's own stream until the instance belongs to a guest.
    early_random: Random,
}

impl Default for Wasi {
    fn default() -> Self {
        Self {
            handles: 0,
            timers: Default::default(),
            output: Default::default(),
            early_random: Random::new(0, "wasi"),
        }
    }
}

/// The type of every WASI resource. None has any state but its number, which tells the streams and the timers apart.
struct Stateless;
type Handle = Resource<Stateless>;

impl Context {
    fn open_handle(&mut self, number: u32) -> Result<Handle> {
        if self.wasi.handles >= MAX_HANDLES {
            bail!("it went over its limit of {MAX_HANDLES} open WASI handles");
        }
        self.wasi.handles += 1;
        Ok(Resource::new_own(number))
    }
}

/// One function that a component imports, waiting to be defined.
struct Import<'a, 'b> {
    linker: &'a mut LinkerInstance<'b, Context>,
    /// Such as `io/poll`.
    interface: &'a str,
    function: &'a str,
}

impl Import<'_, '_> {
    fn define<Params, Results>(
        self,
        run: impl Fn(&mut Context, Params) -> Result<Results> + Send + Sync + 'static,
    ) -> Result<()>
    where
        Params: ComponentNamedList + Lift + 'static,
        Results: ComponentNamedList + Lower + 'static,
    {
        self.linker.func_wrap(self.function, move |mut store, params| {
            store.data_mut().pay(CALL_COST)?;
            run(store.data_mut(), params)
        })
    }
}

/// `linker`, and whatever this component imports from WASI, at the version that it names.
pub(super) fn link(linker: &Linker<Context>, component: &Component) -> Result<Linker<Context>> {
    let engine = component.engine();
    let mut linker = linker.clone();
    for (name, import) in component.component_type().imports(engine) {
        let (Some(versioned), ComponentItem::ComponentInstance(items)) = (name.strip_prefix("wasi:"), import.ty) else {
            continue;
        };
        let interface = versioned.split_once('@').map_or(versioned, |(interface, _)| interface);
        let mut linker = linker.instance(name)?;
        for (name, item) in items.exports(engine) {
            match item.ty {
                ComponentItem::ComponentFunc(_) => define(Import { linker: &mut linker, interface, function: name })?,
                ComponentItem::Resource(_) => {
                    linker.resource(name, ResourceType::host::<Stateless>(), |mut store, number| {
                        let context = store.data_mut();
                        context.wasi.timers.close(number);
                        context.wasi.handles = context.wasi.handles.saturating_sub(1);
                        context.pay(CALL_COST)
                    })?
                }
                _ => {}
            }
        }
    }
    Ok(linker)
}

fn define(import: Import<'_, '_>) -> Result<()> {
    match import.interface {
        "clocks/monotonic-clock" | "clocks/wall-clock" | "io/poll" => clocks::define(import),
        "random/random" | "random/insecure" | "random/insecure-seed" => random::define(import),
        "io/streams" | "cli/stdin" | "cli/stdout" | "cli/stderr" => stdio::define(import),
        "cli/terminal-stdin" | "cli/terminal-stdout" | "cli/terminal-stderr" => stdio::define(import),
        _ => refusals::define(import),
    }
}
