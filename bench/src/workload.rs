//! What can be measured, by name.

use std::fmt;
use std::path::Path;
use std::process::Command;

use bench_common::contest::{self, Native};
use bench_common::worker::{Result, Sampler};
use clap::ValueEnum;
use clap::builder::RangedU64ValueParser;
use petwright::Compiler;

use crate::workloads::in_game::{bridge, chunks, embedded, server};
use crate::workloads::{
    Ground, bedtime, cosmetic, follow, lead, living, loading, petting, scenario, shut_in, snapshot, yard,
};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Workload {
    Events,
    EventsRead,
    Poses,
    PosesEndless,
    Bridge,
    Chunks,
    Server,
    Cosmetic,
    Living,
    HillyCosmetic,
    HillyLiving,
    Lead,
    ShutIn,
    Puppies,
    Cats,
    Snapshot,
    Bedtime,
    Petting,
    Loading,
    Scenario,
    Native,
    Rust,
    RustRawNans,
    C,
    Python,
    Js,
    LuaGuest,
    Luajit,
    Luau,
    Extism,
    Lua,
}

impl Workload {
    /// The variants of the follow rule, and what the tables call them.
    pub const VARIANTS: [(Self, &str); 11] = [
        (Self::Native, "Native Rust"),
        (Self::Rust, "petwright, Rust"),
        (Self::RustRawNans, "petwright, Rust, canonical NaNs off"),
        (Self::C, "petwright, C"),
        (Self::Luajit, "LuaJIT, FFI, no sandbox"),
        (Self::Luau, "Luau, JIT and interrupts"),
        (Self::Extism, "Extism, Rust, raw bytes"),
        (Self::Lua, "Lua 5.4, a call for each pet"),
        (Self::LuaGuest, "petwright, Lua"),
        (Self::Js, "petwright, JavaScript"),
        (Self::Python, "petwright, Python"),
    ];

    /// Whether it is an interpreter inside wasm, and so far slower than the rest.
    pub fn is_script(self) -> bool {
        matches!(self, Self::LuaGuest | Self::Js | Self::Python)
    }

    pub fn is_peer(self) -> bool {
        matches!(self, Self::Luajit | Self::Luau | Self::Extism | Self::Lua)
    }
}

impl fmt::Display for Workload {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

#[derive(Clone, Copy, clap::Args)]
pub struct Job {
    pub workload: Workload,
    /// Pets; for `petting`, other sessions; for `scenario`, homes; for `chunks`, those in an exchange
    #[arg(long, default_value = "10000", value_parser = RangedU64ValueParser::<usize>::new().range(..=1_000_000))]
    pub size: usize,
    /// Ticks in a sample; for `bedtime`, the most to wait; for `petting`, taps; for `chunks`, exchanges
    #[arg(long, default_value = "400", value_parser = RangedU64ValueParser::<usize>::new().range(1..))]
    pub ticks: usize,
}

impl Job {
    /// Sets it up in this process.
    pub fn prepare(self, built: &Path) -> Result<Sampler> {
        let Self { workload, size, ticks } = self;
        let guest =
            |compiler, language| follow::prepare(&compiler, &built.join(format!("{language}.wasm")), size, ticks);
        match workload {
            Workload::Petting => petting::prepare(size, ticks),
            _ if size == 0 => Err(format!("`{workload}` needs a size of at least 1").into()),
            Workload::Events => embedded::prepare_with_events(size, ticks),
            Workload::EventsRead => embedded::prepare_with_events_read(size, ticks),
            Workload::Poses => embedded::prepare_with_poses(size, ticks, embedded::Ground::Sent),
            Workload::PosesEndless => embedded::prepare_with_poses(size, ticks, embedded::Ground::Endless),
            Workload::Bridge => bridge::prepare(built, size, ticks),
            Workload::Chunks => chunks::prepare(built, size, ticks),
            Workload::Server => server::prepare(built, size, ticks),
            Workload::Cosmetic => cosmetic::prepare(size, ticks, Ground::Flat),
            Workload::Living => living::prepare(size, ticks, Ground::Flat),
            Workload::HillyCosmetic => cosmetic::prepare(size, ticks, Ground::Hills),
            Workload::HillyLiving => living::prepare(size, ticks, Ground::Hills),
            Workload::Lead => lead::prepare(size, ticks),
            Workload::ShutIn => shut_in::prepare(size, ticks),
            Workload::Puppies => yard::prepare_puppies(size, ticks),
            Workload::Cats => yard::prepare_cats(size, ticks),
            Workload::Snapshot => snapshot::prepare(size),
            Workload::Bedtime => bedtime::prepare(size, ticks),
            Workload::Loading => loading::prepare(),
            Workload::Scenario => scenario::prepare(size, ticks),
            Workload::Native => contest::enter(size, ticks, Native::new),
            Workload::RustRawNans => guest(Compiler::with_cache(None)?.without_canonical_nans()?, Workload::Rust),
            Workload::LuaGuest => guest(Compiler::with_cache(None)?, Workload::Lua),
            Workload::Rust | Workload::C | Workload::Python | Workload::Js => {
                guest(Compiler::with_cache(None)?, workload)
            }
            Workload::Luajit | Workload::Luau | Workload::Extism | Workload::Lua => {
                Err(format!("a peer is a program of its own. Run: echo | {:?}", self.command(built)?).into())
            }
        }
    }

    /// What starts it as a worker.
    pub fn command(self, built: &Path) -> Result<Command> {
        let [name, size, ticks] = [self.workload.to_string(), self.size.to_string(), self.ticks.to_string()];
        let mut command;
        if self.workload.is_peer() {
            command = Command::new(built.join(name));
            command.args([size, ticks]);
        } else {
            command = Command::new(std::env::current_exe()?);
            command.args(["worker", &name, "--size", &size, "--ticks", &ticks, "--built"]).arg(built);
        }
        Ok(command)
    }
}
