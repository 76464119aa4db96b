//! Falling, and landing.

use glam::DVec3;

use super::placement::relocate;
use super::{footing, terrain_revision};
use crate::error::Result;
use crate::json;
use crate::model::space::WORLD_EDGE;
use crate::world::entity::{AttributeId, Body, EntityId};
use crate::world::{World, sim};

/// These two are in blocks a tick.
const GRAVITY: f64 = 0.08;
const TERMINAL_SPEED: f64 = 3.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Fall {
    pub(crate) from_height: f64,
    pub(crate) speed: f64,
}

impl Fall {
    /// Refuses numbers that no fall could have.
    pub(crate) fn checked(from_height: f64, speed: f64) -> Result<Self> {
        Ok(Self {
            from_height: json::in_range(from_height, -2.0 * WORLD_EDGE, 2.0 * WORLD_EDGE)?,
            speed: json::in_range(speed, 0.0, TERMINAL_SPEED)?,
        })
    }
}

/// Returns whether the entity was in the air.
pub(super) fn apply_gravity(world: &mut World, id: EntityId) -> bool {
    let Body { world: world_id, at, .. } = world.entities[id];
    let footing = footing(world, id);
    let terrain = world.worlds.terrain(world_id);
    let stops_at = |at: DVec3| footing.is_held_up(at) || terrain.is_in_void(at);
    let is_free_of_the_ground = footing.is_airborne || is_weightless(world, id);
    // It has been put inside a carpet or the like, or one has been put under it.
    let on_top = if is_free_of_the_ground { at } else { footing.settle(at) };
    if on_top.y > at.y && !footing.fits(at) && footing.fits(on_top) {
        relocate(world, id, world_id, on_top);
        return false;
    }
    if is_free_of_the_ground || stops_at(at) {
        let revision = terrain_revision(world, id);
        let motion = &mut world.motions[id];
        motion.settled_at = Some(revision);
        motion.fall = None;
        return false;
    }

    let fall = match world.motions.fall_of(id) {
        Some(fall) => Fall { speed: (fall.speed + GRAVITY).min(TERMINAL_SPEED), ..fall },
        None => Fall { from_height: at.y, speed: GRAVITY },
    };
    let Some(landing) = footing.ledges(at, at.y - fall.speed).find(|&at| stops_at(at)) else {
        world.motions[id].fall = Some(Box::new(fall));
        relocate(world, id, world_id, at - DVec3::Y * fall.speed);
        return true;
    };

    let is_soft = footing.is_swimming(landing) || terrain.is_in_void(landing);
    world.motions[id].fall = None;
    relocate(world, id, world_id, landing);
    if !is_soft && world.duties.runs_hazards {
        sim::hurt_by_fall(world, id, fall.from_height - landing.y);
    }
    true
}

fn is_weightless(world: &World, id: EntityId) -> bool {
    let entities = &world.entities;
    world.motions[id].is_hovering
        || entities.linked(id, AttributeId::RIDING).is_some()
        || world.duties.leaves_to_game(&entities[id])
        || !world.duties.walks_entities
        || entities[id].species.is_projectile()
        || entities.is_invulnerable(id)
        || !entities.is_active(id)
}
