//! Taking in a game's terrain.

use crate::action::Terrain;
use crate::error::{At, Result, error};
use crate::json::Object;
use crate::world::blocks::BlockId;
use crate::world::{RealmId, Region, World, terrain};

const MAX_BLOCKS: f64 = 262_144.0;

impl Terrain {
    pub(crate) fn region(&self) -> Result<Region> {
        let region = Region::between(self.at.cell().at("at")?, self.to.cell().at("to")?);
        if region.volume() > MAX_BLOCKS {
            return Err(error!(Limit, "{} blocks are over the limit of {MAX_BLOCKS}", region.volume()).at("to"));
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

impl World {
    pub(crate) fn read_terrain(&mut self, terrain: &Terrain) -> Result<(RealmId, Region, Vec<BlockId>)> {
        let (realm, region) = (self.realm_or(terrain.world.as_deref(), None)?, terrain.checked_region()?);
        let known = self.blocks.state_count();
        let palette = terrain.palette.iter().enumerate().map(|(index, swatch)| {
            let (block, state) = swatch.parts();
            self.blocks.intern(block, state.unwrap_or(&Object::new())).at(index)
        });
        let palette = palette.collect::<Result<_>>().inspect_err(|_| self.blocks.keep_first(known));
        Ok((realm, region, palette.at("palette")?))
    }

    /// Guests hear of it as one fill.
    pub(in crate::world) fn take_terrain(&mut self, given: &Terrain) -> Result<()> {
        let (realm, region, palette) = self.read_terrain(given)?;
        let was = self.block_at(realm, region.min);
        let runs = given.runs.iter().map(|&[count, index]| (count, palette[index as usize]));
        for (part, block) in terrain::fills_of_runs(region, runs) {
            self.fill(realm, part, block);
        }
        self[realm].terrain.revision += 1;
        self.announce_blocks(realm, region, was, None);
        Ok(())
    }
}
