//! What a game doesn't know yet about one entity, apart from where it is.

use super::knowledge::{Guarded, KnownDetails, Outline};
use crate::json::{Json, Object};
use crate::model::action::Deed;
use crate::model::event::{EntityChanges, GuardedAttempts, Nullable};
use crate::world::control::{Guards, Role};
use crate::world::entity::{AttributeId, AttributeValue, Body, EntityId, Touch};
use crate::world::{World, state};

/// Brings `known` up to date, and returns what that changed.
pub(super) fn catch_up(
    world: &mut World,
    known: &mut Option<KnownDetails>,
    id: EntityId,
    touch: Touch,
) -> Option<Box<EntityChanges>> {
    let guarded = test_guards(world, id);
    let body = &world.entities[id];
    let outline = Outline {
        species: body.species,
        world: body.world,
        size: body.size,
        driver: body.driver,
        claimant: body.claimant,
        guarded,
        keep: !body.is_player() && world.entities.is_worth_saving(body),
    };
    let old_outline = known.as_ref().map(|known| &known.outline);
    let mut changes = changes_in_outline(world, old_outline, &outline);
    let has_same_attributes = old_outline.is_some_and(|old| shows_same_attributes(old, &outline));
    let mut attributes = known.take().map(|known| known.attributes).unwrap_or_default();
    if !has_same_attributes || touch == Touch::Attributes {
        changes.attributes = changes_in_attributes(world, body, &mut attributes);
    }
    *known = Some(KnownDetails { outline, attributes });
    (!is_empty(&changes)).then(|| Box::new(changes))
}

/// A guard whose owner can't pay for the test is left out, and tested again on the next tick.
fn test_guards(world: &mut World, id: EntityId) -> Guarded {
    let mut guarded = Guarded::default();
    let mut is_undecided = false;
    for (owner, guard) in world.guards.iter() {
        let bits = match guard.role {
            Role::Actor => &mut guarded.as_actor,
            Role::Target => &mut guarded.as_target,
        };
        match guard.test(world, owner, &world.entities[id]) {
            Some(true) => *bits = guard.kinds.iter().fold(*bits, |bits, &kind| bits | bit_of(kind)),
            Some(false) => {}
            None => is_undecided = true,
        }
    }
    if is_undecided {
        world.entities.touch(id, Touch::Body);
    }
    guarded
}

fn bit_of(kind: Deed) -> u64 {
    1 << kind as u32
}

fn kinds_in(guards: &Guards, bits: u64) -> Vec<Deed> {
    let guarded = guards.iter().flat_map(|(_, guard)| &guard.kinds).copied();
    let mut kinds: Vec<Deed> = guarded.filter(|&kind| bits & bit_of(kind) != 0).collect();
    kinds.sort_by_key(|&kind| bit_of(kind));
    kinds.dedup();
    kinds
}

fn shows_same_attributes(old: &Outline, new: &Outline) -> bool {
    old.species == new.species && old.world == new.world && old.driver == new.driver && old.claimant == new.claimant
}

/// With no old outline, everything is a change.
fn changes_in_outline(world: &World, old: Option<&Outline>, new: &Outline) -> EntityChanges {
    let driver = || Nullable(new.driver.map(|guest| world.guest_name(guest).clone()));
    EntityChanges {
        kind: old.is_none_or(|old| old.species != new.species).then(|| world.entities.species[new.species].id.clone()),
        world: None,
        size: old.is_none_or(|old| old.size != new.size).then_some(new.size),
        driver: old.is_none_or(|old| old.driver != new.driver).then(driver),
        guarded: old.is_none_or(|old| old.guarded != new.guarded).then(|| GuardedAttempts {
            actor: kinds_in(&world.guards, new.guarded.as_actor),
            target: kinds_in(&world.guards, new.guarded.as_target),
        }),
        keep: old.is_none_or(|old| old.keep != new.keep).then_some(new.keep),
        attributes: None,
    }
}

/// The attributes that are news, have come to apply, or no longer do. It brings `known` up to date.
fn changes_in_attributes(world: &World, body: &Body, known: &mut Vec<AttributeId>) -> Option<Object> {
    let mut applied_before = std::mem::replace(known, Vec::with_capacity(known.len())).into_iter().peekable();
    let mut changes = Object::new();
    for (attribute, declared) in world.entities.attributes.iter() {
        let value = state::shown_value(world, body, attribute);
        let did_apply = applied_before.next_if_eq(&attribute).is_some();
        if value.is_some() {
            known.push(attribute);
        }
        if value.is_some() != did_apply || (did_apply && world.journal.changes.is_news(body.id, attribute)) {
            changes.insert(declared.name.clone(), value.map_or(Json::Null, AttributeValue::to_json));
        }
    }
    (!changes.is_empty()).then_some(changes)
}

fn is_empty(changes: &EntityChanges) -> bool {
    matches!(
        changes,
        EntityChanges {
            kind: None,
            world: None,
            size: None,
            driver: None,
            guarded: None,
            keep: None,
            attributes: None
        }
    )
}
