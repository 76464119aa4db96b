//! Items: in inventories, in hands, in the air and on the ground.

use std::sync::Arc;

use glam::DVec3;

use super::effects::attempt;
use crate::error::{Result, bail};
use crate::model::action::Deed;
use crate::model::event::{HostEvent, LogLevel};
use crate::model::name;
use crate::world::control::ResolvedAttempt;
use crate::world::entity::{AttributeId, AttributeValue, Counts, Entities, EntityId, MAX_COUNT, SpeciesId};
use crate::world::terrain::WorldId;
use crate::world::{World, lifetime, motion, state};

/// In blocks a second.
const THROW_SPEED: f64 = 12.0;
const MAX_KINDS_HELD: usize = 1024;

fn inventory(entities: &Entities, id: EntityId) -> Arc<Counts> {
    match entities.value(id, AttributeId::INVENTORY) {
        AttributeValue::Counts(counts) => counts.clone(),
        _ => Arc::default(),
    }
}

fn count_held(entities: &Entities, id: EntityId, item: &str) -> u32 {
    inventory(entities, id).get(item).copied().unwrap_or(0)
}

/// What it holds in its hand, if its inventory has none of that.
fn missing_held_item(entities: &Entities, id: EntityId) -> Option<&str> {
    entities.value(id, AttributeId::HOLDING).text().filter(|item| count_held(entities, id, item) == 0)
}

/// Adds items, or takes them if `count` is negative.
pub(crate) fn give(world: &mut World, id: EntityId, item: &str, count: i64) -> Result<()> {
    change_count_held(world, id, &name::check_and_fold("item's name", item)?, count)
}

fn change_count_held(world: &mut World, id: EntityId, item: &str, count: i64) -> Result<()> {
    let who = world.entities.label(id).clone();
    let mut inventory = Counts::clone(&inventory(&world.entities, id));
    let held = inventory.remove(item).unwrap_or(0);
    match u32::try_from(i64::from(held) + count) {
        Ok(0) => {}
        Ok(total) if total <= MAX_COUNT && (count < 0 || inventory.len() < MAX_KINDS_HELD) => {
            inventory.insert(item.into(), total);
        }
        Err(_) if count < 0 => bail!(Conflict, "`{who}` has {held} of `{item}`, not {}", -count),
        _ => bail!(Limit, "the inventory of `{who}` is full"),
    }
    world.emit(HostEvent::Item { who, item: item.into(), count });
    state::set_attribute(world, id, AttributeId::INVENTORY, AttributeValue::Counts(inventory.into()));
    Ok(())
}

/// Takes up to `count` of an item, for uses that go ahead whether or not it is there.
pub(super) fn use_up(world: &mut World, id: EntityId, item: &str, count: u32) {
    let taken = count_held(&world.entities, id, item).min(count);
    if taken > 0 {
        change_count_held(world, id, item, -i64::from(taken)).expect("it holds that many");
    }
}

/// Puts one of what it holds in its hand into its inventory, if none is there.
pub(crate) fn supply_held_item(world: &mut World, id: EntityId) {
    if let Some(item) = missing_held_item(&world.entities, id) {
        let mut inventory = Counts::clone(&inventory(&world.entities, id));
        inventory.insert(item.into(), 1);
        state::set_attribute(world, id, AttributeId::INVENTORY, AttributeValue::Counts(inventory.into()));
    }
}

pub(crate) fn empty_hand_if_spent(world: &mut World, id: EntityId) {
    if missing_held_item(&world.entities, id).is_some() {
        state::set_attribute(world, id, AttributeId::HOLDING, AttributeValue::None);
    }
}

pub(super) fn lay_item(world: &mut World, world_id: WorldId, at: DVec3, item: &str, count: u32) -> Option<EntityId> {
    // An inventory or a habit may name what no item could be called.
    name::check_and_fold("item's name", item).ok()?;
    let attributes = vec![(AttributeId::ITEM, item.into()), (AttributeId::COUNT, f64::from(count).into())];
    lifetime::spawn_unnamed(world, SpeciesId::ITEM, world_id, at, attributes)
}

/// A guest could fill a mob's inventory and then have it die, by its own hand or not, to spawn items without `spawn`.
pub(crate) fn note_new_inventory(world: &mut World, id: EntityId, new: &AttributeValue) {
    let counts = match new {
        AttributeValue::Counts(counts) if !counts.is_empty() => counts,
        _ => return world.entities.set_drops_nothing(id, false),
    };
    let lacks_spawn = world.journal.running_guest().is_some_and(|guest| !world.declarations.powers_of(guest).spawn);
    if lacks_spawn && !world.entities[id].is_player() {
        let old = inventory(&world.entities, id);
        if counts.iter().any(|(item, count)| old.get(item).is_none_or(|held| count > held)) {
            world.entities.set_drops_nothing(id, true);
        }
    }
}

pub(crate) fn drop_everything(world: &mut World, id: EntityId) {
    if world.entities[id].drops_nothing {
        let label = world.entities.label(id);
        let text = format!("`{label}` drops nothing, since a guest without the grant `spawn` gave it items");
        world.log(world.journal.running_guest(), LogLevel::Warn, &text);
        return;
    }
    for (item, &count) in inventory(&world.entities, id).iter() {
        attempt(world, ResolvedAttempt::by(&world.entities[id], Deed::DropItem).item(item).amount(count.into()));
    }
}

pub(super) fn throw(world: &mut World, who: EntityId, to: DVec3) -> Result<()> {
    let Some(item) = world.entities.value(who, AttributeId::HOLDING).text().map(String::from) else {
        bail!(Conflict, "`{}` holds nothing to throw", world.entities.label(who));
    };
    let world_id = world.entities[who].world;
    let from = world.entities[who].eyes();
    let is_loaded = world.worlds.terrain(world_id).is_loaded(from);
    let thrown = if is_loaded { lay_item(world, world_id, from, &item, 1) } else { None };
    let Some(thrown) = thrown else {
        bail!(Conflict, "no item can be here: the chunk is unloaded, or the world is full");
    };
    use_up(world, who, &item, 1);
    state::set_attribute(world, thrown, AttributeId::OWNER, world.entities.link_to(who));
    let apex = from.midpoint(to) + DVec3::Y * (from.distance(to) / 6.0).min(8.0);
    motion::send_flying(world, thrown, &[apex, to], THROW_SPEED, None);
    Ok(())
}

/// Moves a pile of items into an inventory, if there is room: all of it, or no more than `limit`.
pub(super) fn pick_up(world: &mut World, who: EntityId, pile: EntityId, limit: Option<u32>) {
    // Anything can be given an `item`, and that mustn't make it one.
    if world.entities.species_of(pile).mob {
        return;
    }
    let Some(item) = world.entities.value(pile, AttributeId::ITEM).text().map(String::from) else { return };
    let in_pile = world.entities.value(pile, AttributeId::COUNT).number().unwrap_or(1.0);
    if let Some(limit) = limit
        && in_pile - f64::from(limit) >= 1.0
    {
        if give(world, who, &item, limit.into()).is_ok() {
            state::set_attribute(world, pile, AttributeId::COUNT, in_pile - f64::from(limit));
        }
    } else if give(world, who, &item, in_pile as i64).is_ok() {
        lifetime::remove(world, pile, "picked-up");
    }
}
