//! Messes: leaving one, stepping in one, and puddles drying.

use std::collections::BTreeSet;

use petwright_sdk::world::{self, Block};
use petwright_sdk::{Cell, Result, Vec3, World, json, rows};

use crate::config::Config;
use crate::pet::Pet;
use crate::surroundings::Surroundings;
use crate::visit::is_in;

pub const MESS: &str = "pet_mess";
const EMPTY: [&str; 3] = ["air", "cave_air", "void_air"];
const ROW_PREFIX: &str = "puddle/";
/// How far off a free cell is looked for.
const REACH: i32 = 3;
const WIDTH: usize = 2 * REACH as usize + 1;
/// A pet that has gone farther than this since its last turn didn't walk.
const LONGEST_STRIDE: f64 = 8.0;
/// The most that the host allows.
const FARTHEST_SEARCH: f64 = 64.0;

/// When a puddle dries, and where it is.
type Puddle = (u64, World, Cell);

/// The puddles, soonest to dry first. Each is a row as well, so that it dries after a restart too.
pub struct Puddles(BTreeSet<Puddle>);

fn row_key(world: World, at: Cell) -> String {
    format!("{ROW_PREFIX}{}", json!((world, at)))
}

fn is_puddle(block: &Block) -> bool {
    block.kind == MESS && block.state["type"] == "puddle"
}

impl Puddles {
    pub fn load() -> Result<Self> {
        Ok(Self(rows::scan(ROW_PREFIX)?.into_iter().map(|(_, puddle)| puddle).collect()))
    }

    /// Starts the clock on whatever puddle is here, in place of any earlier one.
    pub fn watch(&mut self, world: World, at: Cell, config: &Config) -> Result<()> {
        if !is_puddle(&world.block(at)?) {
            return Ok(());
        }
        let (key, puddle) = (row_key(world, at), (world::now() + config.toilet.puddle_time, world, at));
        if let Some(earlier) = rows::get(&key)? {
            self.0.remove(&earlier);
        }
        self.0.insert(puddle);
        rows::set(&key, &puddle)
    }

    /// Returns the messes in range, and starts the clock on any puddle that has none yet.
    pub fn look_round(&mut self, world: World, near: Vec3, range: f64, config: &Config) -> Result<Vec<Cell>> {
        let messes = world.find_blocks(near, range.min(FARTHEST_SEARCH), &[MESS.into()], 64)?;
        for &mess in &messes {
            if rows::get::<Puddle>(&row_key(world, mess))?.is_none() {
                self.watch(world, mess, config)?;
            }
        }
        Ok(messes)
    }

    /// Sees to the puddles in a box of blocks that has changed.
    pub fn watch_between(&mut self, world: World, least: Cell, most: Cell, config: &Config) -> Result<()> {
        if least == most {
            return self.watch(world, least, config);
        }
        let across = most.floor() - least.floor();
        self.look_round(world, least.floor() + across * 0.5, across.length() / 2.0 + 1.0, config).map(drop)
    }
}

pub fn dry_puddles(surroundings: &mut Surroundings, now: u64) -> Result<()> {
    while let Some(&(_, world, at)) = surroundings.puddles.0.first().filter(|(due, ..)| *due <= now) {
        surroundings.puddles.0.pop_first();
        rows::remove(&row_key(world, at))?;
        if is_puddle(&world.block(at)?) {
            surroundings.set_block(world, at, "air", &json!({}))?;
        }
    }
    Ok(())
}

/// Puts a mess in the nearest cell that is empty, has a floor, and is neither over nor under another mess.
pub fn leave(pet: &mut Pet) -> Result<()> {
    let (here, span) = (pet.at.cell(), || -REACH..=REACH);
    // A crowd can cover a floor, and one search rules out more than a look at each cell would.
    let mut is_fouled = [[false; WIDTH]; WIDTH];
    let index = |offset: i32| (offset + REACH) as usize;
    for mess in pet.world.find_blocks(here.floor(), 1.5 * f64::from(REACH), &[MESS.into()], 128)? {
        let (x, z) = (mess.x - here.x, mess.z - here.z);
        if (mess.y - here.y).abs() <= 1 && span().contains(&x) && span().contains(&z) {
            is_fouled[index(x)][index(z)] = true;
        }
    }
    let columns = span().flat_map(|x| span().map(move |z| (x, z))).filter(|&(x, z)| !is_fouled[index(x)][index(z)]);
    let mut cells: Vec<_> = columns.flat_map(|(x, z)| span().map(move |y| here.offset(x, y, z))).collect();
    // The bits of a positive float sort as the float does.
    cells.sort_by_cached_key(|cell| cell.floor().distance(pet.at).to_bits());
    for cell in cells {
        if EMPTY.contains(&&*pet.world.block(cell)?.kind)
            && pet.id.foothold(cell.floor())?.is_some_and(|floor| is_in(cell, floor))
        {
            let form = if pet.config.toilet.puddle_chance.happens() { "puddle" } else { "solid" };
            pet.surroundings.set_block(pet.world, cell, MESS, &json!({"type": form}))?;
            return pet.surroundings.puddles.watch(pet.world, cell, pet.config);
        }
    }
    Ok(())
}

/// Soils a pet for each mess that it has walked into, or landed in, since its last turn.
pub fn watch_step(pet: &mut Pet) -> Result<()> {
    if pet.riding.is_some() || (pet.nature.flies && pet.is_moving) {
        return Ok(());
    }
    let Some(before) = pet.memory.was_at.replace(pet.at).filter(|before| before.cell() != pet.at.cell()) else {
        return Ok(());
    };
    let from = if before.distance(pet.at) <= LONGEST_STRIDE && !pet.nature.flies { before } else { pet.at };
    let (way, length) = (pet.at - from, from.distance(pet.at));
    let samples = (length * 4.0).ceil().max(1.0);
    let was_entered = |mess: Cell| {
        let is_in_it = |at: Vec3| at.cell() == mess || is_in(mess, at);
        !is_in_it(before) && (1..=samples as u32).any(|step| is_in_it(from + way * (f64::from(step) / samples)))
    };
    // A puddle that the world began with was never announced.
    for mess in pet.surroundings.puddles.look_round(pet.world, pet.at, length + 1.0, pet.config)? {
        if was_entered(mess) {
            pet.needs.hygiene -= pet.config.toilet.mess_hygiene;
        }
    }
    Ok(())
}
