//! The names that the host's own world borrows from Minecraft. No other rule spells one.

use crate::model::action::Deed;
use crate::world::terrain::minecraft;

pub(super) const FIRE: &str = "fire";
pub(crate) const LAVA: &str = "lava";
/// What shearing drops.
pub(super) const WOOL: &str = "wool";

pub(crate) const ITEMS_WITH_A_USE: &[&str] = &["lead", "shears", "saddle", "bucket", "water_bucket", "emerald"];

/// Every block and item of Minecraft, and the names here.
pub(crate) fn minecraft_names() -> impl Iterator<Item = &'static str> {
    minecraft::block_names().chain(minecraft::item_names()).chain([WOOL])
}

/// What clicking an entity with this item tries to do, when no guest takes the click.
pub(super) fn attempt_for_item(item: &str) -> Option<Deed> {
    match item {
        "lead" => Some(Deed::Leash),
        "shears" => Some(Deed::Shear),
        "saddle" => Some(Deed::Ride),
        "bucket" | "water_bucket" => Some(Deed::Bucket),
        "emerald" => Some(Deed::Trade),
        _ => item.ends_with("_dye").then_some(Deed::Dye),
    }
}

pub(super) fn bucket_of(species: &str) -> String {
    format!("{species}_bucket")
}

pub(super) fn is_nether(world_name: &str) -> bool {
    world_name.contains("nether")
}
