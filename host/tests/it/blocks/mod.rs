//! Minecraft's blocks and a game's own: their heights and traits, and builds that are read from files.

mod builds;
mod heights;
mod traits;

use crate::support::*;

const ORIGIN: [f64; 3] = [0.5, 0.0, 0.5];

fn place(sim: &mut Sim, block: &str, at: [i32; 3]) {
    sim.fill(block, at, at);
}

fn declare(sim: &mut Sim, blocks: Value) {
    sim.act(json!({"do": "declare", "blocks": blocks}));
}

/// Where a wolf that is dropped on a block comes to rest.
fn height_of(sim: &mut Sim, block: &str) -> f64 {
    place(sim, block, [0, 0, 0]);
    sim.spawn("dropped", "wolf", [0.5, 2.5, 0.5], json!({}));
    sim.wait(20);
    let height = sim.at("dropped")[1];
    sim.act(json!({"do": "remove", "who": "dropped"}));
    height
}
