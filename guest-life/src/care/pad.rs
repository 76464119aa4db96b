//! Pee pads.

use petwright_sdk::world::{self, Block};
use petwright_sdk::{Cell, Entity, Result, World, json};

use super::Chore;
use crate::config::Config;
use crate::furniture::Furniture::PeePad;
use crate::furniture::{one_more, with_counts};
use crate::pet::Pet;

pub fn soil(pet: &mut Pet, cell: Cell) -> Result<()> {
    let block = pet.world.block(cell)?;
    let uses = one_more(&block, "uses");
    let state = with_counts(&block, &[("uses", uses), ("stain", (100 * uses / pet.config.toilet.pad_uses).min(100))]);
    pet.surroundings.set_block(pet.world, cell, &block.kind, &state)
}

pub(super) fn inspect(chore: &Chore, config: &Config) -> Result<()> {
    let left = config.toilet.pad_uses.saturating_sub(chore.block.count("uses"));
    chore
        .player
        .message("life.pad-status", &format!("Pee pad: {left} {} left.", if left == 1 { "use" } else { "uses" }))
}

/// A fresh pad that is broken goes to the player who broke it, or else lies where it was.
pub fn salvage(world: World, at: Cell, was: &Block, who: Option<Entity>) -> Result<()> {
    if was.kind != PeePad.name() || was.count("uses") > 0 || world.block(at)?.kind != "air" {
        return Ok(());
    }
    match who.filter(|who| who.kind().is_ok_and(|kind| kind == "player")) {
        Some(player) => player.give(PeePad.name(), 1),
        None => {
            let details = json!({"item": PeePad.name(), "world": world.name()?, "at": at.floor()});
            world::attempt("drop-item", None, None, &details).map(drop)
        }
    }
}
