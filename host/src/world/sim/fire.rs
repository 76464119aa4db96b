//! Burning entities, and blocks of fire that go out.

use glam::IVec3;

use super::effects::attempt;
use super::minecraft::{FIRE, LAVA};
use super::surroundings::{harm, is_rained_on};
use crate::model::action::Deed;
use crate::model::shape::Shape;
use crate::model::space::cell_of;
use crate::model::time::seconds;
use crate::world::control::ResolvedAttempt;
use crate::world::entity::{AttributeId, EntityId};
use crate::world::terrain::WorldId;
use crate::world::{World, state, terrain};

const ENTITY_BURNS_FOR: u64 = seconds(8);
const BLOCK_BURNS_FOR: u64 = seconds(30);

/// A block of fire that was lit.
#[derive(Clone, Copy)]
pub(crate) struct Fire {
    pub(crate) world: WorldId,
    pub(crate) at: IVec3,
    pub(crate) goes_out_at: u64,
}

pub(super) fn set_alight(world: &mut World, id: EntityId) {
    state::set_attribute(world, id, AttributeId::BURNING, true);
    world.sim.timers[id.slot()].burns_until = Some(world.now() + ENTITY_BURNS_FOR);
}

pub(super) fn light_fire(world: &mut World, world_id: WorldId, at: IVec3, who: Option<EntityId>) {
    terrain::place_default(world, world_id, at, FIRE, who);
    if world.duties.runs_hazards {
        let goes_out_at = world.now() + BLOCK_BURNS_FOR;
        world.sim.fires.push_back(Fire { world: world_id, at, goes_out_at });
    }
}

pub(crate) fn burn_out_fires(world: &mut World) {
    let now = world.now();
    while let Some(fire) = world.sim.fires.pop_front_if(|fire| fire.goes_out_at <= now) {
        if world.worlds.terrain(fire.world).kind_at(fire.at) == FIRE {
            terrain::break_block(world, fire.world, fire.at, None);
        }
    }
}

/// One second of standing in fire, or of being alight.
pub(super) fn suffer_fire(world: &mut World, id: EntityId) {
    let body = &world.entities[id];
    let terrain = world.worlds.terrain(body.world);
    let standing_in = terrain.shape_at(cell_of(body.at));
    let is_fireproof = world.entities.species_of(id).fireproof;
    if standing_in == Shape::Burning && !is_fireproof {
        let (cause, amount) = if terrain.kind_at(cell_of(body.at)) == LAVA { (LAVA, 4.0) } else { (FIRE, 1.0) };
        let ignition = ResolvedAttempt::by_surroundings(body, Deed::Ignite, cause);
        attempt(world, ignition);
        harm(world, id, cause, amount);
    } else if world.entities.is_here(id) && world.entities.is(id, AttributeId::BURNING) {
        let has_burnt_out = world.sim.timers[id.slot()].burns_until.is_some_and(|until| until <= world.now());
        if has_burnt_out || standing_in == Shape::Water || is_rained_on(world, id) {
            state::set_attribute(world, id, AttributeId::BURNING, false);
        } else if !is_fireproof {
            harm(world, id, FIRE, 1.0);
        }
    }
}
