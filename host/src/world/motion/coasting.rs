//! The pass that moves every entity. Most do on this tick just what they did on the last: stand, or take an equal stride.

use glam::DVec3;

use super::gaze::{Gaze, turn_to_gaze};
use super::gravity::apply_gravity;
use super::placement::relocate;
use super::state::Motion;
use super::terrain_revision;
use super::travel::travel;
use crate::world::World;
use crate::world::entity::{AttributeId, Body, Entities, EntityId};

/// What an entity is sure to do next, unless its motion or the terrain is changed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) enum Coast {
    #[default]
    Unsure,
    Still,
    /// The game moves it, and it has no journey, gaze or fall for a move to end.
    Carried,
    Striding {
        stride: DVec3,
        ticks: u32,
    },
}

pub(crate) fn move_entities(world: &mut World) {
    let revision = world.worlds.total_revision();
    if world.motions.revision_coasted_over != revision {
        world.motions.revision_coasted_over = revision;
        world.motions.by_slot.reset_notes();
    }
    for ticks in &mut world.motions.moving_for {
        *ticks = ticks.saturating_sub(1);
    }
    for slot in 0..world.entities.slot_count() {
        match world.motions.by_slot.note_mut(slot) {
            Coast::Still | Coast::Carried => {}
            Coast::Striding { stride, ticks } if *ticks > 0 => {
                *ticks -= 1;
                let stride = *stride;
                if let Some(id) = world.entities.in_slot(slot) {
                    let Body { world: world_id, at, .. } = world.entities[id];
                    relocate(world, id, world_id, at + stride);
                }
            }
            _ => {
                let coast = match world.entities.in_slot(slot) {
                    Some(id) => move_with_care(world, id),
                    None => Coast::Still,
                };
                *world.motions.by_slot.note_mut(slot) = coast;
            }
        }
    }
}

fn move_with_care(world: &mut World, id: EntityId) -> Coast {
    if world.duties.leaves_to_game(&world.entities[id])
        && matches!(world.motions[id], Motion { journey: None, gaze: None, fall: None, .. })
    {
        return Coast::Carried;
    }
    let is_on_a_route = world.motions[id].journey.as_ref().is_some_and(|journey| !journey.route.is_empty());
    let is_falling = !is_on_a_route && !is_settled(world, id) && apply_gravity(world, id);
    if is_falling || !world.entities.is_here(id) {
        return Coast::Unsure;
    }
    let stride = travel(world, id);
    turn_to_gaze(world, id);

    let motion = &world.motions[id];
    if !world.entities.is_here(id) {
        return Coast::Unsure;
    }
    match (&motion.journey, stride) {
        (None, _) if is_settled(world, id) && !matches!(motion.gaze, Some(Gaze::Entity(_))) => Coast::Still,
        (Some(journey), Some(stride)) if !journey.is_outdated && !is_attached(&world.entities, id) => {
            let at = world.entities[id].at;
            let to_turn = journey.route.last().map_or(0.0, |next| at.distance(*next));
            let clear_run = to_turn.min(at.distance(journey.goal) - journey.within);
            // The last stride is left to be taken with care, so that rounding can't carry it past.
            Coast::Striding { stride, ticks: (clear_run / journey.pace - 0.01) as u32 }
        }
        _ => Coast::Unsure,
    }
}

fn is_settled(world: &World, id: EntityId) -> bool {
    world.motions[id].settled_at == Some(terrain_revision(world, id))
}

fn is_attached(entities: &Entities, id: EntityId) -> bool {
    [AttributeId::RIDING, AttributeId::LEASH, AttributeId::TIED_TO].iter().any(|&link| entities.has_stored(id, link))
}
