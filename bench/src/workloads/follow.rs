//! The follow rule in a petwright guest, called as a tick calls it, but on a table that is already built.

use std::path::Path;

use bench_common::contest::{self, COLUMNS, Contender};
use bench_common::rule::Decision;
use bench_common::worker::{Result, Sampler};
use petwright::internal::Rehearsal;
use petwright::{Compiler, Host};
use serde_json::json;

/// The ids of a world's first entities start here.
const FIRST_ID: usize = 1 << 24;

struct Guest {
    rehearsal: Rehearsal,
    host: Host,
    table: Vec<f64>,
    batches: Vec<Vec<u8>>,
}

pub fn prepare(compiler: &Compiler, wasm: &Path, pets: usize, ticks: usize) -> Result<Sampler> {
    let rehearsal = Rehearsal::default();
    let plugin = rehearsal.compiler(compiler)?.open(wasm)?;
    contest::enter(pets, ticks, |input| {
        let ids = (FIRST_ID..).take(input.len() / COLUMNS).map(|id| id as f64);
        let host = Host::builder().guest(plugin, json!({})).build()?;
        Ok(Guest { rehearsal, host, table: ids.chain(input).collect(), batches: Vec::new() })
    })
}

impl Contender for Guest {
    fn tick(&mut self) -> Result<()> {
        self.batches.clear();
        let ticked = self.rehearsal.tick(&mut self.host, "follow", std::slice::from_ref(&self.table));
        // A fault's event says more than the error does.
        super::take_events(&mut self.host)?;
        self.batches = ticked?;
        Ok(())
    }

    fn take_decisions(&mut self) -> Result<Vec<Decision>> {
        let decision = |([verb, id, x, y, z, yaw, _], expected): ([f64; 7], &f64)| match id == *expected {
            true => Ok([verb, x, y, z, yaw]),
            false => Err(format!("an intent names the entity {id} in place of {expected}").into()),
        };
        contest::unpack(&self.batches.concat()).into_iter().zip(&self.table).map(decision).collect()
    }
}
