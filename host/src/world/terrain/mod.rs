//! The named worlds, such as `overworld`: their blocks, their terrain and their weather.

mod block_declaration;
mod blocks;
mod editing;
mod fills;
mod map;
pub(crate) mod minecraft;
mod palette_entry;
mod section;
mod view;
mod weather;
mod worlds;

pub(crate) use self::block_declaration::BlockDeclaration;
pub(crate) use self::blocks::{BlockId, BlockKind, Blocks, UNKNOWN};
pub(crate) use self::editing::{
    break_block, build_for_guest, change_sky, fill_runs, place, place_default, read_runs, swing_door,
};
pub(crate) use self::fills::fills_of_runs;
pub(crate) use self::map::is_in_one_section;
pub(crate) use self::palette_entry::{BlockFilter, PaletteEntry};
pub(crate) use self::view::TerrainView;
pub(crate) use self::worlds::{MAX_WORLDS, WorldId, Worlds};
