//! Running the mods of a folder beside a scenario's own guests.

mod changes;
mod listing;
mod start;

pub(in crate::scenario) use self::changes::LiveMods;
pub use self::listing::{ListedMod, ModListing, list_mods};
pub(super) use self::start::{ModOptions, choose_mods, hold_steps_to_settings, start_with_mods};
