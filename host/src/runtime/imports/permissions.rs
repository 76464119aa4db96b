//! Which grants a guest needs for what it is about to do.

use super::ImportResult;
use crate::Grant;
use crate::model::action::Deed;
use crate::runtime::guests::Context;
use crate::world::control::ResolvedAttempt;
use crate::world::entity::{AttributeId, AttributeValue, EntityId};
use crate::world::{GuestId, World};

/// For an attribute that the guest declares, or one of the host's.
pub(super) fn check_write(
    context: &mut Context,
    id: EntityId,
    attribute: AttributeId,
    value: &AttributeValue,
) -> ImportResult<()> {
    let world = &context.runtime.world;
    if world.entities.attributes[attribute].is_from_guest() {
        if context.guest.is_some_and(|guest| may_write_ungranted(world, guest, id, attribute)) {
            return Ok(());
        }
        return context.require(Grant::Entities);
    }
    let makes_items = adds_to_pile(world, id, attribute, value);
    context.require_hold_on(id)?;
    if makes_items {
        context.require(Grant::Spawn)?;
    }
    Ok(())
}

/// Declaring an attribute as another guest does mustn't reach that guest's entities.
fn may_write_ungranted(world: &World, guest: GuestId, id: EntityId, attribute: AttributeId) -> bool {
    let body = &world.entities[id];
    body.driver == Some(guest) || body.claimant == Some(guest) || world.declarations.is_own_attribute(guest, attribute)
}

/// Whether the write would leave other items, or more of them, to be picked up.
fn adds_to_pile(world: &World, id: EntityId, attribute: AttributeId, value: &AttributeValue) -> bool {
    let entities = &world.entities;
    let is_more = match attribute {
        AttributeId::ITEM => value.text().is_some() && value != entities.value(id, attribute),
        AttributeId::COUNT => value.number() > entities.value(id, attribute).number(),
        _ => false,
    };
    is_more && !entities.species_of(id).mob && !entities[id].is_player()
}

/// A dormant entity gives its id up to a new one, which changes it and all that links to it.
pub(super) fn may_take_id(context: &Context, label: &str) -> bool {
    let entities = &context.runtime.world.entities;
    entities.labels.bearer(label).is_none_or(|id| entities[id].spawner == context.guest) || context.has(Grant::Entities)
}

/// An attempt needs whatever it would take to do the same thing directly.
pub(super) fn check_attempt(context: &mut Context, attempt: &ResolvedAttempt) -> ImportResult<()> {
    for id in [attempt.who, attempt.target].into_iter().flatten() {
        context.require_hold_on(id)?;
    }
    match attempt.what {
        Deed::Fuse | Deed::Explode => {
            context.make_room_to_build()?;
            context.require(Grant::Entities)
        }
        Deed::BreakBlock | Deed::PlaceBlock => context.make_room_to_build(),
        Deed::Ignite if attempt.target.is_none() => context.make_room_to_build(),
        Deed::DropItem | Deed::Launch | Deed::Shear => context.make_room_to_spawn(),
        // It brings in a mob of any species, with its habits, but there are no more entities than before.
        Deed::Transform => context.require(Grant::Spawn),
        Deed::Target
        | Deed::Damage
        | Deed::Ignite
        | Deed::Push
        | Deed::PickUp
        | Deed::Teleport
        | Deed::Despawn
        | Deed::Sound
        | Deed::Ride
        | Deed::Leash
        | Deed::Trade
        | Deed::Bucket
        | Deed::Dye
        | Deed::Feed
        | Deed::Haunt => Ok(()),
    }
}
