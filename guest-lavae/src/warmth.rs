//! Warming the players nearby.

use petwright_sdk::attribute::TEMPERATURE;
use petwright_sdk::{Body, Entity, Result, json};

use crate::attributes::{HEAT, WARMED};
use crate::config::Warmth;
use crate::skies::Skies;

/// In a crowd, only this many of the nearest count.
const SOURCES: u32 = 32;

pub fn pass_second(any_lavae: bool, skies: &mut Skies, config: &Warmth) -> Result<()> {
    let players = if any_lavae { json!({"online": true}) } else { json!({"online": true, WARMED.name(): true}) };
    Entity::all(&players)?.into_iter().try_for_each(|player| warm(player, skies, config))
}

pub fn cool_everyone() -> Result<()> {
    for player in Entity::all(&json!({WARMED.name(): true}))? {
        player.set(&TEMPERATURE, player.body()?.world.sky()?.temperature)?;
        player.set(&WARMED, None)?;
    }
    Ok(())
}

fn warm(player: Entity, skies: &mut Skies, config: &Warmth) -> Result<()> {
    let body = player.body()?;
    let air = skies.of(body.world)?.temperature;
    if let Some(offered) = best_offer(&body, config)?.filter(|&offered| offered > air) {
        player.set(&WARMED, true)?;
        approach(player, offered.midpoint(air), config)?;
    } else if player.get(&WARMED)? == Some(true) && approach(player, air, config)? {
        player.set(&WARMED, None)?;
    }
    Ok(())
}

fn best_offer(player: &Body, config: &Warmth) -> Result<Option<f64>> {
    let mut best = None;
    for pet in player.world.nearest(player.at, config.range, &crate::ours(), SOURCES)? {
        let share = 1.0 - (pet.body()?.at.distance(player.at) / config.range).powi(2);
        let offered = pet.get(&HEAT)? * share;
        if share > 0.0 && best.is_none_or(|best| offered > best) {
            best = Some(offered);
        }
    }
    Ok(best)
}

/// Returns whether the player's temperature has got there.
fn approach(player: Entity, goal: f64, config: &Warmth) -> Result<bool> {
    let was = player.get(&TEMPERATURE)?;
    let next = goal.clamp(was - config.rate, was + config.rate);
    player.set(&TEMPERATURE, next).map(|()| next == goal)
}
