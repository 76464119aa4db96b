//! Journeys that a game makes for the host. Each is told to it as an `intent` event with a number.

use std::num::NonZeroU64;

use super::journey::{JourneyEnd, end_journey};
use crate::model::event::{HostEvent, Nullable, Rounded};
use crate::model::time::TICKS_PER_SECOND;
use crate::world::World;
use crate::world::entity::EntityId;

/// Hands the journey that has just been set to the game.
pub(super) fn send_intent(world: &mut World, id: EntityId) {
    let intent = world.motions.last_intent + 1;
    let Some(journey) = &mut world.motions[id].journey else { return };
    journey.intent = NonZeroU64::new(intent);
    let event = HostEvent::Intent {
        id: world.entities.label(id).clone(),
        intent,
        to: Nullable(Some(journey.goal)),
        speed: Some(Rounded(journey.pace * TICKS_PER_SECOND as f64)),
        within: Some(Rounded(journey.within)),
    };
    world.motions.last_intent = intent;
    world.emit(event);
}

/// Tells the game to stop, if it is walking this entity.
pub(crate) fn cancel_intent(world: &mut World, id: EntityId) {
    if current_intent(world, id).is_none() {
        return;
    }
    world.motions[id].journey = None;
    world.motions.last_intent += 1;
    world.emit(HostEvent::Intent {
        id: world.entities.label(id).clone(),
        intent: world.motions.last_intent,
        to: Nullable(None),
        speed: None,
        within: None,
    });
}

/// Ends the intent with this number, or with none, the latest. One that has been replaced is left alone.
pub(crate) fn end_intent(world: &mut World, id: EntityId, intent: Option<u64>, is_blocked: bool) {
    let Some(current) = current_intent(world, id) else { return };
    if intent.is_none_or(|intent| intent == current) {
        world.motions.moving_for[id.slot()] = 0;
        end_journey(world, id, if is_blocked { JourneyEnd::Blocked } else { JourneyEnd::Arrived });
    }
}

fn current_intent(world: &World, id: EntityId) -> Option<u64> {
    world.motions[id].journey.as_ref()?.intent.map(NonZeroU64::get)
}
