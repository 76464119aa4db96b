//! Feeding a pet by hand, with a food that another owner has added.

use petwright_sdk::{Entity, Result, world};

use crate::Life;

impl Life {
    /// Returns whether the item is a treat that this pet takes.
    pub(super) fn give_treat(&mut self, pet: Entity, player: Entity, item: &str) -> Result<bool> {
        let Some(treat) = self.additions.foods.named_for(item, pet).filter(|food| !food.needs.is_empty()) else {
            return Ok(false);
        };
        treat.needs.apply_between_turns(pet, self.nature_of(pet)?.has_bladder(), &self.additions)?;
        player.give(item, -1)?;
        treat.sound.iter().try_for_each(|sound| pet.sound(sound))?;
        if let Some(mind) = self.minds.get_mut(pet) {
            mind.memory.chewing_until = world::now() + self.config.meals.time;
            mind.will.think_again();
        }
        Ok(true)
    }
}
