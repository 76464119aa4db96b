use super::{Reply, cost};
use crate::json::{self, Json};
use crate::runtime::bindings::wit::types::{Cell, Vec3};
use crate::runtime::bindings::wit::world;
use crate::runtime::instance::Context;
use crate::world::Region;
use crate::{Attempt, name};

const MAX_RANGE: f64 = 64.0;

impl world::Host for Context {
    fn now(&mut self) -> wasmtime::Result<u64> {
        self.charge(cost::LOOKUP)?;
        Ok(self.world().now)
    }

    fn random(&mut self) -> wasmtime::Result<f64> {
        let guest = self.charge(cost::LOOKUP)?;
        Ok(self.runtime.guest_mut(guest).map_or(0.0, |guest| guest.random.unit()))
    }

    fn names(&mut self) -> Reply<Vec<String>> {
        let names: Vec<_> = self.world().realm_names().cloned().collect();
        self.charge(cost::LOOKUP * (1 + names.len()))?;
        Ok(names)
    }

    fn sky(&mut self, realm: u32) -> Reply<String> {
        self.charge(cost::EVENT)?;
        let realm = self.world().resolve_realm(realm)?;
        Ok(self.world()[realm].describe_sky().to_string())
    }

    fn species(&mut self) -> Reply<String> {
        let table = serde_json::to_string(&self.world().species.iter().collect::<Vec<_>>()).unwrap_or_default();
        self.charge(cost::EVENT + 10 * table.len())?;
        Ok(table)
    }

    fn block(&mut self, realm: u32, at: Cell) -> Reply<String> {
        self.charge(cost::EVENT)?;
        let world = self.world();
        Ok(Json::from(world.blocks.describe(world.block_at(world.resolve_realm(realm)?, at.checked()?))).to_string())
    }

    fn set_block(&mut self, realm: u32, at: Cell, kind: String, state: String) -> Reply<()> {
        let guest = self.change(3 * cost::EVENT + 10 * state.len())?;
        self.make_room_to_build()?;
        let world = self.world();
        let (realm, at) = (world.resolve_realm(realm)?, at.checked()?);
        world.build_for(guest, realm, |world| {
            let block = world.blocks.intern(&kind, &json::parse_object(&state)?)?;
            world.place(realm, Region::cell(at), block, None);
            Ok(())
        })
    }

    fn find_blocks(&mut self, realm: u32, near: Vec3, range: f64, kinds: Vec<String>, limit: u32) -> Reply<Vec<Cell>> {
        let range = json::in_range(range, 0.0, MAX_RANGE)?;
        let sections = (range as usize / 8 + 2).pow(3);
        self.charge(cost::CANDIDATE * sections * (1 + kinds.len()))?;
        let kinds: Vec<_> = kinds.iter().map(|kind| name::fold(kind)).collect();
        let world = self.world();
        let found = world.find_blocks(world.resolve_realm(realm)?, near.checked()?, range, &kinds);
        self.charge(cost::CANDIDATE * found.len())?;
        Ok(found.into_iter().take(limit as usize).map(Cell::from).collect())
    }

    fn is_under_sky(&mut self, realm: u32, at: Cell) -> Reply<bool> {
        self.charge(cost::WRITE)?;
        let world = self.world();
        Ok(world.is_under_sky(world.resolve_realm(realm)?, at.checked()?))
    }

    fn attempt(&mut self, what: String, who: Option<u64>, target: Option<u64>, details: String) -> Reply<bool> {
        let guest = self.change(5 * cost::EVENT + 10 * details.len())?;
        self.quota(details.len(), 1024, "bytes in an attempt")?;
        let mut details = json::parse_object(&details)?;
        details.insert("what".into(), what.into());
        let attempt: Attempt = json::read(details.into())?;
        let [who, target] = [who, target].map(|id| id.map(|id| self.runtime.world.entities.resolve(id)).transpose());
        let attempt = self.world().read_attempt(&attempt, who?, target?)?;
        self.require_for(&attempt)?;
        let events_before = self.world().journal.events.len();
        let allowed = self.world().build_for(guest, attempt.realm, |world| world.attempt(attempt));
        // An explosion is one attempt that makes thousands more.
        self.charge(cost::EVENT * (self.runtime.world.journal.events.len() - events_before))?;
        Ok(allowed)
    }
}
