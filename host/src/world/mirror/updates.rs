//! The `update` events that end a mirror's tick.

use super::knowledge::{GameKnowledge, KnownEntity, Outline};
use crate::json::{Json, Object};
use crate::model::action::Deed;
use crate::model::event::{EntityChanges, GuardedAttempts, HostEvent, Nullable, Rounded};
use crate::world::change_log::ChangeLog;
use crate::world::control::{Guards, Role};
use crate::world::entity::{AttributeId, AttributeValue, Body};
use crate::world::{World, state};

pub(in crate::world) fn send_updates(world: &mut World, game: &mut GameKnowledge) {
    let log = world.journal.changes.take();
    for id in world.entities.ids() {
        let body = &world.entities[id];
        let outline = outline_of(world, body);
        let known = game.take(id, &log);
        let old_outline = known.as_ref().map(|known| &known.outline);
        let mut changes = changes_in_outline(world, old_outline, &outline);

        let has_same_attributes = old_outline.is_some_and(|old| shows_same_attributes(old, &outline));
        let mut attributes = known.map(|known| known.attributes).unwrap_or_default();
        if !has_same_attributes || log.may_have_news_of(id) {
            changes.attributes = changes_in_attributes(world, body, &mut attributes, &log);
        }
        game.remember(id, KnownEntity { outline, attributes });
        if !is_empty(&changes) {
            world.emit(HostEvent::Update { id: world.entities.label(id).clone(), changes: Box::new(changes) });
        }
    }
}

fn outline_of(world: &World, body: &Body) -> Outline {
    let mut outline = Outline {
        species: body.species,
        world: body.world,
        at: body.at,
        yaw: body.yaw,
        size: body.size,
        driver: body.driver,
        claimant: body.claimant,
        guarded_as_actor: 0,
        guarded_as_target: 0,
        keep: !body.is_player() && world.entities.is_worth_saving(body),
    };
    for (_, guard) in world.guards.iter().filter(|(owner, guard)| guard.covers(world, *owner, body)) {
        for &kind in &guard.kinds {
            match guard.role {
                Role::Actor => outline.guarded_as_actor |= bit_of(kind),
                Role::Target => outline.guarded_as_target |= bit_of(kind),
            }
        }
    }
    outline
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
    let has_new_guards = old.is_none_or(|old| {
        old.guarded_as_actor != new.guarded_as_actor || old.guarded_as_target != new.guarded_as_target
    });
    let driver = || Nullable(new.driver.map(|guest| world.guest_name(guest).clone()));
    EntityChanges {
        kind: old.is_none_or(|old| old.species != new.species).then(|| world.entities.species[new.species].id.clone()),
        world: old.is_none_or(|old| old.world != new.world).then(|| world.worlds[new.world].name.clone()),
        at: old.is_none_or(|old| old.at != new.at).then_some(new.at),
        yaw: old.is_none_or(|old| old.yaw != new.yaw).then_some(Rounded(new.yaw)),
        size: old.is_none_or(|old| old.size != new.size).then_some(new.size),
        driver: old.is_none_or(|old| old.driver != new.driver).then(driver),
        guarded: has_new_guards.then(|| GuardedAttempts {
            actor: kinds_in(&world.guards, new.guarded_as_actor),
            target: kinds_in(&world.guards, new.guarded_as_target),
        }),
        keep: old.is_none_or(|old| old.keep != new.keep).then_some(new.keep),
        attributes: None,
    }
}

/// The attributes that are news, have come to apply, or no longer do. It brings `known` up to date.
fn changes_in_attributes(world: &World, body: &Body, known: &mut Vec<AttributeId>, log: &ChangeLog) -> Option<Object> {
    let mut applied_before = std::mem::take(known).into_iter().peekable();
    let mut changes = Object::new();
    for (attribute, declared) in world.entities.attributes.iter() {
        let value = state::shown_value(world, body, attribute);
        let did_apply = applied_before.next_if_eq(&attribute).is_some();
        if value.is_some() {
            known.push(attribute);
        }
        if value.is_some() != did_apply || (did_apply && log.is_news(body.id, attribute)) {
            changes.insert(declared.name.clone(), value.map_or(Json::Null, AttributeValue::to_json));
        }
    }
    (!changes.is_empty()).then_some(changes)
}

fn is_empty(changes: &EntityChanges) -> bool {
    let EntityChanges { kind, world, at, yaw, size, driver, guarded, keep, attributes } = changes;
    kind.is_none()
        && world.is_none()
        && at.is_none()
        && yaw.is_none()
        && size.is_none()
        && driver.is_none()
        && guarded.is_none()
        && keep.is_none()
        && attributes.is_none()
}
