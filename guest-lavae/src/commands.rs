//! The commands: `cook` and `inspect`.

use petwright_sdk::attribute::HOLDING;
use petwright_sdk::{Call, Command, Entity, Error, Grant, Json, Manifest, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::attributes::STATUS;
use crate::config::{COOKED_PREFIX, Config, Food};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Cook {
    #[schemars(extend("format" = "petwright:entity"))]
    pet: String,
    /// The default is the player who asks.
    player: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Inspect {
    #[schemars(extend("format" = "petwright:entity"))]
    pet: String,
}

pub fn declare(manifest: Manifest) -> Manifest {
    let cook = Command::args::<Cook>().description("Have a Lavae cook the raw food in your hand");
    let inspect = Command::args::<Inspect>().description("See how a Lavae is doing");
    manifest.command("cook", cook.grant(Grant::Entities)).command("inspect", inspect)
}

pub fn run(call: &Call, config: &Config) -> Result<Json> {
    if call.command() == "inspect" {
        return Ok(find_lavae(&call.args::<Inspect>()?.pet)?.get(&STATUS)?.into());
    }
    let Cook { pet, player } = call.args()?;
    cook(find_lavae(&pet)?, customer(call, player.as_deref())?, &config.food).map(Json::from)
}

/// Returns what it made.
fn cook(pet: Entity, player: Entity, config: &Food) -> Result<String> {
    let Some(raw) = player.get(&HOLDING)? else {
        return Err(Error::new(format!("`{}` holds nothing to cook", player.label()?)));
    };
    if !config.is_raw(&raw) {
        return Err(Error::new(format!("`{raw}` isn't raw food")));
    }
    let cooked = format!("{COOKED_PREFIX}{raw}");
    // Giving comes first, since a full inventory can refuse it.
    player.give(&cooked, 1)?;
    player.give(&raw, -1)?;
    if player.get(&HOLDING)?.is_none() {
        player.set(&HOLDING, cooked.clone())?;
    }
    pet.sound("sizzle").map(|()| cooked)
}

fn find_lavae(label: &str) -> Result<Entity> {
    match Entity::find(label)? {
        Some(pet) if crate::is_ours(pet)? => Ok(pet),
        Some(_) => Err(Error::new(format!("`{label}` isn't a living Lavae"))),
        None => Err(Error::new(format!("there is no Lavae `{label}`"))),
    }
}

/// The player whose food is cooked. Only the operator may name somebody else.
fn customer(call: &Call, label: Option<&str>) -> Result<Entity> {
    let Some(label) = label else { return call.player().ok_or_else(|| Error::new("`cook` needs a `player`")) };
    let player = Entity::find(label)?.filter(|found| found.kind().is_ok_and(|kind| kind == "player"));
    let player = player.ok_or_else(|| Error::new(format!("there is no player `{label}`")))?;
    if call.player().is_some_and(|asker| asker != player) {
        return Err(Error::denied("a player may cook only their own food"));
    }
    Ok(player)
}
