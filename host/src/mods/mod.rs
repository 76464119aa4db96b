//! A folder of strangers' guests, and the `mods.json` in which an operator says what each may do.
//!
//! Nothing here knows a host. `scenario/mods/` starts the mods that are chosen.

mod choice;
mod edit;
mod folder;
mod settings;

pub(crate) use self::choice::{Mod, ModChoice, ModRules};
pub use self::edit::{ModEdit, edit_settings};
pub use self::folder::{ModFolder, files_of_folder};
pub use self::settings::{is_settings_file, settings_schema};
