//! A world that mirrors a game's: what the game may say, and what it is told in return.

mod actions;
mod details;
mod knowledge;
mod updates;

pub(crate) use self::actions::check_suits;
pub(super) use self::actions::{apply, take_moves, take_poses};
pub(super) use self::knowledge::GameKnowledge;
pub(super) use self::updates::send_updates;
