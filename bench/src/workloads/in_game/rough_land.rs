//! Terrain as a game has it: uneven hills over soil, and rock that is full of ores and holes.

use std::f64::consts::TAU;

use petwright::{Action, Terrain};
use serde_json::json;

/// The land repeats after this many chunks each way, so that the game has only a few to work out.
const REPEAT: i32 = 8;
const HEIGHT: i32 = 128;
/// What is found in the rock, at one block in eight.
const VEINS: [&str; 6] = ["coal_ore", "iron_ore", "gravel", "granite", "diorite", "air"];

pub type Chunk = [i32; 2];

/// The palette and runs of each chunk, as JSON.
pub struct RoughLand(Vec<String>);

impl RoughLand {
    pub fn new() -> Self {
        let contents = |index: i32| {
            let (x, z) = (index % REPEAT * 16, index / REPEAT * 16);
            let terrain = json!(Action::from(Terrain::sample([x, 0, z], [x + 15, HEIGHT - 1, z + 15], block_at)));
            format!(r#""palette":{},"runs":{}"#, terrain["palette"], terrain["runs"])
        };
        Self((0..REPEAT * REPEAT).map(contents).collect())
    }

    /// The action that sends a chunk.
    pub fn send(&self, chunk @ [x, z]: Chunk) -> String {
        let contents = &self.0[(z.rem_euclid(REPEAT) * REPEAT + x.rem_euclid(REPEAT)) as usize];
        format!(r#"{{"do":"terrain",{},{contents}}}"#, corners(chunk, 0, HEIGHT - 1))
    }
}

/// The action that forgets a chunk, to the whole height of a Minecraft world.
pub fn forget(chunk: Chunk) -> String {
    format!(r#"{{"do":"place","block":"unknown",{}}}"#, corners(chunk, -64, 319))
}

fn corners([x, z]: Chunk, bottom: i32, top: i32) -> String {
    format!(r#""at":[{},{bottom},{}],"to":[{},{top},{}]"#, 16 * x, 16 * z, 16 * x + 15, 16 * z + 15)
}

/// The level at which one stands.
pub fn surface(x: i32, z: i32) -> i32 {
    let wave = |along: i32, crests: f64| (TAU * crests * f64::from(along) / f64::from(16 * REPEAT)).sin();
    (64.0 + 5.0 * wave(x, 1.0) * wave(z, 2.0) + 2.0 * wave(x + z, 3.0) + wave(x - 2 * z, 4.0)) as i32
}

fn block_at([x, y, z]: [i32; 3]) -> &'static str {
    let noise = ((x * 7919 + y * 104_729 + z * 1_299_709) as u64).pow(2).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 40;
    match surface(x, z) - y {
        ..=0 => "air",
        1 => "grass_block",
        2..=4 => "dirt",
        _ => VEINS.get(noise as usize % (8 * VEINS.len())).unwrap_or(&"stone"),
    }
}
