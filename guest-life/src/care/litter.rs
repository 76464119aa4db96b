//! Litter boxes, and what comes out of them.

use petwright_sdk::{Cell, Result, world};

use super::{Chore, decline};
use crate::Life;
use crate::config::FULL_LITTER;
use crate::furniture::{count_in, litter_in, one_more, with_counts};
use crate::pet::Pet;

pub const SHOVEL: &str = "shovel";
pub const WASTE_BAG: &str = "pet_waste_bag";

pub fn soil(pet: &mut Pet, cell: Cell) -> Result<()> {
    let block = pet.world.block(cell)?;
    let state = with_counts(&block, &[("waste", one_more(&block, "waste")), ("litter", litter_in(&block))]);
    pet.surroundings.set_block(pet.world, cell, &block.kind, &state)
}

impl Life {
    pub(super) fn tend_litter_box(&mut self, chore: &Chore) -> Result<bool> {
        let config = &self.config.toilet;
        let (waste, litter) = (count_in(&chore.block, "waste"), litter_in(&chore.block));
        match chore.item {
            None => {
                let status =
                    format!("Litter box: waste {waste} of {}, litter {litter} of {FULL_LITTER}.", config.box_uses);
                chore.player.message("life.litter-status", &status)?;
            }
            Some(SHOVEL) if waste > 0 => {
                chore.player.give(WASTE_BAG, 1)?;
                self.restate(chore, &with_counts(&chore.block, &[("waste", 0), ("litter", litter.saturating_sub(1))]))?;
            }
            Some(item) if world::item_matches(item, &config.litters.0)? && litter < FULL_LITTER => {
                chore.player.give(item, -1)?;
                self.restate(chore, &with_counts(&chore.block, &[("waste", waste), ("litter", FULL_LITTER)]))?;
            }
            Some(item) => {
                let (reason, text) = match item {
                    SHOVEL => ("clean", "There is nothing to scoop."),
                    _ if world::item_matches(item, &config.litters.0)? => {
                        ("full", "It has all the litter it can hold.")
                    }
                    _ => ("wrong-item", "A litter box takes a shovel, or fresh litter."),
                };
                return decline(chore.player, None, reason, text).map(|()| false);
            }
        }
        Ok(true)
    }

    /// A waste bag acts as bone meal.
    pub(super) fn fertilise(&mut self, chore: &Chore) -> Result<bool> {
        let (config, age) = (&self.config.toilet, chore.block.count("age"));
        if !chore.world.block_matches(chore.cell, &config.crops.0)? || age >= config.ripe_age {
            return Ok(false);
        }
        let mut state = chore.block.state.clone();
        state["age"] = (age + 1).into();
        chore.player.give(WASTE_BAG, -1)?;
        self.restate(chore, &state).map(|()| true)
    }
}
