//! Structures, as the game's structure blocks save them and data packs hold them.

use indexmap::IndexMap;
use serde::Deserialize;

use super::nbt::{self, damaged};
use super::{Block, Grid};
use crate::error::Result;
use crate::world::terrain::minecraft;

#[derive(Deserialize)]
struct Structure {
    size: Vec<i32>,
    #[serde(default)]
    palette: Vec<BlockState>,
    /// One that comes in several woods, as a shipwreck does, has a palette for each.
    #[serde(default)]
    palettes: Vec<Vec<BlockState>>,
    blocks: Vec<PlacedBlock>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct BlockState {
    name: String,
    #[serde(default)]
    properties: IndexMap<String, String>,
}

#[derive(Deserialize)]
struct PlacedBlock {
    pos: Vec<i32>,
    state: u32,
    nbt: Option<Jigsaw>,
}

/// Any other block's data has no such key.
#[derive(Deserialize)]
pub(super) struct Jigsaw {
    pub(super) final_state: Option<String>,
}

pub(super) fn block_from_text(text: &str) -> Block {
    let (name, state) = minecraft::split_state(text);
    (name.into(), state)
}

pub(super) fn read(nbt: &[u8]) -> Result<Grid> {
    let Structure { size, palette, palettes, blocks } = nbt::parse(nbt)?;
    let triple = |numbers: Vec<i32>| numbers.try_into().map_err(|_| damaged("a size or a place isn't three numbers"));
    let mut grid = Grid::empty(triple(size)?)?;
    let mut by_number = Vec::new();
    for BlockState { name, properties } in palettes.into_iter().next().unwrap_or(palette) {
        let state = minecraft::state_from_text(properties.iter().map(|(key, value)| (&**key, &**value)));
        by_number.push(grid.add_to_palette((name, state))?);
    }
    for PlacedBlock { pos, state, nbt } in blocks {
        *grid.cell_mut(triple(pos)?)? = match nbt.and_then(|jigsaw| jigsaw.final_state) {
            Some(text) => grid.add_to_palette(block_from_text(&text))?,
            None => *by_number.get(state as usize).ok_or_else(|| damaged("a block isn't in its palette"))?,
        };
    }
    Ok(grid)
}
