//! The actions that the host's own world does differently from a mirror.

use super::effects::attempt;
use super::items::throw;
use super::minecraft::attempt_for_item;
use crate::error::{At, Result};
use crate::model::action::{Action, Deed, Difficulty, Move};
use crate::world::actions::{self, Click};
use crate::world::control::ResolvedAttempt;
use crate::world::terrain::WorldId;
use crate::world::{World, lifetime, motion, terrain};

/// Returns whether it went ahead.
pub(crate) fn apply(world: &mut World, action: &Action) -> Result<bool> {
    match action {
        Action::Attempt(given) => {
            let resolved = actions::read_attempt(world, given)?;
            return Ok(attempt(world, resolved));
        }
        Action::Move { entities } => return take_moves(world, entities),
        Action::Throw { who, to } => throw(world, actions::find_actor(&world.entities, who)?, to.point()?)?,
        Action::Chunk { at, world: name, loaded } => {
            let world_id = world.worlds.find_or(name.as_deref(), None)?;
            lifetime::set_chunk_loaded(world, world_id, at.point()?, *loaded);
        }
        Action::World(sky) => {
            let world_id = terrain::change_sky(world, sky)?;
            if sky.difficulty == Some(Difficulty::Peaceful) {
                despawn_hostiles(world, world_id);
            }
        }
        _ => actions::apply_in_any_world(world, action)?,
    }
    Ok(true)
}

/// Returns false if one move put away an entity that a later one names.
fn take_moves(world: &mut World, moves: &[Move]) -> Result<bool> {
    let moves = actions::read_moves(moves, |who| world.entities.find(who).at("who"))?;
    let mut took_all = true;
    for (id, to, yaw) in moves {
        if world.entities.is_here(id) {
            motion::take_reported_move(world, id, to, yaw);
        } else {
            took_all = false;
        }
    }
    Ok(took_all)
}

fn despawn_hostiles(world: &mut World, world_id: WorldId) {
    for hostile in world.entities.ids_where(|body| body.world == world_id && world.entities.species_of(body.id).hostile)
    {
        attempt(world, ResolvedAttempt::by(&world.entities[hostile], Deed::Despawn).because("peaceful"));
    }
}

/// What a click does when no guest has taken it.
pub(crate) fn finish_click(world: &mut World, click: &Click) -> Result<()> {
    if click.is_release() {
        return Ok(());
    }
    if let Some(target) = click.entity
        && (world.entities.species_of(target).mob || world.entities[target].is_player())
        && let Some(item) = &click.item
        && let Some(what) = attempt_for_item(item)
    {
        let using = ResolvedAttempt::by(&world.entities[click.player], what).on(target);
        attempt(world, if what == Deed::Dye { using.item(item) } else { using });
    }
    if let Some(at) = click.block {
        terrain::swing_door(world, world.entities[click.player].world, at, click.player)?;
    }
    Ok(())
}
