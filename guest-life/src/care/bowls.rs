//! Filling bowls and troughs.

use petwright_sdk::{Result, json};

use super::Chore;
use crate::Life;
use crate::furniture::Furniture;

impl Life {
    /// An item of food makes one serving, and a bucket of water fills it to the brim.
    pub(super) fn refill(&mut self, bowl: Furniture, chore: &Chore) -> Result<bool> {
        let config = &self.config.meals;
        let capacity = if bowl == Furniture::Trough { config.trough } else { config.bowl };
        let servings = chore.block.count("servings");
        let (item, filled, left_over) = match chore.item {
            Some(item @ "water_bucket") if bowl != Furniture::FoodBowl => (item, capacity, Some("bucket")),
            Some(item) if bowl != Furniture::WaterBowl && config.foods.has(item) => {
                (item, servings.saturating_add(1), None)
            }
            _ => return Ok(false),
        };
        if servings < capacity {
            chore.player.give(item, -1)?;
            self.restate(chore, &json!({"servings": filled}))?;
            left_over.map_or(Ok(()), |item| chore.player.give(item, 1))?;
        }
        Ok(true)
    }
}
