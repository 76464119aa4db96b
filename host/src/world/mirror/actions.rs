//! The actions that a mirror does differently from the host's own world. The game is never told what it said itself.

use glam::DVec3;

use super::knowledge::GameKnowledge;
use crate::error::{At, Result, bail};
use crate::model::action::{Action, Deed, Mirror};
use crate::model::pose::Pose;
use crate::model::space::{checked_position, wrap_degrees};
use crate::world::entity::{AttributeValue, EntityId, Touch};
use crate::world::{World, actions, control, death, motion, state};

/// Refuses a verb that this kind of world has no use for.
pub(crate) fn check_suits(action: &Action, mode: Option<Mirror>) -> Result<()> {
    match (action, mode) {
        (Action::Arrive { .. }, None | Some(Mirror::HostWalks)) => {
            bail!(Invalid, "only a `game-walks` mirror has intents")
        }
        (Action::Chunk { .. }, Some(_)) => {
            bail!(Invalid, "a mirror has no chunks: `remove` the entities, and `place` the block `unknown`")
        }
        (Action::Throw { .. }, Some(_)) => {
            bail!(Invalid, "in a mirror the game throws: `spawn` an entity of kind `item`, and `move` it")
        }
        _ => Ok(()),
    }
}

/// Returns whether it went ahead.
pub(in crate::world) fn apply(world: &mut World, game: &mut GameKnowledge, action: &Action) -> Result<bool> {
    match action {
        Action::Attempt(attempt) => {
            // It is only judged. The game carries it out.
            let attempt = actions::read_attempt(world, attempt)?;
            let is_allowed = control::judge(world, &attempt);
            if is_allowed && attempt.what == Deed::Damage {
                death::note_blow(world, &attempt);
            }
            return Ok(is_allowed);
        }
        Action::Move { entities } => return Ok(take_moves(world, game, actions::read_moves(entities, Ok)?)),
        Action::Set { who, to } => {
            let (id, changes) = actions::read_set(&mut world.entities, who, to)?;
            for (attribute, value) in changes {
                // Null restores a default, which the game may not know.
                let is_spelt_out = value != AttributeValue::None;
                state::set_attribute(world, id, attribute, value);
                if is_spelt_out {
                    world.journal.changes.note_write_by_game(id, attribute);
                }
            }
        }
        Action::Teleport { who, .. } => {
            let id = actions::find_who(&world.entities, who)?;
            actions::apply_in_any_world(world, action)?;
            game.note_reported_place(&world.entities[id], None);
        }
        Action::Arrive { who, intent, blocked } => {
            motion::end_intent(world, actions::find_who(&world.entities, who)?, *intent, *blocked);
        }
        _ => actions::apply_in_any_world(world, action)?,
    }
    Ok(true)
}

/// Returns false if it passed over any: a game can't know what guests have done since it last looked.
pub(in crate::world) fn take_moves<'a>(
    world: &mut World,
    game: &mut GameKnowledge,
    checked_moves: impl IntoIterator<Item = (&'a str, DVec3, Option<f64>)>,
) -> bool {
    let mut took_all = true;
    for (index, (who, to, yaw)) in checked_moves.into_iter().enumerate() {
        let id = game.find_moved(&world.entities, index, who);
        took_all &= id.is_some_and(|id| take_move(world, game, id, to, yaw));
    }
    took_all
}

/// As [`take_moves`].
pub(in crate::world) fn take_poses(world: &mut World, game: &mut GameKnowledge, poses: &[Pose]) -> Result<bool> {
    for (index, pose) in poses.iter().enumerate() {
        checked_position(pose.at.into()).at("at").at(index).at("poses")?;
        actions::read_yaw(pose.yaw).at(index).at("poses")?;
    }
    let mut took_all = true;
    for Pose { entity, at, yaw } in poses {
        let id = world.entities.with_number(entity.to_bits());
        took_all &= id.is_some_and(|id| take_move(world, game, id, (*at).into(), Some(wrap_degrees(*yaw))));
    }
    Ok(took_all)
}

fn take_move(world: &mut World, game: &mut GameKnowledge, id: EntityId, to: DVec3, yaw: Option<f64>) -> bool {
    let is_game_up_to_date = world.entities.touch_of(id) <= Touch::Reported;
    if !is_game_up_to_date && game.has_outdated_place(&world.entities[id], &world.journal.changes) {
        return false;
    }
    motion::take_reported_move(world, id, to, yaw);
    game.note_reported_place(&world.entities[id], yaw);
    if is_game_up_to_date && world.entities.touch_of(id) == Touch::Pose {
        world.entities.note_only_reported(id);
    }
    true
}
