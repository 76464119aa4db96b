//! Filling bowls and troughs.

use petwright_sdk::{Entity, Result, world};

use super::{Chore, decline};
use crate::Life;
use crate::furniture::Furniture;
use crate::pet::name_of;

const WATER: &str = "water_bucket";

impl Life {
    /// An item of food makes one serving, or as many as it was added with, and a bucket of water fills it to the brim.
    pub(super) fn refill(&mut self, bowl: Furniture, chore: &Chore) -> Result<bool> {
        let config = &self.config.meals;
        let capacity = if bowl == Furniture::Trough { config.trough } else { config.bowl };
        let servings = chore.block.count("servings");
        let (item, filled, left_over) = match chore.item {
            Some(WATER) if bowl != Furniture::FoodBowl => (WATER, capacity, Some("bucket")),
            Some(item) if bowl != Furniture::WaterBowl && self.servings_in(item) > 0 => {
                (item, servings.saturating_add(self.servings_in(item)).min(capacity), None)
            }
            _ => return decline(chore.player, None, "wrong-item", what_fills(bowl)).map(|()| false),
        };
        if servings >= capacity {
            return decline(chore.player, None, "full", "It is full already.").map(|()| true);
        }
        // This comes first, since an added bowl's `ranges` may refuse so many.
        let mut state = chore.block.state.clone();
        state["servings"] = filled.into();
        self.restate(chore, &state)?;
        chore.player.give(item, -1)?;
        left_over.map_or(Ok(()), |item| chore.player.give(item, 1))?;
        Ok(true)
    }

    /// Tells a player who offers a pet food or water where that goes.
    pub(super) fn point_to_bowl(&self, pet: Entity, player: Entity, item: &str) -> Result<()> {
        let advice = match item {
            WATER => "drinks from a water bowl. Fill one with that.",
            _ if self.servings_in(item) > 0 => "eats from a food bowl, not from your hand. Fill one with that.",
            _ => return Ok(()),
        };
        decline(player, Some(pet), "needs-bowl", &format!("{} {advice}", name_of(pet)?))
    }

    fn servings_in(&self, item: &str) -> u32 {
        let added = self.additions.foods.named(item).map_or(0, |food| food.servings());
        added.max((world::item_matches(item, &self.config.meals.foods.0) == Ok(true)).into())
    }
}

fn what_fills(bowl: Furniture) -> &'static str {
    match bowl {
        Furniture::FoodBowl => "A food bowl takes only food.",
        Furniture::WaterBowl => "A water bowl takes only a bucket of water.",
        _ => "A trough takes only food or a bucket of water.",
    }
}
