//! How entities come and go: spawning, removal, chunks, restarts and resets.

use glam::DVec3;

use super::death::Blows;
use super::entity::{AttributeChanges, AttributeId, AttributeValue, Body, EntityId, NewBody, SpeciesId};
use super::terrain::WorldId;
use super::{Details, GuestId, SubscriptionEvent, SubscriptionKind, World, control, death, motion, sim, state};
use crate::error::{Result, bail};
use crate::model::event::HostEvent;
use crate::model::name;
use crate::model::space::{cell_of, chunk_of};
use crate::model::time::LATEST_CLOCK;

/// All that a new entity starts with.
pub(crate) struct SpawnSpec {
    pub(crate) body: NewBody,
    pub(crate) attributes: AttributeChanges,
}

/// The entity may be gone again on return, if it was born dead or into an unloaded chunk.
pub(crate) fn spawn(world: &mut World, spec: SpawnSpec) -> Result<EntityId> {
    if world.entities.labels.bearer(name::check("id", &spec.body.label)?).is_some() {
        bail!(Conflict, "there is already an entity `{}`", spec.body.label);
    }
    let id = world.entities.insert(spec.body)?;
    reset_slot(world, id.slot());
    write_first_attributes(world, id, spec.attributes);
    if let Some(guest) = world.journal.running_guest() {
        world.entities.set_spawner(id, guest);
    }
    sim::supply_held_item(world, id);
    state::resize(world, id);
    sim::learn_habits(world, id);
    appear(world, id, false);
    if world.entities.health(id) <= 0.0 {
        death::die(world, id);
    }
    unload_if_stranded(world, id);
    Ok(id)
}

/// Readies a slot in each part that has a column of its own.
pub(super) fn reset_slot(world: &mut World, slot: usize) {
    world.motions.reset_slot(slot);
    world.sim.reset_slot(slot);
}

fn write_first_attributes(world: &mut World, id: EntityId, given: AttributeChanges) {
    let writer = world.journal.running_guest();
    let is_health_given = given.iter().any(|(attribute, _)| *attribute == AttributeId::HEALTH);
    let entities = &mut world.entities;
    if entities.species_of(id).boss {
        entities.store(id, AttributeId::BOSS_BAR, true.into());
    }
    if entities[id].is_player() {
        entities.store(id, AttributeId::TEMPERATURE, world.worlds[entities[id].world].weather.temperature.into());
    }
    for (attribute, value) in given {
        entities.write(id, attribute, value, writer);
    }
    if !is_health_given {
        entities.write(id, AttributeId::HEALTH, entities.max_health(id).into(), writer);
    }
}

/// Spawns something of the world's own, such as an item, unless the world is full.
pub(super) fn spawn_unnamed(
    world: &mut World,
    species: SpeciesId,
    world_id: WorldId,
    at: DVec3,
    attributes: AttributeChanges,
) -> Option<EntityId> {
    let label = world.entities.labels.fresh(&world.entities.species[species].id);
    let body = NewBody { label, species, world: world_id, at, ..NewBody::default() };
    let id = spawn(world, SpawnSpec { body, attributes }).ok()?;
    world.entities.is_here(id).then_some(id)
}

pub(super) fn appear(world: &mut World, id: EntityId, with_chunk: bool) {
    world.emit(HostEvent::Spawn { entity: state::summary(world, id) });
    world.journal.changes.note_appearance(id);
    let details = Details::Appeared { with_chunk };
    world.journal.publish(SubscriptionEvent::about(id, SubscriptionKind::Appeared).with(details));
    control::choose_driver(world, id);
}

fn disappear(world: &mut World, id: EntityId, reason: &str) {
    motion::cancel_intent(world, id);
    world.emit(HostEvent::Remove { entity: state::summary(world, id), reason: reason.into() });
    let details = Details::Removed { id: world.entities.label(id).clone(), reason: reason.into() };
    world.journal.publish(SubscriptionEvent::about(id, SubscriptionKind::Removed).with(details));
    world.claims.forget(id);
    control::hand_over(world, id, None);
}

pub(crate) fn remove(world: &mut World, id: EntityId, reason: &str) {
    if world.entities.is_here(id) {
        disappear(world, id, reason);
        world.entities.free(id);
    }
}

pub(crate) fn remove_bound_to(world: &mut World, guest: GuestId) {
    for id in world.entities.ids_where(|body| body.bound_to == Some(guest)) {
        remove(world, id, "unbound");
    }
}

pub(super) fn transform(world: &mut World, id: EntityId, into: SpeciesId) {
    world.emit(HostEvent::Remove { entity: state::summary(world, id), reason: "transformed".into() });
    world.entities.set_species(id, into);
    world.emit(HostEvent::Spawn { entity: state::summary(world, id) });
    world.journal.changes.note_appearance(id);
    state::resize(world, id);
    sim::learn_habits(world, id);
    world.journal.publish(SubscriptionEvent::about(id, SubscriptionKind::Transformed));
    control::choose_driver(world, id);
}

pub(super) fn set_chunk_loaded(world: &mut World, world_id: WorldId, at: DVec3, is_loaded: bool) {
    if !is_loaded {
        motion::bring_riders_along(world);
    }
    let chunk = chunk_of(cell_of(at));
    if !world.worlds.set_chunk_loaded(world_id, chunk, is_loaded) {
        return;
    }
    let mut residents = world.entities.in_chunk(world_id, chunk).to_vec();
    residents.sort_by_key(|id| id.slot());
    for id in residents {
        if is_loaded {
            wake(world, id);
        } else {
            unload_if_stranded(world, id);
        }
    }
}

/// Puts an entity away with its chunk, if that is unloaded. Players belong to no chunk.
pub(super) fn unload_if_stranded(world: &mut World, id: EntityId) {
    let body = &world.entities[id];
    if !world.entities.is_here(id) || body.is_player() || world.worlds.terrain(body.world).is_loaded(body.at) {
        return;
    }
    if world.entities.is(id, AttributeId::PERSISTENT) {
        world.motions[id].was_driven = world.entities[id].driver.is_some();
        disappear(world, id, "unloaded");
        world.entities.set_dormant(id, true);
    } else {
        remove(world, id, "unloaded");
    }
}

fn wake(world: &mut World, id: EntityId) {
    let body = &world.entities[id];
    if !body.is_dormant() {
        return;
    }
    if body.bound_to.is_some_and(|guest| !world.declarations.has_guest(guest)) {
        world.entities.free(id);
    } else {
        world.entities.set_dormant(id, false);
        world.motions.unsettle(id);
        appear(world, id, true);
        // A guest that was unloaded meanwhile had no chance to stand it up.
        if world.motions[id].was_driven && world.entities[id].driver.is_none() {
            state::set_attribute(world, id, AttributeId::POSE, AttributeValue::None);
        }
    }
}

/// Leaves what a restart leaves. A crash has no chance to drop what isn't persistent.
pub(crate) fn restart(world: &mut World, is_crash: bool) {
    for id in world.entities.ids() {
        motion::halt(world, id);
        if world.entities[id].is_player() {
            state::set_attribute(world, id, AttributeId::ONLINE, false);
        } else if !world.entities.is(id, AttributeId::PERSISTENT) {
            world.entities.clear_fixed_claimant(id);
            if is_crash {
                control::choose_driver(world, id);
            } else {
                remove(world, id, "restart");
            }
        }
    }
    if !is_crash {
        let is_lost = |body: &Body| body.is_dormant() && !world.entities.is_worth_saving(body);
        for id in world.entities.ids_with_dormant_where(is_lost) {
            world.entities.free(id);
        }
    }

    // Each part forgets what no snapshot holds, so that the world goes on just as a restored one would.
    world.motions.restart(world.entities.slot_count());
    world.sim.restart(world.entities.slot_count());
    world.entities.reuse_slots_in_order();
    world.claims.restart();
    world.blows = Blows::default();
    control::settle_claims(world);
    world.journal.withdraw_all();
}

/// Forgets every entity, and all terrain and weather. The clock moves on to `clock` if it is behind.
pub(crate) fn reset(world: &mut World, clock: u64) {
    for id in world.entities.ids_with_dormant_where(|_| true) {
        if world.entities[id].is_dormant() {
            world.entities.free(id);
        } else {
            remove(world, id, "reset");
        }
    }
    world.worlds.clear();
    world.sim.replace_fires(Vec::new());
    world.journal.withdraw_all();
    world.clock = world.clock.max(clock.min(LATEST_CLOCK));
}
