//! Luau, compiled to native code, on buffers that it owns: nothing is copied in or out while it is timed.

use std::cell::Cell;
use std::rc::Rc;

use bench_common::contest::{self, COLUMNS, Contender};
use bench_common::rule::Decision;
use bench_common::worker::Result;
use mlua::{Buffer, Function, Lua, VmState};

/// As fuel does, this stops a script that runs away.
const INTERRUPTS_PER_TICK: u32 = 100_000_000;

struct Script {
    _lua: Lua,
    tick: Function,
    interrupts_left: Rc<Cell<u32>>,
    pets: usize,
    input: Buffer,
    output: Buffer,
}

impl Contender for Script {
    fn tick(&mut self) -> Result<()> {
        self.interrupts_left.set(INTERRUPTS_PER_TICK);
        Ok(self.tick.call((&self.input, &self.output, self.pets))?)
    }

    fn take_decisions(&mut self) -> Result<Vec<Decision>> {
        let bytes = self.output.to_vec();
        self.output.write_bytes(0, &vec![0; bytes.len()]);
        Ok(contest::unpack(&bytes))
    }
}

fn main() -> Result<()> {
    let (lua, interrupts_left) = (Lua::new(), Rc::new(Cell::new(INTERRUPTS_PER_TICK)));
    // Only in a sandbox does Luau trust `math` and `buffer` enough to inline them.
    lua.sandbox(true)?;
    lua.enable_jit(true);
    let left = interrupts_left.clone();
    lua.set_interrupt(move |_| {
        left.set(left.get().checked_sub(1).ok_or_else(|| mlua::Error::runtime("the script ran away"))?);
        Ok(VmState::Continue)
    });
    let tick = lua.load(include_str!("../../follow.luau")).eval()?;
    contest::serve_peer(|input| {
        let pets = input.len() / COLUMNS;
        let input = lua.create_buffer(contest::pack(&input))?;
        let output = lua.create_buffer(vec![0; pets * size_of::<Decision>()])?;
        Ok(Script { _lua: lua, tick, interrupts_left, pets, input, output })
    })
}
