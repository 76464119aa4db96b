//! What a workload's plots lie on.

use bench_common::worker::Result;
use petwright::{Action, Host};
use serde_json::json;

use super::*;
use crate::hills::{HIGHEST_GROUND, ground_height, has_tree};

const CHUNK: i32 = 16;
/// How far the hills go on past the plots, in chunks. No owner walks so far in a run.
const MARGIN: i32 = 8;
const TRUNK: i32 = 5;
const PALETTE: [&str; 4] = ["air", "grass", "oak_log", "oak_leaves"];
const AIR: usize = 0;
const GRASS: usize = 1;
const LOG: usize = 2;
const LEAVES: usize = 3;

#[derive(Clone, Copy)]
pub enum Ground {
    Flat,
    Hills,
}

impl Ground {
    /// Puts it under this many plots.
    pub(super) fn lay(self, host: &mut Host, plots: usize, width: f64) -> Result<()> {
        if let Self::Hills = self {
            let chunks = (plot(plots, plots, width)[2] + width) as i32 / CHUNK;
            for z in -MARGIN..=chunks + MARGIN {
                for x in -MARGIN..=chunks + MARGIN {
                    host.apply(&hilly_chunk(x * CHUNK, z * CHUNK)?)?;
                    take_events(host)?;
                }
            }
        }
        Ok(())
    }

    /// Where to put something that would be at this point on flat ground.
    pub(super) fn surface(self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        match self {
            Self::Flat => [x, y, z],
            Self::Hills => [x.floor() + 0.5, ground_height(x as i32, z as i32).into(), z.floor() + 0.5],
        }
    }
}

fn hilly_chunk(west: i32, north: i32) -> Result<Action> {
    let top = HIGHEST_GROUND + TRUNK;
    let columns = (north..north + CHUNK).flat_map(|z| (west..west + CHUNK).map(move |x| Column::at(x, z)));
    let columns: Vec<_> = columns.collect();
    let blocks: Vec<_> = (0..=top).flat_map(|y| columns.iter().map(move |column| column.block(y))).collect();
    let runs: Vec<_> = blocks.chunk_by(|a, b| a == b).map(|run| [run.len(), run[0]]).collect();
    let (at, to) = ([west, 0, north], [west + CHUNK - 1, top, north + CHUNK - 1]);
    Ok(Action::from_json(json!({"do": "terrain", "at": at, "to": to, "palette": PALETTE, "runs": runs}))?)
}

struct Column {
    ground: i32,
    has_trunk: bool,
    /// The level of the top of a tree here or beside it.
    crown: Option<i32>,
}

impl Column {
    fn at(x: i32, z: i32) -> Self {
        let mut around = (-1..=1).flat_map(|east| (-1..=1).map(move |south| (x + east, z + south)));
        let crown = around.find(|&(x, z)| has_tree(x, z)).map(|(x, z)| ground_height(x, z) + TRUNK);
        Self { ground: ground_height(x, z), has_trunk: has_tree(x, z), crown }
    }

    fn block(&self, y: i32) -> usize {
        if y < self.ground {
            GRASS
        } else if self.has_trunk && y < self.ground + TRUNK {
            LOG
        } else if self.crown.is_some_and(|crown| y == crown || y == crown - 1) {
            LEAVES
        } else {
            AIR
        }
    }
}
