//! Falling asleep and waking, which each Lavae considers only once in its own period.

use petwright_sdk::attribute::{BURNING, POSE};
use petwright_sdk::world::{self, Sky};
use petwright_sdk::{Entity, Result};

use crate::attributes::{ASLEEP, SLEEP_PERIOD};
use crate::config::{Config, Sleep};
use crate::fright;
use crate::lavae::Lavae;

pub fn test(pet: &mut Lavae, sky: &Sky, config: &Config, now: u64) -> Result<()> {
    let is_alarmed = fright::is_fighting(pet, now)? || pet.id.get(&BURNING)?;
    let changes = match pet.asleep {
        true => should_wake(pet, is_alarmed, sky, config),
        false => should_sleep(pet, is_alarmed, sky, config),
    };
    if changes {
        pet.asleep = !pet.asleep;
        set(pet.id, pet.asleep)?;
    }
    Ok(())
}

fn should_sleep(pet: &Lavae, is_alarmed: bool, sky: &Sky, config: &Config) -> bool {
    sky.night
        && sky.moon != "full"
        && !is_alarmed
        && !pet.panicking
        && pet.hunger > config.hunger.starving
        && pet.leader_within(config.sleep.within)
}

fn should_wake(pet: &Lavae, is_alarmed: bool, sky: &Sky, config: &Config) -> bool {
    !sky.night || is_alarmed || pet.hunger <= config.hunger.starving || !pet.leader_within(config.sleep.wake_beyond)
}

pub fn set(pet: Entity, asleep: bool) -> Result<()> {
    pet.set(&ASLEEP, asleep)?;
    pet.set(&POSE, if asleep { "sleep" } else { "stand" })
}

/// A Lavae keeps the period that it has, so long as the config allows it.
pub fn draw_period(pet: Entity, config: &Sleep) -> Result<()> {
    let shortest = (config.period.0 - config.variance.0) as f64;
    let longest = (config.period.0 + config.variance.0) as f64;
    if (shortest..=longest).contains(&pet.get(&SLEEP_PERIOD)?) {
        return Ok(());
    }
    pet.set(&SLEEP_PERIOD, world::random(shortest, longest + 1.0).floor().min(longest))
}
