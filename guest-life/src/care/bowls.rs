//! Filling bowls and troughs.

use petwright_sdk::{Result, world};

use super::Chore;
use crate::Life;
use crate::furniture::Furniture;

impl Life {
    /// An item of food makes one serving, or as many as it was added with, and a bucket of water fills it to the brim.
    pub(super) fn refill(&mut self, bowl: Furniture, chore: &Chore) -> Result<bool> {
        let config = &self.config.meals;
        let capacity = if bowl == Furniture::Trough { config.trough } else { config.bowl };
        let servings = chore.block.count("servings");
        let servings_in = |item: &str| {
            let added = self.additions.foods.named(item).map_or(0, |food| food.servings());
            added.max((world::item_matches(item, &config.foods.0) == Ok(true)).into())
        };
        let (item, filled, left_over) = match chore.item {
            Some(item @ "water_bucket") if bowl != Furniture::FoodBowl => (item, capacity, Some("bucket")),
            Some(item) if bowl != Furniture::WaterBowl && servings_in(item) > 0 => {
                (item, servings.saturating_add(servings_in(item)).min(capacity), None)
            }
            _ => return Ok(false),
        };
        if servings < capacity {
            // This comes first, since an added bowl's `ranges` may refuse so many.
            let mut state = chore.block.state.clone();
            state["servings"] = filled.into();
            self.restate(chore, &state)?;
            chore.player.give(item, -1)?;
            left_over.map_or(Ok(()), |item| chore.player.give(item, 1))?;
        }
        Ok(true)
    }
}
