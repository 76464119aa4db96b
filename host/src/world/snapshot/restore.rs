//! A file may have been damaged or edited, so everything is checked as an action would be.

use glam::IVec3;

use super::{SavedEntity, SavedRealm, SavedWorld};
use crate::action::{LATEST, WORLD_EDGE};
use crate::error::{At, Result, bail, error};
use crate::world::blocks::BlockId;
use crate::world::entities::Presence;
use crate::world::gravity::TERMINAL_SPEED;
use crate::world::habits::Urges;
use crate::world::motion::wrap_degrees;
use crate::world::{AttributeId as A, Definitions, Region, Value, World, cell_of, checked_position};
use crate::{Sky, Time, json, name};

impl World {
    /// The first half, for an empty world: what guests' declarations may override.
    pub(crate) fn restore_terrain(&mut self, saved: &SavedWorld) -> Result<()> {
        self.now = json::in_range(saved.clock as f64, 0.0, LATEST as f64).at("clock")? as u64;
        for (name, kind) in &saved.block_kinds {
            match self.blocks.check_reshape(name) {
                Ok(true) => self.blocks.declare(name, kind),
                Ok(false) => self.blocks.reshape(name, kind.shape),
                Err(_) => {}
            }
        }
        let palette = saved.palette.iter().map(|(kind, state)| self.blocks.intern_as_given(kind, state.clone()));
        let palette = palette.collect::<Result<Vec<_>>>().at("palette")?;
        saved.worlds.iter().try_for_each(|realm| self.restore_realm(realm, &palette).at(&realm.name).at("worlds"))?;
        self.fires.make_contiguous().sort_by_key(|&(until, ..)| until);
        Ok(())
    }

    fn restore_realm(&mut self, saved: &SavedRealm, palette: &[BlockId]) -> Result<()> {
        self.add_realm(&saved.name, &saved.ground)?;
        self.set_sky(&Sky {
            world: Some(saved.name.clone()),
            time: Some(Time::Tick(saved.time)),
            cycle: Some(saved.cycle),
            moon: Some(saved.moon),
            rain: Some(saved.rain),
            difficulty: Some(saved.difficulty),
            temperature: Some(saved.temperature),
        })?;
        let id = self.find_realm(&saved.name)?;
        // A mob at the very edge can leave a block just past it.
        let cell = |at: [i32; 3]| checked_position(IVec3::from(at).as_dvec3() / 2.0).map(|_| IVec3::from(at));
        for &(from, to, block) in &saved.fills {
            let region = Region::between(cell(from)?, cell(to)?);
            let block = palette.get(block).filter(|_| region.is_in_one_section());
            self[id]
                .terrain
                .fill(region, *block.ok_or_else(|| error!(Invalid, "the fill at {from:?} makes no sense"))?);
        }
        let lowest = cell([0, saved.lowest, 0]).at("lowest")?.y;
        self[id].terrain.lowest = self[id].terrain.lowest.min(lowest);
        for &(at, until) in &saved.fires {
            self.fires.push_back((until, id, cell(at)?));
        }
        self[id].terrain.unloaded.extend(saved.unloaded_chunks.iter().map(|&chunk| glam::IVec2::from(chunk)));
        Ok(())
    }

    /// The second half, once guests have declared their words. The snapshot's own meanings fill the gaps.
    pub(crate) fn restore_entities(&mut self, saved: &SavedWorld) -> Result<()> {
        let mut species: Definitions = json::read(saved.species.clone()).at("species")?;
        species.retain(|id, _| self.species.get(id).is_none());
        self.species.extend(&species).at("species")?;
        for (name, kind) in &saved.attributes {
            if self.attributes.get(name).is_none() {
                self.attributes
                    .check(name, kind)
                    .and_then(|()| self.attributes.declare(name, kind))
                    .at("attributes")?;
            }
        }
        let mut entities = saved.entities.iter().peekable();
        for (slot, &generation) in saved.generations.iter().enumerate() {
            match entities.next_if(|entity| entity.slot == slot) {
                Some(entity) => self.restore_entity(entity, generation).at(&entity.id).at("entities")?,
                None => self.entities.push_vacancy(generation)?,
            }
        }
        if let Some(entity) = entities.next() {
            bail!(Invalid, "the slot of `{}` is out of order", entity.id);
        }
        self.entities.labels.last_serial = saved.last_serial.min(LATEST);
        self.learn_changed_habits();
        self.entities.ids_where(|_| true).into_iter().for_each(|id| self.appear(id, false));
        Ok(())
    }

    fn restore_entity(&mut self, saved: &SavedEntity, generation: u32) -> Result<()> {
        if self.entities.labels.bearer(name::check("id", &saved.id)?).is_some() {
            bail!(Conflict, "the id is repeated");
        }
        let (species, realm) = (self.species.find(&saved.kind)?, self.find_realm(&saved.world)?);
        let (label, at) = (self.entities.labels.intern(&saved.id), checked_position(saved.at.into())?);
        let id = self.entities.push(generation, label, species, realm, at)?;
        for (key, value) in &saved.attributes {
            let attribute = self.attributes.find(key, &[])?;
            match self.attributes[attribute].read(value, &mut self.entities.labels) {
                Ok(value) => self.entities.store(id, attribute, value),
                // Its guest has declared it differently since.
                Err(misfit) if self.attributes[attribute].is_from_guest() => {
                    self.log(None, "warn", &format!("`{}` goes back to its default `{key}`: {misfit}", saved.id));
                }
                Err(misfit) => return Err(misfit),
            }
        }
        self.entities[id].keeper = saved.keeper.as_ref().map(|guest| self.intern_guest(guest));
        if let Some(guest) = saved.spawner.as_ref().map(|guest| self.intern_guest(guest)) {
            self.entities.set_spawner(id, guest);
        }
        self.entities[id].yaw = wrap_degrees(saved.yaw);
        self.entities.motions[id.slot()].is_hovering = saved.hovering;
        if self.entities[id].is_player() {
            self.write(id, A::ONLINE, Value::Flag(false));
        } else if !self[realm].terrain.is_loaded(cell_of(at)) {
            self.entities[id].presence = Presence::Dormant;
        }
        self.resize(id);
        self.enter_grid(id);
        if let Some((height, speed)) = saved.fall {
            let height = json::in_range(height, -2.0 * WORLD_EDGE, 2.0 * WORLD_EDGE).at("fall")?;
            let speed = json::in_range(speed, 0.0, TERMINAL_SPEED).at("fall")?;
            self.entities.motions[id.slot()].fall = Some(Box::new((height, speed)));
        }
        self.entities.urges[id.slot()] = Urges {
            due: saved.timers.habits_due.as_slice().into(),
            prey: None,
            explodes_at: saved.timers.explodes_at,
            changing_since: saved.timers.changing_since,
            burns_until: saved.timers.burns_until,
            spared_until: saved.timers.spared_until,
            seconds_submerged: saved.timers.seconds_submerged,
        };
        Ok(())
    }
}
