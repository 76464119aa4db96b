//! Leads and hitching posts. The host does the holding.

use petwright_sdk::attribute::{LEASH, TIED_TO};
use petwright_sdk::{Cell, Entity, Result, World, json, world};

use super::Chore;
use crate::{Life, NAME};

pub const LEAD: &str = "lead";

pub fn is_post(world: World, cell: Cell) -> Result<bool> {
    world.block_matches(cell, &["#fence".into()])
}

impl Life {
    pub(super) fn clip_or_unclip(&mut self, pet: Entity, owner: Entity) -> Result<()> {
        if pet.get(&LEASH)?.is_none() {
            return self.clip(pet, owner);
        }
        pet.set(&LEASH, None)?;
        self.start_afresh(pet)
    }

    fn clip(&mut self, pet: Entity, owner: Entity) -> Result<()> {
        if world::attempt("leash", Some(owner), Some(pet), &json!({}))? {
            pet.set(&TIED_TO, None)?;
            self.start_afresh(pet)?;
        }
        Ok(())
    }

    /// Ties the pets that the player is leading to the post, or with none, takes theirs back from it.
    pub(super) fn hitch_or_unhitch(&mut self, chore: &Chore) -> Result<bool> {
        let (player, post) = (chore.player.label()?, chore.cell.floor());
        let led = Entity::all(&json!({"claimant": NAME, "leash": player}))?;
        for &pet in &led {
            pet.set(&LEASH, None)?;
            pet.set(&TIED_TO, post)?;
            self.start_afresh(pet)?;
        }
        if !led.is_empty() {
            return Ok(true);
        }
        let tied =
            Entity::all(&json!({"claimant": NAME, "owner": player, "world": chore.world.name()?, "tied_to": post}))?;
        tied.iter().try_for_each(|&pet| self.clip(pet, chore.player))?;
        Ok(!tied.is_empty())
    }
}
