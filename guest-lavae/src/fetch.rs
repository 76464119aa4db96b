//! A famished Lavae helps itself to burnt food that is lying about.

use petwright_sdk::attribute::ITEM;
use petwright_sdk::{Entity, Result, json, world};

use crate::config::{Config, Food};
use crate::food::Slots;
use crate::lavae::Lavae;

/// The most goals that one search takes.
const CANDIDATES: u32 = 64;

pub fn is_famished(pet: &Lavae, config: &Config) -> Result<bool> {
    Ok(pet.hunger < config.fetch.below && Slots::of(pet.id)?.meal(&config.food).is_none())
}

/// The burnt food in range that has the shortest way to it.
pub fn find_food(pet: &Lavae, config: &Config) -> Result<Option<Entity>> {
    let foods: Vec<_> = config.food.burnt.iter().map(|item| json!({"item": item})).collect();
    let lying = pet.world.nearest(pet.at, config.fetch.range, &json!({"kind": "item", "any": foods}), CANDIDATES)?;
    if lying.is_empty() {
        return Ok(None);
    }
    let places: Vec<_> = lying.iter().map(|item| Ok(item.body()?.at)).collect::<Result<_>>()?;
    Ok(pet.id.nearest_reachable(&places, config.fetch.reach)?.map(|index| lying[index]))
}

/// Takes one from a pile. Returns whether that was allowed.
pub fn pick_up(pet: Entity, pile: Entity, config: &Food) -> Result<bool> {
    let slots = Slots::of(pet)?;
    // Whatever fills its slots isn't food, and mustn't be what starves it.
    if let Some(clutter) = slots.items().next().filter(|_| slots.are_full(config))
        && !world::attempt("drop-item", Some(pet), None, &json!({"item": clutter}))?
    {
        return Ok(false);
    }
    world::attempt("pick-up", Some(pet), Some(pile), &json!({"item": pile.get(&ITEM)?, "amount": 1}))
}
