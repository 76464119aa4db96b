//! `wit/world.wit`.

use super::{ImportResult, cost, permissions};
use crate::json::{self, Json};
use crate::model::action::Attempt;
use crate::model::space::Region;
use crate::runtime::bindings::wit::types::{Cell, Vec3};
use crate::runtime::bindings::wit::world;
use crate::runtime::guests::Context;
use crate::world::control::ResolvedAttempt;
use crate::world::terrain::BlockFilter;
use crate::world::{declarations, sim, terrain};

const MAX_RANGE: f64 = 64.0;

impl world::Host for Context {
    fn now(&mut self) -> wasmtime::Result<u64> {
        self.charge(cost::LOOKUP)?;
        Ok(self.world().now())
    }

    fn random(&mut self) -> wasmtime::Result<f64> {
        let guest = self.charge(cost::LOOKUP)?;
        Ok(self.runtime.guests.get_mut(guest).map_or(0.0, |guest| guest.random.unit()))
    }

    fn names(&mut self) -> ImportResult<Vec<String>> {
        self.charge(cost::LOOKUP)?;
        Ok(self.world().worlds.names().map(String::from).collect())
    }

    fn sky(&mut self, world_id: u32) -> ImportResult<String> {
        self.charge(cost::EVENT)?;
        let world_id = self.world().worlds.resolve(world_id)?;
        Ok(Json::from(self.world().worlds[world_id].weather.describe()).to_string())
    }

    fn species(&mut self) -> ImportResult<String> {
        let table =
            serde_json::to_string(&self.world().entities.species.iter().collect::<Vec<_>>()).unwrap_or_default();
        self.charge(cost::EVENT + 10 * table.len())?;
        Ok(table)
    }

    fn block(&mut self, world_id: u32, at: Cell) -> ImportResult<String> {
        self.charge(cost::EVENT)?;
        let world = self.world();
        let block = world.worlds.terrain(world.worlds.resolve(world_id)?).block_at(at.checked()?);
        Ok(json::to_text(&world.worlds.blocks.summary(block).to_object().into()))
    }

    fn set_block(&mut self, world_id: u32, at: Cell, kind: String, state: String) -> ImportResult<()> {
        let guest = self.change(3 * cost::EVENT + 10 * state.len())?;
        self.make_room_to_build()?;
        let world = self.world();
        let world_id = world.worlds.resolve(world_id)?;
        let at = at.checked()?;
        terrain::build_for_guest(world, guest, world_id, |world| {
            let block = world.worlds.blocks.intern(&kind, &json::parse_object(&state)?)?;
            terrain::place(world, world_id, Region::cell(at), block, None);
            Ok(())
        })
    }

    fn block_matches(&mut self, world_id: u32, at: Cell, kinds: Vec<String>) -> ImportResult<bool> {
        self.charge(cost::WRITE + cost::ALLOCATION * kinds.len())?;
        let worlds = &self.world().worlds;
        Ok(BlockFilter::new(&kinds).admits(worlds.terrain(worlds.resolve(world_id)?).entry_at(at.checked()?)))
    }

    fn item_matches(&mut self, item: String, kinds: Vec<String>) -> ImportResult<bool> {
        self.charge(cost::WRITE + cost::LOOKUP * kinds.len())?;
        Ok(declarations::items::item_matches(self.world(), &item, &kinds))
    }

    fn find_blocks(
        &mut self,
        world_id: u32,
        near: Vec3,
        range: f64,
        kinds: Vec<String>,
        limit: u32,
    ) -> ImportResult<Vec<Cell>> {
        let range = json::in_range(range, 0.0, MAX_RANGE)?;
        self.charge(cost::EVENT + cost::ALLOCATION * kinds.len())?;
        let kinds = BlockFilter::new(&kinds);
        let world = self.world();
        let found = world.worlds.terrain(world.worlds.resolve(world_id)?).find_near(near.checked()?, range, &kinds);
        Ok(found.into_iter().take(limit as usize).map(Cell::from).collect())
    }

    fn is_under_sky(&mut self, world_id: u32, at: Cell) -> ImportResult<bool> {
        self.charge(cost::WRITE)?;
        let world = self.world();
        Ok(world.worlds.terrain(world.worlds.resolve(world_id)?).is_under_sky(at.checked()?))
    }

    fn attempt(&mut self, what: String, who: Option<u64>, target: Option<u64>, details: String) -> ImportResult<bool> {
        let guest = self.change(5 * cost::EVENT)?;
        self.quota(details.len(), 1024, "bytes in an attempt")?;
        let mut details = json::parse_object(&details)?;
        details.insert("what".into(), what.into());
        let attempt: Attempt = json::read(details.into())?;
        let world = &self.runtime.world;
        let who = who.map(|id| world.entities.resolve(id)).transpose()?;
        let target = target.map(|id| world.entities.resolve(id)).transpose()?;
        let attempt = ResolvedAttempt::read(world, &attempt, who, target)?;
        permissions::check_attempt(self, &attempt)?;
        let events_before = self.world().journal.event_count();
        let allowed =
            terrain::build_for_guest(self.world(), guest, attempt.world, |world| sim::attempt(world, attempt));
        // An explosion is one attempt that makes thousands more.
        self.charge(cost::EVENT * (self.runtime.world.journal.event_count() - events_before))?;
        Ok(allowed)
    }
}
