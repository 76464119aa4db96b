//! The small game that the host plays by itself: habits, hazards, items, and what each attempt does.
//!
//! A mirror runs none of its stages and none of its actions. It uses only the effects, for a guest's attempts.

mod actions;
mod combat;
mod effects;
mod fire;
mod habits;
mod items;
mod minecraft;
mod surroundings;
mod timers;

pub(crate) use self::actions::{apply, finish_click};
pub(crate) use self::combat::land_projectile;
pub(crate) use self::effects::{attempt, play_sound};
pub(crate) use self::fire::{Fire, burn_out_fires};
pub(crate) use self::items::{drop_everything, empty_hand_if_spent, give, note_new_inventory, supply_held_item};
pub(crate) use self::minecraft::{ITEMS_WITH_A_USE, LAVA, minecraft_names};
pub(crate) use self::surroundings::hurt_by_fall;
pub(crate) use self::timers::{Simulation, learn_changed_habits, learn_habits, run_timers};
