//! Calls the Extism plugin once a tick with raw bytes, and with no fuel limit.

use bench_common::contest::{self, Contender};
use bench_common::rule::Decision;
use bench_common::worker::Result;
use extism::{Plugin, PluginBuilder};

struct Extism {
    plugin: Plugin,
    input: Vec<u8>,
}

impl Contender for Extism {
    fn tick(&mut self) -> Result<()> {
        self.call().map(drop)
    }

    /// The output is borrowed from the plugin, so keeping it would have meant timing a copy.
    fn take_decisions(&mut self) -> Result<Vec<Decision>> {
        self.call().map(contest::unpack)
    }
}

impl Extism {
    fn call(&mut self) -> Result<&[u8]> {
        Ok(self.plugin.call("follow", self.input.as_slice())?)
    }
}

fn main() -> Result<()> {
    let wasm = std::fs::read(std::env::current_exe()?.with_file_name("extism.wasm"))?;
    let plugin = PluginBuilder::new(wasm).with_cache_disabled().build()?;
    contest::serve_peer(|input| Ok(Extism { plugin, input: contest::pack(&input) }))
}
