//! LuaJIT, reading and writing the host's own memory through its FFI: no copy, no sandbox and no way to stop it.

use bench_common::contest::{self, COLUMNS, Contender};
use bench_common::rule::Decision;
use bench_common::worker::Result;
use mlua::{Function, LightUserData, Lua};

struct Script {
    _lua: Lua,
    tick: Function,
    input: Vec<f64>,
    decisions: Vec<Decision>,
}

impl Contender for Script {
    fn tick(&mut self) -> Result<()> {
        let input = LightUserData(self.input.as_mut_ptr().cast());
        let output = LightUserData(self.decisions.as_mut_ptr().cast());
        Ok(self.tick.call((input, output, self.decisions.len()))?)
    }

    fn take_decisions(&mut self) -> Result<Vec<Decision>> {
        Ok(self.decisions.iter_mut().map(std::mem::take).collect())
    }
}

fn main() -> Result<()> {
    // SAFETY: the FFI lets a script touch any memory, and this one keeps to the two arrays that it is given.
    let lua = unsafe { Lua::unsafe_new() };
    let tick = lua.load(include_str!("../../follow.luajit.lua")).eval()?;
    contest::serve_peer(|input| {
        Ok(Script { _lua: lua, tick, decisions: vec![Decision::default(); input.len() / COLUMNS], input })
    })
}
