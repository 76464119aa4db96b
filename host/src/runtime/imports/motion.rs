//! `wit/motion.wit`.

use super::{ImportFailure, ImportResult, cost};
use crate::error::{At, Result, bail};
use crate::json::in_range;
use crate::model::action::{MAX_SPEED, MIN_SPEED};
use crate::model::space::HitBox;
use crate::runtime::bindings::wit::motion::{Footprint, Host};
use crate::runtime::bindings::wit::tables;
use crate::runtime::bindings::wit::types::{self as wit, Vec3};
use crate::runtime::guests::Context;
use crate::world::motion::{self, Gaze};
use crate::world::nav;
use crate::world::terrain::BlockFilter;

const MAX_WITHIN: f64 = 256.0;
const MAX_GOALS: usize = 64;
const MAX_RANGE: f64 = 64.0;
const MAX_SIZE: f64 = 128.0;
const MAX_INTENTS: usize = 4096;
const NUMBERS_PER_INTENT: usize = 7;
const INTENT_BYTES: usize = NUMBERS_PER_INTENT * size_of::<f64>();

impl Context {
    fn carry_out(&mut self, intent: &[u8; INTENT_BYTES]) -> ImportResult<()> {
        let numbers: [f64; NUMBERS_PER_INTENT] = std::array::from_fn(|at| f64::from_le_bytes(intent.as_chunks().0[at]));
        let [verb, id, x, y, z, first, second] = numbers;
        // A fraction mustn't be rounded to some entity's id. None has the id 0.
        let id = Some(id as u64).filter(|&whole| whole as f64 == id).unwrap_or(0);
        let point = Vec3 { x, y, z };
        match verb {
            0.0 => self.go(id, point, first, second),
            1.0 => self.halt(id),
            2.0 => self.look(id, point),
            3.0 => self.place(id, point, first),
            4.0 => tables::Host::skip(self, id, in_range(first, 0.0, f64::MAX).at("until")? as u64),
            _ => {
                self.charge(cost::WRITE)?;
                bail!(Invalid, "an intent starts with 0, 1, 2, 3 or 4, not {verb:?}")
            }
        }
    }
}

impl Host for Context {
    fn go(&mut self, id: u64, to: Vec3, speed: f64, within: f64) -> ImportResult<()> {
        let id = self.driven(id, cost::WRITE)?;
        let guest = self.guest;
        let speed = in_range(speed, MIN_SPEED, MAX_SPEED).at("speed")?;
        let within = in_range(within, 0.0, MAX_WITHIN).at("within")?;
        motion::go(self.world(), id, to.checked()?, speed, within, guest);
        Ok(())
    }

    fn halt(&mut self, id: u64) -> ImportResult<()> {
        let id = self.driven(id, cost::LOOKUP)?;
        motion::halt(self.world(), id);
        Ok(())
    }

    fn look(&mut self, id: u64, at: Vec3) -> ImportResult<()> {
        let id = self.driven(id, cost::WRITE)?;
        motion::look(self.world(), id, Gaze::Point(at.checked()?));
        Ok(())
    }

    fn place(&mut self, id: u64, at: Vec3, yaw: f64) -> ImportResult<()> {
        let id = self.driven(id, cost::WRITE)?;
        let at = at.checked()?;
        let yaw = in_range(yaw, f64::MIN, f64::MAX).at("yaw")?;
        let world = self.world();
        if !world.worlds.terrain(world.entities[id].world).is_loaded(at) {
            bail!(Unavailable, "the chunk is unloaded");
        }
        motion::put(world, id, at, yaw);
        Ok(())
    }

    fn steer(&mut self, bytes: Vec<u8>) -> ImportResult<Vec<(u32, wit::Error)>> {
        self.charge(0)?;
        let (intents, []) = bytes.as_chunks() else {
            bail!(Invalid, "an intent is {INTENT_BYTES} bytes, so {} bytes end with part of one", bytes.len())
        };
        self.quota(intents.len(), MAX_INTENTS, "intents in a batch")?;
        let mut refused = Vec::new();
        for (index, intent) in (0..).zip(intents) {
            match self.carry_out(intent) {
                Ok(()) => {}
                Err(ImportFailure::Error(error)) => refused.push((index, error.into())),
                Err(trap) => return Err(trap),
            }
        }
        Ok(refused)
    }

    fn teleport(&mut self, id: u64, world_id: u32, to: Vec3) -> ImportResult<()> {
        let id = self.driven(id, cost::EVENT)?;
        let world_id = self.world().worlds.resolve(world_id)?;
        let to = to.checked()?;
        if !self.world().worlds.terrain(world_id).is_loaded(to) {
            bail!(Unavailable, "the chunk is unloaded");
        }
        motion::teleport(self.world(), id, world_id, to);
        Ok(())
    }

    fn is_clear(&mut self, id: u64, to: Vec3) -> ImportResult<bool> {
        let id = self.driven(id, cost::EVENT)?;
        let world = self.world();
        Ok(motion::footing(world, id).is_clear(world.entities[id].at, to.checked()?))
    }

    fn nearest_reachable(&mut self, id: u64, goals: Vec<Vec3>, within: f64) -> ImportResult<Option<u32>> {
        let guest = self.charge(cost::WRITE * goals.len())?;
        let id = self.driven(id, cost::EVENT)?;
        if goals.len() > MAX_GOALS {
            bail!(Invalid, "one search takes at most {MAX_GOALS} goals");
        }
        let goals: Vec<_> = goals.into_iter().map(Vec3::checked).collect::<Result<_>>()?;
        let found = motion::nearest_reachable(
            self.world(),
            guest,
            id,
            &goals,
            in_range(within, 0.0, MAX_WITHIN).at("within")?,
        )?;
        Ok(found.map(|index| index as u32))
    }

    fn spot_beside(&mut self, anchor: u64, preferred: Vec3, needs: Footprint) -> ImportResult<Option<Vec3>> {
        let anchor = self.entity(anchor, cost::WRITE)?;
        let size = HitBox {
            width: in_range(needs.width, 0.0, MAX_SIZE).at("width")?,
            height: in_range(needs.height, 0.0, MAX_SIZE).at("height")?,
        };
        let world = &self.runtime.world;
        let anchor = &world.entities[anchor];
        let spot =
            nav::spot_beside(world.worlds.terrain(anchor.world), anchor, preferred.checked()?, size, needs.airborne);
        Ok(spot.map(Vec3::from))
    }

    fn foothold(&mut self, id: u64, near: Vec3) -> ImportResult<Option<Vec3>> {
        let id = self.entity(id, cost::EVENT)?;
        let world = &self.runtime.world;
        let body = &world.entities[id];
        Ok(nav::foothold(world.worlds.terrain(body.world), body.size, near.checked()?).map(Vec3::from))
    }

    fn leap(&mut self, id: u64, to: Vec3) -> ImportResult<bool> {
        let id = self.driven(id, cost::EVENT)?;
        Ok(motion::leap(self.world(), id, to.checked()?))
    }

    fn hazard(&mut self, id: u64, at: Vec3) -> ImportResult<Option<String>> {
        let id = self.entity(id, cost::WRITE)?;
        Ok(motion::hazard(self.world(), id, at.checked()?).map(|hazard| hazard.name().into()))
    }

    fn nearest_safe(&mut self, id: u64, around: Vec3, range: f64, may_swim: bool) -> ImportResult<Option<Vec3>> {
        let guest = self.charge(0)?;
        let id = self.driven(id, cost::EVENT)?;
        let range = in_range(range, 0.0, MAX_RANGE).at("range")?;
        Ok(motion::nearest_safe(self.world(), guest, id, around.checked()?, range, may_swim)?.map(Vec3::from))
    }

    fn nearest_outdoors(
        &mut self,
        id: u64,
        floors: Vec<String>,
        around: Vec3,
        range: f64,
    ) -> ImportResult<Option<Vec3>> {
        let guest = self.charge(cost::EVENT * floors.len())?;
        let id = self.driven(id, cost::EVENT)?;
        let floors = BlockFilter::new(&floors);
        let range = in_range(range, 0.0, MAX_RANGE).at("range")?;
        Ok(motion::nearest_outdoors(self.world(), guest, id, &floors, around.checked()?, range)?.map(Vec3::from))
    }
}
