//! Which blocks an action fills.

use super::{Action, Place, Terrain};
use crate::error::{At, Result, error};
use crate::model::space::Region;

const MAX_TERRAIN_BLOCKS: f64 = 262_144.0;

impl Action {
    /// How many blocks it fills.
    pub(crate) fn volume(&self) -> Result<f64> {
        match self {
            Self::Place(place) => place.region().map(Region::volume),
            Self::Terrain(terrain) => terrain.checked_region().map(Region::volume),
            _ => Ok(0.0),
        }
    }
}

impl Place {
    pub(crate) fn region(&self) -> Result<Region> {
        Ok(Region::between(self.at.cell().at("at")?, self.to.unwrap_or(self.at).cell().at("to")?))
    }
}

impl Terrain {
    pub(crate) fn region(&self) -> Result<Region> {
        let region = Region::between(self.at.cell().at("at")?, self.to.cell().at("to")?);
        if region.volume() > MAX_TERRAIN_BLOCKS {
            return Err(error!(Limit, "{} blocks are over the limit of {MAX_TERRAIN_BLOCKS}", region.volume()).at("to"));
        }
        Ok(region)
    }

    /// As [`Self::region`], if the runs fill it exactly from the palette.
    pub(crate) fn checked_region(&self) -> Result<Region> {
        let region = self.region()?;
        if let Some(run) = self.runs.iter().position(|&[_, index]| index as usize >= self.palette.len()) {
            return Err(error!(Invalid, "the palette has no entry {}", self.runs[run][1]).at(run).at("runs"));
        }
        let covered: f64 = self.runs.iter().map(|&[count, _]| f64::from(count)).sum();
        if covered != region.volume() {
            return Err(
                error!(Invalid, "the box has {} blocks, and the runs cover {covered}", region.volume()).at("runs")
            );
        }
        Ok(region)
    }
}
