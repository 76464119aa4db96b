//! Keeps a pet from having any effect. The host enforces the guards, so they hold while this guest is down.

use petwright_sdk::attribute::TEAM;
use petwright_sdk::{Entity, Json, Result, json, petting, rules};

use crate::config::Config;

const HARMS: &[&str] = &["target", "damage", "ignite", "launch", "fuse", "explode", "push"];
const CHANGES: &[&str] = &["break-block", "place-block", "drop-item", "pick-up", "teleport", "sound"];
const ENDINGS: &[&str] = &["transform", "despawn"];
const USES: &[&str] = &["ride", "shear", "leash", "trade", "bucket", "dye", "feed"];

/// Sets the guards, and clears up what a crash or another plugin left behind.
pub fn install(config: &Config) -> Result<()> {
    let attempts = [HARMS, CHANGES, ENDINGS, USES].concat();
    rules::forbid("by a pet", &attempts, &config.tagged())?;
    rules::protect("on a pet", &attempts, &config.tagged())?;
    petting::refuse("cosmetic", config.tagged(), "a cosmetic pet can't be petted")?;
    remove_all(&strays(config), "stray")?;
    Entity::all(&json!({"team": config.team()}))?.into_iter().try_for_each(|member| keep_team_for_pets(member, config))
}

/// The pattern for a tagged mob that this guest isn't driving.
pub fn strays(config: &Config) -> Json {
    json!({"tags": {"contains": config.tag()}, "not": crate::ours()})
}

/// Returns how many there were. A player who has the tag is left alone.
pub fn remove_all(pattern: &Json, reason: &str) -> Result<usize> {
    let found = Entity::all(&json!({"any": [pattern], "kind": {"not": "player"}}))?;
    found.iter().try_for_each(|entity| entity.remove(reason))?;
    Ok(found.len())
}

pub fn keep_team_for_pets(member: Entity, config: &Config) -> Result<()> {
    if member.matches(&json!({"team": config.team(), "not": crate::ours()}))? {
        member.set(&TEAM, None)?;
    }
    Ok(())
}
