//! `wit/entity.wit`.

use super::types::{value_in, value_out};
use super::{ImportResult, cost, permissions};
use crate::error::bail;
use crate::json;
use crate::model::name;
use crate::runtime::bindings::wit::entity::{self, Body, Ties};
use crate::runtime::bindings::wit::types::{self as wit, Vec3};
use crate::runtime::guests::Context;
use crate::world::entity::{AttributeId, AttributeValue, EntityId, NewBody, SpeciesId};
use crate::world::lifetime::{self, SpawnSpec};
use crate::world::{sim, state};

pub(super) const MAX_RANGE: f64 = 128.0;
const MAX_VALUE: usize = 16 << 10;

impl Context {
    /// Checks one write of an attribute to an entity of this species.
    fn admit(
        &mut self,
        species: SpeciesId,
        attribute: u32,
        value: wit::Value,
    ) -> ImportResult<(AttributeId, AttributeValue)> {
        let guest = self.change(cost::WRITE)?;
        let world = &self.runtime.world;
        let attribute = world.entities.attributes.resolve(attribute)?;
        world.entities.attributes[attribute].check_applies_to(species)?;
        if !world.entities.attributes[attribute].is_writable_by(guest) {
            bail!(Denied, "`{}` is another guest's attribute", world.entities.attributes[attribute].name);
        }
        if matches!(attribute, AttributeId::PERMISSIONS | AttributeId::ONLINE) {
            bail!(Denied, "`{}` is the game's alone to set", world.entities.attributes[attribute].name);
        }
        let declared = &world.entities.attributes[attribute];
        let value = declared.admit(value_in(value, &declared.kind, &world.entities)?)?;
        let bytes = value.heap_bytes();
        if bytes > 0 {
            self.charge(bytes)?;
            self.quota(bytes, MAX_VALUE, "bytes in an attribute")?;
            self.make_room_to_keep(bytes)?;
        }
        Ok((attribute, value))
    }
}

impl entity::Host for Context {
    fn attribute(&mut self, name: String) -> ImportResult<u32> {
        self.charge(cost::EVENT)?;
        Ok(self.world().entities.attributes.find(&name, &[])?.0.into())
    }

    fn get(&mut self, id: u64, attribute: u32) -> ImportResult<wit::Value> {
        let id = self.entity(id, cost::LOOKUP)?;
        let world = self.world();
        Ok(value_out(world.entities.value(id, world.entities.attributes.resolve(attribute)?), &world.entities))
    }

    fn set(&mut self, id: u64, attribute: u32, value: wit::Value) -> ImportResult<()> {
        let id = self.entity(id, cost::LOOKUP)?;
        let (attribute, value) = self.admit(self.runtime.world.entities[id].species, attribute, value)?;
        permissions::check_write(self, id, attribute, &value)?;
        state::set_attribute(self.world(), id, attribute, value);
        Ok(())
    }

    fn find(&mut self, label: String) -> ImportResult<Option<u64>> {
        self.charge(cost::LOOKUP)?;
        Ok(self.world().entities.get(&label).map(EntityId::bits))
    }

    fn label(&mut self, id: u64) -> ImportResult<String> {
        let id = self.entity(id, cost::LOOKUP)?;
        Ok(self.world().entities.label(id).to_string())
    }

    fn kind(&mut self, id: u64) -> ImportResult<String> {
        let id = self.entity(id, cost::LOOKUP)?;
        Ok(self.world().entities.species_of(id).id.to_string())
    }

    fn body_of(&mut self, id: u64) -> ImportResult<Body> {
        let id = self.entity(id, cost::LOOKUP)?;
        let body = &self.world().entities[id];
        Ok(Body {
            world: body.world.number(),
            at: body.at.into(),
            yaw: body.yaw,
            width: body.size.width,
            height: body.size.height,
        })
    }

    fn matches(&mut self, id: u64, pattern: String) -> ImportResult<bool> {
        let id = self.entity(id, cost::LOOKUP)?;
        let pattern = self.pattern(&pattern)?;
        let world = self.world();
        Ok(pattern.matches(world, &world.entities[id]))
    }

    fn all(&mut self, pattern: String) -> ImportResult<Vec<u64>> {
        let pattern = self.pattern(&pattern)?;
        let entities = &self.runtime.world.entities;
        self.charge(cost::CANDIDATE * entities.count() + cost::SLOT * entities.slot_count())?;
        let world = &self.runtime.world;
        Ok(world.entities.iter().filter(|body| pattern.matches(world, body)).map(|body| body.id.bits()).collect())
    }

    fn nearest(
        &mut self,
        world_id: u32,
        near: Vec3,
        range: f64,
        pattern: String,
        limit: u32,
    ) -> ImportResult<Vec<u64>> {
        let pattern = self.pattern(&pattern)?;
        let near = near.checked()?;
        let range = json::in_range(range, 0.0, MAX_RANGE)?;
        let world_id = self.world().worlds.resolve(world_id)?;
        let world = &self.runtime.world;
        Ok(world
            .entities
            .nearest(world_id, near, range, limit as usize, |body| pattern.matches(world, body))
            .into_iter()
            .map(EntityId::bits)
            .collect())
    }

    fn has_permission(&mut self, id: u64, permission: String) -> ImportResult<bool> {
        let id = self.entity(id, cost::WRITE)?;
        Ok(self.world().entities.has_permission(id, &permission))
    }

    fn spawn(
        &mut self,
        label: String,
        kind: String,
        world_id: u32,
        at: Vec3,
        attributes: Vec<(u32, wit::Value)>,
        ties: Ties,
    ) -> ImportResult<u64> {
        let guest = self.change(cost::EVENT)?;
        let species = self.world().entities.species.find(&kind)?;
        let world_id = self.world().worlds.resolve(world_id)?;
        let at = at.checked()?;
        self.make_room_to_spawn()?;
        if species == SpeciesId::PLAYER {
            bail!(Denied, "a guest can't spawn a player");
        }
        if !self.world().worlds.terrain(world_id).is_loaded(at) {
            bail!(Unavailable, "the chunk is unloaded");
        }
        let attributes = attributes
            .into_iter()
            .map(|(attribute, value)| self.admit(species, attribute, value))
            .collect::<ImportResult<_>>()?;
        let fixed_claimant = ties.contains(Ties::DRIVEN).then_some(guest);
        let bound_to = ties.contains(Ties::BOUND).then_some(guest);
        if permissions::may_take_id(self, &label) {
            self.world().entities.rename_if_dormant(&label);
        }
        let body = NewBody { label, species, world: world_id, at, yaw: 0.0, fixed_claimant, bound_to };
        Ok(lifetime::spawn(self.world(), SpawnSpec { body, attributes })?.bits())
    }

    fn remove(&mut self, id: u64, reason: String) -> ImportResult<()> {
        let id = self.entity_to_change(id, cost::EVENT)?;
        if self.world().entities[id].is_player() {
            bail!(Denied, "a guest can't remove a player");
        }
        self.require_hold_on(id)?;
        lifetime::remove(self.world(), id, name::check("reason", &reason)?);
        Ok(())
    }

    fn give(&mut self, id: u64, item: String, count: i32) -> ImportResult<()> {
        let id = self.entity_to_change(id, cost::EVENT)?;
        self.require_hold_on(id)?;
        self.charge(2 * self.runtime.world.entities.value(id, AttributeId::INVENTORY).heap_bytes())?;
        if count > 0 {
            self.make_room_to_keep(item.len())?;
        }
        Ok(sim::give(self.world(), id, &item, count.into())?)
    }
}
