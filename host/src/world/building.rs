//! Placing, breaking and finding blocks.

use std::collections::VecDeque;

use glam::{DVec3, IVec3};

use super::blocks::{BlockId, Shape};
use super::{EntityId, Notice, RealmId, Region, Topic, World, cell_of};
use crate::error::{Result, bail};
use crate::event::fields;
use crate::json::{self, Object};
use crate::time::seconds;

const MAX_FILL: f64 = 64e6;
const FIRE_LASTS: u64 = seconds(30);

/// Fires that were lit, with when each goes out.
pub(super) type Fires = VecDeque<(u64, RealmId, IVec3)>;

impl Region {
    pub(crate) fn check_fill(volume: f64) -> Result<()> {
        if volume > MAX_FILL {
            bail!(Limit, "filling {volume} blocks is over the limit of 64 million");
        }
        Ok(())
    }
}

impl World {
    pub(crate) fn block_at(&self, realm: RealmId, at: IVec3) -> BlockId {
        self[realm].terrain.get(at)
    }

    pub(super) fn shape_at(&self, realm: RealmId, at: IVec3) -> Shape {
        self.blocks[self.block_at(realm, at)].shape
    }

    pub(crate) fn place(&mut self, realm: RealmId, region: Region, block: BlockId, who: Option<EntityId>) {
        let is_single = region.min == region.max;
        let was = self.block_at(realm, region.min);
        if !is_single || self.blocks[was].shape != self.blocks[block].shape {
            self[realm].terrain.revision += 1;
        }
        self.fill(realm, region, block);
        self.announce_blocks(realm, region, was, who);
    }

    pub(super) fn fill(&mut self, realm: RealmId, region: Region, block: BlockId) {
        self[realm].terrain.fill(region, block);
        self.emit("block", self.describe_fill(realm, region, block));
    }

    pub(super) fn announce_blocks(&mut self, realm: RealmId, region: Region, was: BlockId, who: Option<EntityId>) {
        let details = fields!("world": realm.0, "at": json::cell(region.min), "to": json::cell(region.max), "was": self.blocks.describe(was));
        self.notify(Notice::general(Topic::Block).involving(who).with(details));
    }

    /// The fields of a `block` event.
    pub(crate) fn describe_fill(&self, realm: RealmId, region: Region, block: BlockId) -> Object {
        let mut event = fields!("world": self[realm].name.as_str(), "at": json::cell(region.min));
        event.extend((region.min != region.max).then(|| ("to".into(), json::cell(region.max))));
        event.extend(self.blocks.describe(block));
        event
    }

    /// Places a block in its default state, unless the palette is full.
    pub(super) fn place_plain(&mut self, realm: RealmId, at: IVec3, kind: &str, who: Option<EntityId>) {
        if let Ok(block) = self.blocks.intern(kind, &Object::new()) {
            self.place(realm, Region::cell(at), block, who);
        }
    }

    pub(super) fn break_block(&mut self, realm: RealmId, at: IVec3, who: Option<EntityId>) {
        if self.block_at(realm, at) != BlockId::AIR {
            self.place(realm, Region::cell(at), BlockId::AIR, who);
        }
    }

    /// Swings a door, with its other half. Any other block is left alone.
    pub(super) fn swing_door(&mut self, realm: RealmId, at: IVec3, who: EntityId) -> Result<()> {
        let door = self.block_at(realm, at);
        let Some(swung) = self.blocks.swung(door).transpose()? else { return Ok(()) };
        let is_half = |&cell: &IVec3| self.blocks[self.block_at(realm, cell)].kind == self.blocks[door].kind;
        let other_half = [at - IVec3::Y, at + IVec3::Y].into_iter().find(is_half);
        self.place(realm, Region::between(at, other_half.unwrap_or(at)), swung, Some(who));
        Ok(())
    }

    pub(super) fn light_fire(&mut self, realm: RealmId, at: IVec3, who: Option<EntityId>) {
        self.place_plain(realm, at, "fire", who);
        if self.mirror.is_none() {
            self.fires.push_back((self.now + FIRE_LASTS, realm, at));
        }
    }

    pub(super) fn burn_out_fires(&mut self) {
        while let Some((_, realm, at)) = self.fires.pop_front_if(|(until, ..)| *until <= self.now) {
            if &*self.blocks[self.block_at(realm, at)].kind == "fire" {
                self.break_block(realm, at, None);
            }
        }
    }

    pub(crate) fn is_under_sky(&self, realm: RealmId, at: IVec3) -> bool {
        let is_roof = |shape: Shape| shape.obstructs() && shape != Shape::Unknown;
        !self[realm].terrain.any_above(at, |block| is_roof(self.blocks[block].shape))
    }

    /// The blocks of these kinds whose floors' middles are in range, nearest first.
    pub(crate) fn find_blocks(&self, realm: RealmId, near: DVec3, range: f64, kinds: &[impl AsRef<str>]) -> Vec<IVec3> {
        let terrain = &self[realm].terrain;
        let is_wanted = |block: BlockId| kinds.iter().any(|kind| *kind.as_ref() == *self.blocks[block].kind);
        let distance = |cell: &IVec3| (cell.as_dvec3() + DVec3::new(0.5, 0.0, 0.5)).distance_squared(near);
        let mut found = terrain.find(Region::around(cell_of(near), range.ceil() as i32 + 1), is_wanted);
        found.retain(|cell| distance(cell) <= range * range && terrain.is_loaded(*cell));
        found.sort_by(|a, b| distance(a).total_cmp(&distance(b)));
        found
    }
}
