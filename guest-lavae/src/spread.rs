//! Heat that builds up in the blocks beside a Lavae, until they catch fire or melt.

use std::collections::{BTreeMap, BTreeSet};

use petwright_sdk::{Cell, Entity, Result, World, json, rows, world};

use crate::config::Heating;
use crate::lavae::Lavae;

const ROW_PREFIX: &str = "hot/";
/// Too deep for anything to have been built there, so it holds the world's ground.
const DEPTHS: Cell = Cell { x: 0, y: -29_000_000, z: 0 };

type Place = (World, Cell);

pub struct HotBlocks {
    /// A copy of the rows: each block that has some heat, and how much.
    heat: BTreeMap<Place, f64>,
    /// The kinds that burn or melt.
    kinds: Vec<String>,
    /// Worlds whose ground is of such a kind. A search finds only blocks that were placed.
    with_tender_ground: BTreeSet<World>,
}

impl HotBlocks {
    pub fn recall(config: &Heating) -> Result<Self> {
        let kinds: Vec<_> = config.flammable.iter().chain(config.melts.keys()).cloned().collect();
        let mut with_tender_ground = BTreeSet::new();
        for (world, _) in World::all()? {
            if world.block_matches(DEPTHS, &kinds)? {
                with_tender_ground.insert(world);
            }
        }
        let heat = rows::scan::<(Place, f64)>(ROW_PREFIX)?.into_iter().map(|(_, row)| row).collect();
        Ok(Self { heat, kinds, with_tender_ground })
    }

    /// A block gains from every Lavae in range, and sheds once.
    pub fn pass_second(&mut self, sources: impl Iterator<Item = Lavae>, config: &Heating) -> Result<()> {
        let mut gains: BTreeMap<Place, (f64, Option<Entity>)> =
            self.heat.keys().map(|&place| (place, (0.0, None))).collect();
        for pet in sources {
            for cell in self.cells_beside(&pet, config.range)? {
                let share = 1.0 - (cell.floor().distance(pet.at) / config.range).powi(2);
                let (gain, heater) = gains.entry((pet.world, cell)).or_default();
                *gain += config.output * share.max(config.least_share);
                heater.get_or_insert(pet.id);
            }
        }
        for (place, (gain, heater)) in gains {
            let heat = self.heat.get(&place).unwrap_or(&0.0) + gain - config.shed;
            match heater.filter(|_| heat >= config.threshold) {
                // It starts cold again, so an attempt that a guard refuses isn't made every second.
                Some(pet) => self.set(place, 0.0).and_then(|()| burn_or_melt(pet, place, config))?,
                None => self.set(place, heat)?,
            }
        }
        Ok(())
    }

    /// A new block is cold, whatever stood there before.
    pub fn forget_between(&mut self, world: World, at: Cell, to: Cell) -> Result<()> {
        let span = self.heat.range((world, at.min(to))..=(world, at.max(to)));
        let replaced: Vec<_> = span.map(|(&place, _)| place).filter(|(_, cell)| cell.is_between(at, to)).collect();
        replaced.into_iter().try_for_each(|place| self.set(place, 0.0))
    }

    fn cells_beside(&self, pet: &Lavae, range: f64) -> Result<Vec<Cell>> {
        if !self.with_tender_ground.contains(&pet.world) {
            return pet.world.find_blocks(pet.at, range, &self.kinds, u32::MAX);
        }
        let reach = range.ceil() as i32;
        let offsets = || -reach..=reach;
        let cube = offsets().flat_map(|x| offsets().flat_map(move |y| offsets().map(move |z| (x, y, z))));
        let cells = cube.map(|(x, y, z)| pet.at.cell().offset(x, y, z));
        let is_tender = |cell: &Cell| pet.world.block_matches(*cell, &self.kinds) == Ok(true);
        Ok(cells.filter(|cell| cell.floor().distance(pet.at) <= range).filter(is_tender).collect())
    }

    fn set(&mut self, place: Place, heat: f64) -> Result<()> {
        let key = || format!("{ROW_PREFIX}{}", json!(place));
        if heat > 0.0 {
            self.heat.insert(place, heat);
            rows::set(&key(), &(place, heat))
        } else {
            self.heat.remove(&place).map_or(Ok(()), |_| rows::remove(&key()))
        }
    }
}

fn burn_or_melt(pet: Entity, (world, at): Place, config: &Heating) -> Result<()> {
    let kind = world.block(at)?.kind;
    let (what, details) = match config.melts.get(&kind).map(String::as_str) {
        None => ("ignite", json!({"at": at, "block": kind, "cause": "heat"})),
        Some("air") => ("break-block", json!({"at": at, "block": kind, "cause": "heat"})),
        Some(melted) => ("place-block", json!({"at": at, "block": melted, "cause": "heat"})),
    };
    world::attempt(what, Some(pet), None, &details).map(drop)
}
