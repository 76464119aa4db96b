use super::types::{value_in, value_out};
use super::{Reply, cost};
use crate::error::bail;
use crate::runtime::bindings::wit::entity::{self, Body, Ties};
use crate::runtime::bindings::wit::types::{self as wit, Vec3};
use crate::runtime::instance::Context;
use crate::world::{AttributeId, EntityId, Newcomer, SpeciesId, Value, cell_of};
use crate::{json, name};

pub(super) const MAX_RANGE: f64 = 128.0;
const MAX_VALUE: usize = 16 << 10;

impl Context {
    /// Checks one write of an attribute to an entity of this species.
    fn admit(&mut self, species: SpeciesId, attribute: u32, value: wit::Value) -> Reply<(AttributeId, Value)> {
        let guest = self.change(cost::WRITE)?;
        let world = &self.runtime.world;
        let attribute = world.attributes.resolve(attribute)?;
        world.check_applies(attribute, species)?;
        if !world.may_write(guest, attribute) {
            bail!(Denied, "`{}` is another guest's attribute", world.attributes[attribute].name);
        }
        if matches!(attribute, AttributeId::PERMISSIONS | AttributeId::ONLINE) {
            bail!(Denied, "`{}` is the game's alone to set", world.attributes[attribute].name);
        }
        let value = world.attributes[attribute].admit(value_in(value, world)?)?;
        if let bytes @ 1.. = value.heap_bytes() {
            self.charge(bytes)?;
            self.quota(bytes, MAX_VALUE, "bytes in an attribute")?;
            self.make_room_to_keep(bytes)?;
        }
        Ok((attribute, value))
    }
}

impl entity::Host for Context {
    fn attribute(&mut self, name: String) -> Reply<u32> {
        self.charge(cost::EVENT)?;
        Ok(self.world().attributes.find(&name, &[])?.0.into())
    }

    fn get(&mut self, id: u64, attribute: u32) -> Reply<wit::Value> {
        let id = self.entity(id, cost::LOOKUP)?;
        let world = self.world();
        Ok(value_out(world.get(id, world.attributes.resolve(attribute)?), world))
    }

    fn set(&mut self, id: u64, attribute: u32, value: wit::Value) -> Reply<()> {
        let id = self.entity(id, cost::LOOKUP)?;
        let (attribute, value) = self.admit(self.runtime.world.entities[id].species, attribute, value)?;
        if !self.world().attributes[attribute].is_from_guest() {
            self.require_hold_on(id)?;
        }
        self.world().set(id, attribute, value);
        Ok(())
    }

    fn find(&mut self, label: String) -> Reply<Option<u64>> {
        self.charge(cost::LOOKUP + label.len())?;
        Ok(self.world().entities.get(&label).map(EntityId::bits))
    }

    fn label(&mut self, id: u64) -> Reply<String> {
        let id = self.entity(id, cost::LOOKUP)?;
        Ok(self.world().label(id).into())
    }

    fn kind(&mut self, id: u64) -> Reply<String> {
        let id = self.entity(id, cost::LOOKUP)?;
        Ok(self.world().species_of(id).id.clone())
    }

    fn body_of(&mut self, id: u64) -> Reply<Body> {
        let id = self.entity(id, cost::LOOKUP)?;
        let body = &self.world().entities[id];
        Ok(Body {
            world: body.realm.0.into(),
            at: body.at.into(),
            yaw: body.yaw,
            width: body.size.width,
            height: body.size.height,
        })
    }

    fn matches(&mut self, id: u64, pattern: String) -> Reply<bool> {
        let (id, pattern) = (self.entity(id, cost::LOOKUP)?, self.pattern(&pattern)?);
        let world = self.world();
        Ok(pattern.matches(world, &world.entities[id]))
    }

    fn all(&mut self, pattern: String) -> Reply<Vec<u64>> {
        let pattern = self.pattern(&pattern)?;
        self.charge(cost::CANDIDATE * self.runtime.world.entities.count())?;
        let world = &self.runtime.world;
        Ok(world.entities.iter().filter(|body| pattern.matches(world, body)).map(|body| body.id.bits()).collect())
    }

    fn nearest(&mut self, realm: u32, near: Vec3, range: f64, pattern: String, limit: u32) -> Reply<Vec<u64>> {
        let (pattern, near, range) = (self.pattern(&pattern)?, near.checked()?, json::in_range(range, 0.0, MAX_RANGE)?);
        let realm = self.world().resolve_realm(realm)?;
        self.charge(cost::CANDIDATE * self.runtime.world.around(realm, near, range).count())?;
        let world = &self.runtime.world;
        Ok(world
            .nearest(realm, near, range, limit as usize, |body| pattern.matches(world, body))
            .into_iter()
            .map(EntityId::bits)
            .collect())
    }

    fn has_permission(&mut self, id: u64, permission: String) -> Reply<bool> {
        let id = self.entity(id, cost::WRITE + permission.len())?;
        Ok(self.world().has_permission(id, &permission))
    }

    fn spawn(
        &mut self,
        label: String,
        kind: String,
        realm: u32,
        at: Vec3,
        attributes: Vec<(u32, wit::Value)>,
        ties: Ties,
    ) -> Reply<u64> {
        let guest = self.change(cost::EVENT)?;
        let (species, realm, at) =
            (self.world().species.find(&kind)?, self.world().resolve_realm(realm)?, at.checked()?);
        self.make_room_to_spawn()?;
        if species == SpeciesId::PLAYER {
            bail!(Denied, "a guest can't spawn a player");
        }
        if !self.world()[realm].terrain.is_loaded(cell_of(at)) {
            bail!(Unavailable, "the chunk is unloaded");
        }
        let attributes = attributes
            .into_iter()
            .map(|(attribute, value)| self.admit(species, attribute, value))
            .collect::<Reply<_>>()?;
        let (keeper, bound_to) =
            (ties.contains(Ties::DRIVEN).then_some(guest), ties.contains(Ties::BOUND).then_some(guest));
        self.world().rename_if_dormant(&label);
        Ok(self.world().spawn(Newcomer { label, species, realm, at, yaw: 0.0, attributes, keeper, bound_to })?.bits())
    }

    fn remove(&mut self, id: u64, reason: String) -> Reply<()> {
        let id = self.entity_to_change(id, cost::EVENT)?;
        if self.world().entities[id].is_player() {
            bail!(Denied, "a guest can't remove a player");
        }
        self.require_hold_on(id)?;
        self.world().remove(id, name::check("reason", &reason)?);
        Ok(())
    }

    fn give(&mut self, id: u64, item: String, count: i32) -> Reply<()> {
        let id = self.entity_to_change(id, cost::EVENT)?;
        self.require_hold_on(id)?;
        self.charge(self.runtime.world.get(id, AttributeId::INVENTORY).heap_bytes())?;
        if count > 0 {
            self.make_room_to_keep(item.len())?;
        }
        Ok(self.world().give(id, &item, count.into())?)
    }
}
