//! Sponge schematics, versions 2 and 3, as WorldEdit saves them.

use std::collections::BTreeMap;

use fastnbt::{ByteArray, IntArray};
use serde::Deserialize;

use super::Grid;
use super::nbt::{self, damaged};
use super::structure::{Jigsaw, block_from_text};
use crate::error::{Result, bail};

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Nested {
    schematic: Schematic,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Schematic {
    version: i32,
    /// These three are unsigned, which NBT has no type for.
    width: i16,
    height: i16,
    length: i16,
    /// Version 3 has this, if it has any blocks. Version 2 has its keys at the top.
    blocks: Option<Blocks>,
}

#[derive(Deserialize)]
#[serde(rename_all = "PascalCase")]
struct Blocks {
    palette: BTreeMap<String, u32>,
    /// The palette's numbers, seven bits to a byte.
    #[serde(alias = "BlockData")]
    data: ByteArray,
    #[serde(default)]
    block_entities: Vec<BlockEntity>,
}

#[derive(Deserialize)]
struct BlockEntity {
    /// Required, so that a list of empty ones can't take far more memory than its file.
    #[serde(rename = "Pos")]
    at: IntArray,
    /// Version 2 has a jigsaw's keys here, and version 3 under `Data`.
    final_state: Option<String>,
    #[serde(rename = "Data")]
    data: Option<Jigsaw>,
}

pub(super) fn read_nested(nbt: &[u8]) -> Result<Grid> {
    grid_of(nbt::parse::<Nested>(nbt)?.schematic)
}

pub(super) fn read(nbt: &[u8]) -> Result<Grid> {
    let mut schematic: Schematic = nbt::parse(nbt)?;
    if schematic.version == 2 {
        schematic.blocks = Some(nbt::parse(nbt)?);
    }
    grid_of(schematic)
}

fn grid_of(Schematic { version, width, height, length, blocks }: Schematic) -> Result<Grid> {
    if !(2..=3).contains(&version) {
        bail!(Invalid, "this is version {version} of the Sponge format, and only 2 and 3 can be read");
    }
    let mut grid = Grid::empty([width, height, length].map(|length| length.cast_unsigned().into()))?;
    let Some(blocks) = blocks else { return Ok(grid) };
    let mut by_number = BTreeMap::new();
    for (text, number) in &blocks.palette {
        by_number.insert(*number, grid.add_to_palette(block_from_text(text))?);
    }

    let mut numbers = blocks.data.split_inclusive(|&byte| byte >= 0).map(number_in);
    for cell in &mut grid.cells {
        let number = numbers.next().ok_or_else(|| damaged("it has fewer blocks than its size says"))?;
        *cell =
            *number.and_then(|number| by_number.get(&number)).ok_or_else(|| damaged("a block isn't in its palette"))?;
    }
    if numbers.next().is_some() {
        return Err(damaged("it has more blocks than its size says"));
    }

    for entity in blocks.block_entities {
        if let Some(text) = entity.final_state.or(entity.data.and_then(|data| data.final_state))
            && let [x, y, z] = *entity.at
        {
            *grid.cell_mut([x, y, z])? = grid.add_to_palette(block_from_text(&text))?;
        }
    }
    Ok(grid)
}

/// The lowest bits come first, and each byte but the last has its top bit set.
fn number_in(bytes: &[i8]) -> Option<u32> {
    bytes.last().filter(|&&last| last >= 0)?;
    bytes.iter().rev().try_fold(0_u32, |number, &byte| Some(number.checked_mul(128)? | (byte & 0x7f) as u32))
}
