//! An entity's state: which attributes it shows, and what follows when one is set.

use super::entity::{AttributeId, AttributeValue, Body, EntityId, Scope};
use super::{SubscriptionEvent, SubscriptionKind, World, death, motion, sim};
use crate::json::{self, Object};
use crate::model::event::EntitySummary;

/// Writes a value that the attribute has admitted, and if that is a change, lets the rest of the world act on it.
pub(crate) fn set_attribute(world: &mut World, id: EntityId, attribute: AttributeId, value: impl Into<AttributeValue>) {
    let value = value.into();
    let new_value = if value == AttributeValue::None { &world.entities.attributes[attribute].default } else { &value };
    let is_change = new_value != world.entities.value(id, attribute);
    if attribute == AttributeId::INVENTORY {
        sim::note_new_inventory(world, id, &value);
    }
    world.entities.write(id, attribute, value, world.journal.running_guest());
    if attribute == AttributeId::HOLDING {
        sim::supply_held_item(world, id);
    }
    world.journal.changes.note_write(id, attribute, is_change);
    if is_change {
        world.journal.publish(SubscriptionEvent::about(id, SubscriptionKind::Changed(attribute)));
        world.claims.note_change(id, attribute);
        apply_consequences(world, id, attribute);
    }
}

/// What a change to one of the host's own attributes leads to.
fn apply_consequences(world: &mut World, id: EntityId, attribute: AttributeId) {
    match attribute {
        AttributeId::SCALE | AttributeId::BABY => resize(world, id),
        AttributeId::INVENTORY => sim::empty_hand_if_spent(world, id),
        AttributeId::BURNING => world.sim.cancel_burn_timer(id),
        AttributeId::HEALTH if world.entities.health(id) <= 0.0 => death::die(world, id),
        AttributeId::MAX_HEALTH if world.entities.health(id) > world.entities.max_health(id) => {
            set_attribute(world, id, AttributeId::HEALTH, world.entities.max_health(id));
        }
        AttributeId::HEALTH | AttributeId::LEASH | AttributeId::TIED_TO => world.motions.unsettle(id),
        AttributeId::ONLINE | AttributeId::MODE => motion::halt(world, id),
        AttributeId::RIDING => {
            motion::halt(world, id);
            world.motions.note_new_mount(id);
        }
        _ => {}
    }
}

pub(super) fn resize(world: &mut World, id: EntityId) {
    world.entities.update_hit_box(id);
    world.motions.note_resize(id);
}

/// The value, if the attribute applies to this entity.
pub(super) fn shown_value<'w>(world: &'w World, body: &Body, attribute: AttributeId) -> Option<&'w AttributeValue> {
    let is_written = || world.entities.has_stored(body.id, attribute);
    let applies = match &world.entities.attributes[attribute].scope {
        Scope::Everything => true,
        Scope::Players => body.is_player(),
        Scope::WhereSet => is_written(),
        Scope::Matching(patterns) => {
            !patterns.is_empty() && (is_written() || patterns.iter().any(|pattern| pattern.matches(world, body)))
        }
    };
    applies.then(|| world.entities.value(body.id, attribute))
}

pub(super) fn summary(world: &World, id: EntityId) -> EntitySummary {
    let body = &world.entities[id];
    EntitySummary {
        id: world.entities.label(id).clone(),
        kind: world.entities.species_of(id).id.clone(),
        world: world.worlds[body.world].name.clone(),
        at: body.at,
    }
}

/// The fields of a `state` line.
pub(crate) fn describe(world: &World, id: EntityId) -> Object {
    let body = &world.entities[id];
    let mut state = summary(world, id).to_object();
    state.insert("yaw".into(), json::rounded(body.yaw));
    for (attribute, declared) in world.entities.attributes.iter() {
        if let Some(value) = shown_value(world, body, attribute) {
            state.insert(declared.name.clone(), value.to_json());
        }
    }
    state
}

/// All that a pattern can ask about an entity: its state, and what follows from its species and its claims.
pub(crate) fn describe_for_patterns(world: &World, id: EntityId) -> Object {
    let body = &world.entities[id];
    let species = world.entities.species_of(id);
    let mut keys = describe(world, id);
    keys.insert("driver".into(), body.driver.map(|guest| &**world.guest_name(guest)).into());
    keys.insert("claimant".into(), body.claimant.map(|guest| &**world.guest_name(guest)).into());
    keys.insert("animal".into(), species.animal.into());
    keys.insert("hostile".into(), species.hostile.into());
    keys.insert("mob".into(), species.mob.into());
    keys
}
