//! Being hurt, hunted or haunted.

use petwright_sdk::{Entity, Json, Result, emit, json, world};

use crate::attributes::{FIGHTING_UNTIL, PANIC_UNTIL, PANICKING};
use crate::config::{Config, Fright};
use crate::lavae::Lavae;
use crate::sleep;

/// The causes of damage that the world spares a fireproof species.
const HARMLESS: &[&str] = &["fire", "lava"];

pub fn is_fighting(pet: &Lavae, now: u64) -> Result<bool> {
    Ok((now as f64) < pet.id.get(&FIGHTING_UNTIL)?)
}

pub fn start_fighting(pet: Entity, config: &Fright) -> Result<()> {
    pet.set(&FIGHTING_UNTIL, (world::now() + config.fight_lasts) as f64)
}

pub fn on_damage(pet: Entity, attempt: &Json, config: &Fright) -> Result<()> {
    let cause = attempt["cause"].as_str().unwrap_or_default();
    if HARMLESS.iter().any(|harmless| harmless.eq_ignore_ascii_case(cause)) || attempt["amount"].as_f64() == Some(0.0) {
        return Ok(());
    }
    start_fighting(pet, config)?;
    sleep::set(pet, false)
}

pub fn on_haunt(pet: Entity, config: &Config) -> Result<()> {
    let success = world::chance(config.haunt_chance);
    if success {
        panic(pet, &config.fright)?;
    }
    emit("haunted", &json!({"id": pet.label()?, "success": success}))
}

fn panic(pet: Entity, config: &Fright) -> Result<()> {
    pet.set(&PANICKING, true)?;
    pet.set(&PANIC_UNTIL, (world::now() + config.panic_lasts) as f64)?;
    sleep::set(pet, false)
}

/// Gives an end to a panic that something else began, and clears the end of one that it stopped.
pub fn time_panic(pet: Entity, config: &Fright) -> Result<()> {
    match pet.get(&PANICKING)? {
        true if pet.get(&PANIC_UNTIL)? == 0.0 => panic(pet, config),
        true => Ok(()),
        false => pet.set(&PANIC_UNTIL, 0.0),
    }
}

pub fn calm_down_when_due(pet: &mut Lavae, now: u64) -> Result<()> {
    if pet.panicking && now as f64 >= pet.id.get(&PANIC_UNTIL)? {
        pet.panicking = false;
        pet.id.set(&PANICKING, false)?;
        pet.id.set(&PANIC_UNTIL, 0.0)?;
    }
    Ok(())
}
