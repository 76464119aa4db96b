//! Getting hungry, and starving.

use petwright_sdk::{Result, json, world};

use crate::attributes::{FULL, HUNGER};
use crate::config::Config;
use crate::glow;
use crate::lavae::Lavae;

/// More than the error of a whole life's subtractions, and less than any one step.
const ROUNDING: f64 = 1e-9;

pub fn pass_second(pet: &mut Lavae, config: &Config) -> Result<()> {
    if pet.hunger > 0.0 {
        return change(pet, -FULL / config.hunger.lasts.as_seconds(), config);
    }
    if config.hunger.damage > 0.0 {
        world::attempt("damage", None, Some(pet.id), &json!({"cause": "starvation", "amount": config.hunger.damage}))?;
    }
    // It may have died of that.
    pet.id.body().map(drop)
}

pub fn change(pet: &mut Lavae, by: f64, config: &Config) -> Result<()> {
    let hunger = (pet.hunger + by).clamp(0.0, FULL);
    // Without this, a threshold such as 75 could be crossed a second late.
    pet.hunger = if (hunger - hunger.round()).abs() < ROUNDING { hunger.round() } else { hunger };
    pet.id.set(&HUNGER, pet.hunger)?;
    glow::show(pet.id, pet.hunger, config)
}
