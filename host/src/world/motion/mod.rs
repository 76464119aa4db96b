//! How entities move: journeys, falls, teleports, riding and leads, and where they look.

mod coasting;
mod gaze;
mod gravity;
mod intents;
mod journey;
mod links;
mod placement;
mod routes;
mod safety;
mod searches;
mod shares;
mod state;
mod travel;

pub(crate) use self::coasting::move_entities;
pub(crate) use self::gaze::{Gaze, gaze_point, in_line_of_sight, look};
pub(crate) use self::gravity::Fall;
pub(crate) use self::intents::{cancel_intent, end_intent};
pub(crate) use self::journey::{fly, go, halt, leap, send_flying, walk};
pub(crate) use self::links::{bring_riders_along, hold_links};
pub(crate) use self::placement::{put, take_reported_move, teleport};
pub(crate) use self::safety::{hazard, nearest_safe};
pub(crate) use self::searches::{leave_search_queue, nearest_outdoors, nearest_reachable, run_searches};
pub(crate) use self::state::Motions;
use crate::model::species::Movement;
use crate::world::World;
use crate::world::entity::EntityId;
use crate::world::nav::Footing;

/// The terrain as this entity meets it.
pub(crate) fn footing(world: &World, id: EntityId) -> Footing<'_> {
    let body = &world.entities[id];
    let species = world.entities.species_of(id);
    let is_airborne = species.movement != Movement::Walks;
    let footing = Footing::new(world.worlds.terrain(body.world), body.size, is_airborne);
    if body.is_player() { footing.beyond_loaded_chunks() } else { footing.needing_air(species.drowns) }
}

/// Whether it goes straight to its goal, through anything.
fn moves_directly(world: &World, id: EntityId) -> bool {
    world.entities.species_of(id).movement == Movement::Direct || footing(world, id).is_giant()
}

/// The revision of the terrain that it is in.
fn terrain_revision(world: &World, id: EntityId) -> u64 {
    world.worlds[world.entities[id].world].map.revision()
}
