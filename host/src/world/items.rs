//! Items: in inventories, in hands, in the air and on the ground.

use std::sync::Arc;

use glam::DVec3;

use super::value::{Counts, MAX_COUNT};
use super::{AttributeId as A, Body, EntityId, SpeciesId, Try, Value, World, cell_of};
use crate::action::Deed;
use crate::error::{Result, bail};
use crate::event::fields;
use crate::name;

/// The items that the world itself gives a use to.
pub(super) const KNOWN: &[&str] = &["lead", "shears", "saddle", "bucket", "water_bucket", "emerald"];

/// In blocks a second.
const THROW_SPEED: f64 = 12.0;
const MAX_KINDS_HELD: usize = 1024;

impl World {
    fn inventory(&self, id: EntityId) -> Arc<Counts> {
        match self.get(id, A::INVENTORY) {
            Value::Counts(counts) => counts.clone(),
            _ => Arc::default(),
        }
    }

    pub(super) fn count_held(&self, id: EntityId, item: &str) -> u32 {
        self.inventory(id).get(item).copied().unwrap_or(0)
    }

    /// Adds items, or takes them if `count` is negative.
    pub(crate) fn give(&mut self, id: EntityId, item: &str, count: i64) -> Result<()> {
        self.change_count_held(id, &name::check_and_fold("item's name", item)?, count)
    }

    fn change_count_held(&mut self, id: EntityId, item: &str, count: i64) -> Result<()> {
        let mut inventory = Counts::clone(&self.inventory(id));
        let held = inventory.remove(item).unwrap_or(0);
        match u32::try_from(i64::from(held) + count) {
            Ok(0) => {}
            Ok(total @ ..=MAX_COUNT) if count < 0 || inventory.len() < MAX_KINDS_HELD => {
                inventory.insert(item.to_string(), total);
            }
            Err(_) if count < 0 => bail!(Conflict, "`{}` has {held} of `{item}`, not {}", self.label(id), -count),
            _ => bail!(Limit, "the inventory of `{}` is full", self.label(id)),
        }
        self.emit("item", fields!("who": self.label(id), "item": item, "count": count));
        self.set(id, A::INVENTORY, Value::Counts(inventory.into()));
        Ok(())
    }

    /// Takes up to `count` of an item, for uses that go ahead whether or not it is there.
    pub(super) fn use_up(&mut self, id: EntityId, item: &str, count: u32) {
        let taken = self.count_held(id, item).min(count);
        if taken > 0 {
            self.change_count_held(id, item, -i64::from(taken)).expect("it holds that many");
        }
    }

    pub(super) fn supply_held_item(&mut self, id: EntityId) {
        if let Some(item) = self.get(id, A::HOLDING).text().filter(|item| self.count_held(id, item) == 0) {
            let mut inventory = Counts::clone(&self.inventory(id));
            inventory.insert(item.into(), 1);
            self.set(id, A::INVENTORY, Value::Counts(inventory.into()));
        }
    }

    pub(super) fn empty_hand_if_spent(&mut self, id: EntityId) {
        if self.get(id, A::HOLDING).text().is_some_and(|item| self.count_held(id, item) == 0) {
            self.set(id, A::HOLDING, Value::None);
        }
    }

    pub(super) fn lay_item(&mut self, realm: super::RealmId, at: DVec3, item: &str, count: u32) -> Option<EntityId> {
        // An inventory or a habit may name what no item could be called.
        name::check_and_fold("item's name", item).ok()?;
        self.spawn_thing(SpeciesId::ITEM, realm, at, vec![(A::ITEM, item.into()), (A::COUNT, f64::from(count).into())])
    }

    pub(super) fn drop_everything(&mut self, id: EntityId) {
        for (item, &count) in self.inventory(id).iter() {
            self.attempt(Try {
                item: Some(item.clone()),
                amount: Some(count.into()),
                ..self.try_by(id, Deed::DropItem)
            });
        }
    }

    pub(super) fn throw(&mut self, who: EntityId, to: DVec3) -> Result<()> {
        let Some(item) = self.get(who, A::HOLDING).text().map(String::from) else {
            bail!(Conflict, "`{}` holds nothing to throw", self.label(who));
        };
        let (Body { realm, .. }, from) = (&self.entities[who], self.entities[who].eyes());
        let realm = Some(*realm).filter(|&realm| self[realm].terrain.is_loaded(cell_of(from)));
        let Some(thrown) = realm.and_then(|realm| self.lay_item(realm, from, &item, 1)) else {
            bail!(Conflict, "no item can be here: the chunk is unloaded, or the world is full");
        };
        self.use_up(who, &item, 1);
        self.set(thrown, A::OWNER, Value::Entity(self.entities[who].label.clone()));
        let apex = from.midpoint(to) + DVec3::Y * (from.distance(to) / 6.0).min(8.0);
        self.send_flying(thrown, &[apex, to], THROW_SPEED, None);
        Ok(())
    }

    /// Moves a lying item into an inventory, if there is room.
    pub(super) fn pick_up(&mut self, who: EntityId, lying: EntityId) {
        let count = self.get(lying, A::COUNT).number().unwrap_or(1.0) as i64;
        if let Some(item) = self.get(lying, A::ITEM).text().map(String::from)
            && self.give(who, &item, count).is_ok()
        {
            self.remove(lying, "picked-up");
        }
    }

    /// What clicking an entity with this item tries to do, when no guest takes the click.
    pub(super) fn deed_of_item(item: &str) -> Option<Deed> {
        match item {
            "lead" => Some(Deed::Leash),
            "shears" => Some(Deed::Shear),
            "saddle" => Some(Deed::Ride),
            "bucket" | "water_bucket" => Some(Deed::Bucket),
            "emerald" => Some(Deed::Trade),
            _ => item.ends_with("_dye").then_some(Deed::Dye),
        }
    }
}
