//! Minecraft builds that a scenario brings in from files.

mod nbt;
mod sponge;
mod structure;

use std::path::{Path, PathBuf};

use glam::IVec3;
use schemars::JsonSchema;
use serde::Deserialize;

use super::format::Scenario;
use crate::error::{At, Error, Result, bail, error};
use crate::json::Object;
use crate::model::name;
use crate::model::space::Region;
use crate::world::terrain::fills_of_runs;
use crate::{Place, Position};

/// These are for all of a scenario's builds together. A run is a stretch of like blocks within one row.
const MAX_CELLS: u64 = 1 << 24;
const MAX_RUNS: u64 = 1_000_000;

/// A Sponge `.schem` or a structure `.nbt`.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct Build {
    /// Its path from this file.
    file: String,
    /// Where its lowest corner goes.
    at: Position,
    #[serde(skip)]
    contents: Contents,
}

#[derive(Default)]
struct Contents {
    corner: IVec3,
    size: IVec3,
    palette: Vec<Block>,
    /// From the corner, each with an index into the palette.
    fills: Vec<(Region, u16)>,
}

/// A name and a state.
type Block = (String, Object);

/// A file's blocks, in the order of [`Region::cells`].
struct Grid {
    size: IVec3,
    palette: Vec<Block>,
    /// Indexes into the palette, or [`Self::NOTHING`].
    cells: Vec<u16>,
}

impl Grid {
    const NOTHING: u16 = u16::MAX;

    fn empty(size: [i32; 3]) -> Result<Self> {
        let volume = size.map(f64::from).iter().product::<f64>();
        if size.iter().any(|&length| length < 0) {
            bail!(Invalid, "it is damaged: its size is {size:?}");
        }
        if volume > MAX_CELLS as f64 {
            bail!(Limit, "it has {volume} blocks, over the limit of {MAX_CELLS}");
        }
        let size = if volume == 0.0 { IVec3::ZERO } else { size.into() };
        Ok(Self { size, palette: Vec::new(), cells: vec![Self::NOTHING; volume as usize] })
    }

    /// Returns what a cell holds for this block.
    fn add_to_palette(&mut self, (kind, state): Block) -> Result<u16> {
        let kind = match &*name::fold(&kind) {
            "structure_void" => return Ok(Self::NOTHING),
            // Here that is a lawn. In the game it has only ever been the plant, which was renamed.
            "grass" => "short_grass".into(),
            kind => kind.into(),
        };
        if self.palette.len() == usize::from(Self::NOTHING) {
            bail!(Limit, "it is over the limit of {} different blocks and states", Self::NOTHING);
        }
        self.palette.push((kind, state));
        Ok(self.palette.len() as u16 - 1)
    }

    fn cell_mut(&mut self, at: [i32; 3]) -> Result<&mut u16> {
        let (cell, size) = (IVec3::from(at), self.size);
        if cell.min_element() < 0 || cell.cmpge(size).any() {
            bail!(Invalid, "it is damaged: the block at {at:?} is outside it");
        }
        Ok(&mut self.cells[((cell.y * size.z + cell.z) * size.x + cell.x) as usize])
    }

    fn runs(&self) -> impl Iterator<Item = (u32, u16)> {
        let rows = self.cells.chunks(self.size.x.max(1) as usize);
        rows.flat_map(|row| row.chunk_by(u16::eq)).map(|run| (run.len() as u32, run[0]))
    }
}

/// A build's file, as it was read.
pub(crate) struct BuildFile {
    pub(crate) path: PathBuf,
    pub(super) bytes: Vec<u8>,
}

/// Reads each build's file, and returns them in order.
pub(super) fn read_all(scenario: &mut Scenario, folder: &Path) -> Result<Vec<BuildFile>> {
    let (mut files, mut so_far) = (Vec::new(), Totals::default());
    for (name, world) in &mut scenario.worlds {
        for (index, build) in world.builds.iter_mut().enumerate() {
            files.push(build.read(folder, &mut so_far).at(index).at("builds").at(name).at("worlds")?);
        }
    }
    Ok(files)
}

#[derive(Default)]
struct Totals {
    bytes: usize,
    cells: u64,
    runs: u64,
}

impl Build {
    fn read(&mut self, folder: &Path, so_far: &mut Totals) -> Result<BuildFile> {
        let corner = self.at.cell().at("at")?;
        let path = folder.join(self.file.replace('\\', "/"));
        let bytes = nbt::read_file(&path).map_err(|error| self.explain(error))?;
        let grid = grid_of(&bytes, so_far).map_err(|error| self.explain(error))?;
        let whole = Region { min: IVec3::ZERO, max: grid.size - 1 };
        let fills = fills_of_runs(whole, grid.runs()).filter(|(_, block)| *block != Grid::NOTHING).collect();
        self.contents = Contents { corner, size: grid.size, palette: grid.palette, fills };
        Ok(BuildFile { path, bytes })
    }

    /// Blames its file.
    pub(super) fn explain(&self, error: Error) -> Error {
        Error::new(error.kind(), format!("`{}`: {error}", self.file)).at("file")
    }

    pub(super) fn region(&self) -> Region {
        Region { min: self.contents.corner, max: self.contents.corner + self.contents.size - 1 }
    }

    pub(super) fn places(&self, world: &str) -> impl Iterator<Item = Place> {
        let Contents { corner, palette, fills, .. } = &self.contents;
        fills.iter().map(move |&(region, index)| {
            let (block, state) = palette[usize::from(index)].clone();
            let [at, to] = [region.min, region.max].map(|cell| (cell + *corner).as_dvec3().to_array().into());
            Place { block, at, to: Some(to), state, world: Some(world.into()), who: None }
        })
    }
}

/// The kinds of file, told apart by the keys at their top.
#[derive(Deserialize)]
struct Outline {
    #[serde(rename = "Schematic")]
    sponge_3: Option<serde::de::IgnoredAny>,
    #[serde(rename = "Version")]
    sponge: Option<serde::de::IgnoredAny>,
    #[serde(rename = "Regions")]
    litematic: Option<serde::de::IgnoredAny>,
    #[serde(rename = "Materials")]
    old_schematic: Option<serde::de::IgnoredAny>,
    #[serde(rename = "size")]
    structure: Option<serde::de::IgnoredAny>,
}

fn grid_of(file: &[u8], so_far: &mut Totals) -> Result<Grid> {
    let unpacked = nbt::unpack(file, nbt::MAX_BYTES - so_far.bytes)?;
    let grid = match nbt::parse(&unpacked)? {
        Outline { litematic: Some(_), .. } => Err(error!(Invalid, "this is a `.litematic`; export it as a `.schem`")),
        Outline { old_schematic: Some(_), .. } => Err(error!(
            Invalid,
            "this is the old `.schematic` format, whose blocks are numbers; load it in WorldEdit and save it as a `.schem`"
        )),
        Outline { sponge_3: Some(_), .. } => sponge::read_nested(&unpacked),
        Outline { sponge: Some(_), .. } => sponge::read(&unpacked),
        Outline { structure: Some(_), .. } => structure::read(&unpacked),
        _ => Err(error!(Invalid, "this is neither a Sponge `.schem` nor a structure `.nbt`")),
    }?;
    so_far.bytes += unpacked.len();
    so_far.cells += grid.cells.len() as u64;
    so_far.runs += grid.runs().count() as u64;
    if so_far.cells > MAX_CELLS || so_far.runs > MAX_RUNS {
        bail!(Limit, "the builds are over the limit of {MAX_CELLS} blocks, or of {MAX_RUNS} runs of like blocks");
    }
    Ok(grid)
}
