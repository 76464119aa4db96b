//! What all the pets know of the world, so that none has to keep asking the host.

use std::cell::RefCell;
use std::collections::BTreeMap;

use petwright_sdk::{Cell, Json, Result, World, world};

use crate::mess::Puddles;
use crate::reservations::Reservations;
use crate::searches::Searches;

/// Changes are noted by column of 32 x 32 blocks, which is as far as a pet ever searches.
const COLUMN_BITS: i32 = 5;
/// Columns share a grid this wide, over and over. That keeps it small, and costs only a needless look.
const GRID: i32 = 64;

pub struct Surroundings {
    pub reservations: Reservations,
    pub puddles: Puddles,
    pub searches: Searches,
    /// The tick on which a block last changed in or beside each column.
    changes: Vec<u64>,
    nights: RefCell<BTreeMap<World, bool>>,
}

fn index(x: i32, z: i32) -> usize {
    (x.rem_euclid(GRID) * GRID + z.rem_euclid(GRID)) as usize
}

impl Surroundings {
    pub fn new() -> Result<Self> {
        Ok(Self {
            reservations: Reservations::default(),
            puddles: Puddles::load()?,
            searches: Searches::new(0),
            changes: vec![0; (GRID * GRID) as usize],
            nights: RefCell::default(),
        })
    }

    /// Places a block. The host doesn't tell a guest of its own changes, so they all come through here.
    pub fn set_block(&mut self, world: World, at: Cell, kind: &str, state: &Json) -> Result<()> {
        self.note_change(at, at);
        world.set_block(at, kind, state)
    }

    pub fn note_change(&mut self, least: Cell, most: Cell) {
        let now = world::now();
        let columns = |from: i32, to: i32| ((from >> COLUMN_BITS) - 1..=(to >> COLUMN_BITS) + 1).take(GRID as usize);
        for x in columns(least.x, most.x) {
            columns(least.z, most.z).for_each(|z| self.changes[index(x, z)] = now);
        }
    }

    /// When a block last changed near here.
    pub fn changed_at(&self, near: Cell) -> u64 {
        self.changes[index(near.x >> COLUMN_BITS, near.z >> COLUMN_BITS)]
    }

    pub fn is_night(&self, world: World) -> Result<bool> {
        let mut nights = self.nights.borrow_mut();
        match nights.get(&world) {
            Some(is_night) => Ok(*is_night),
            None => Ok(*nights.entry(world).or_insert(world.sky()?.night)),
        }
    }

    pub fn forget_skies(&mut self) {
        self.nights.get_mut().clear();
    }
}
