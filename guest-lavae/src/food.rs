//! Being offered food, holding it and eating it.

use std::collections::BTreeMap;

use petwright_sdk::attribute::{HEALTH, INVENTORY};
use petwright_sdk::{Entity, Result, emit, json};

use crate::attributes::{ASLEEP, FULL};
use crate::config::{Config, Food};
use crate::hunger;
use crate::lavae::{self, Lavae};

/// What a Lavae holds, one item to a slot.
pub struct Slots(BTreeMap<String, u32>);

impl Slots {
    pub fn of(pet: Entity) -> Result<Self> {
        pet.get(&INVENTORY).map(Self)
    }

    pub fn are_full(&self, config: &Food) -> bool {
        self.0.values().map(|&count| u64::from(count)).sum::<u64>() >= config.slots.into()
    }

    pub fn items(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn meal(&self, config: &Food) -> Option<&str> {
        self.items().find(|item| config.is_burnt(item))
    }
}

pub fn offer(pet: Entity, player: Entity, item: &str, config: &Food) -> Result<()> {
    let id = pet.label()?;
    if let Some((reason, text)) = refusal(pet, item, config)? {
        let who = player.label()?;
        let refused = json!({"id": id, "item": item, "accepted": false, "reason": reason, "who": who, "text": text});
        return emit("offer", &refused);
    }
    player.give(item, -1)?;
    pet.give(item, 1)?;
    emit("offer", &json!({"id": id, "item": item, "accepted": true}))
}

/// The reason, and the same in words for the player.
fn refusal(pet: Entity, item: &str, config: &Food) -> Result<Option<(&'static str, &'static str)>> {
    Ok(if pet.get(&ASLEEP)? {
        Some(("asleep", "It is asleep, and takes nothing until it wakes."))
    } else if Slots::of(pet)?.are_full(config) {
        Some(("full", "It holds all that it can."))
    } else if !config.is_food(item) {
        Some(("inedible", "It takes nothing but burnt food."))
    } else if !config.is_burnt(item) {
        Some(("diet", "It eats only burnt food."))
    } else {
        None
    })
}

pub fn eat_if_room(pet: &mut Lavae, config: &Config) -> Result<()> {
    let food = &config.food;
    if pet.hunger + food.fills > FULL {
        return Ok(());
    }
    let slots = Slots::of(pet.id)?;
    let Some(meal) = slots.meal(food) else { return Ok(()) };
    pet.id.give(meal, -1)?;
    hunger::change(pet, food.fills, config)?;
    let health = pet.id.get(&HEALTH)?;
    pet.id.set(&HEALTH, (health + food.heals).min(lavae::full_health(pet.id, config)?).max(health))?;
    pet.id.sound("eat")
}
