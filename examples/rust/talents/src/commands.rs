//! `talents` opens the form, and `spend` takes its answer.

use petwright_sdk::attribute::OWNER;
use petwright_sdk::{Call, Command, Entity, Error, Grant, Json, Manifest, Result, json};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::record::{Record, Talent, name_of};

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Which {
    #[schemars(extend("format" = "petwright:entity"))]
    pet: String,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Answer {
    talent: Talent,
    context: Which,
}

pub fn declare(manifest: Manifest) -> Manifest {
    manifest
        .command("talents", Command::args::<Which>().description("See a pet's talents, and spend its points"))
        .command("spend", Command::args::<Answer>().grant(Grant::Entities))
}

pub fn run(call: &Call) -> Result<Json> {
    let answer = if call.command() == "spend" { Some(call.args::<Answer>()?) } else { None };
    let pet = match &answer {
        Some(answer) => own_pet(call, &answer.context)?,
        None => own_pet(call, &call.args()?)?,
    };
    let mut record = Record::of(pet)?.ok_or_else(|| Error::new("its talents are still loading"))?;
    if let Some(answer) = answer {
        record.spend(pet, answer.talent)?;
    }
    if let Some(player) = call.player() {
        player.dialog(&form(pet, &record)?)?;
    }
    Ok(json!({"level": record.level(), "points": record.points()}))
}

/// A form's context comes back from the player, so it is checked like any other argument.
fn own_pet(call: &Call, Which { pet: label }: &Which) -> Result<Entity> {
    let pet = Entity::find(label)?.filter(|pet| pet.matches(&crate::pets()) == Ok(true));
    let pet = pet.ok_or_else(|| Error::new(format!("there is no living pet `{label}`")))?;
    if call.player().is_some() && pet.get(&OWNER)? != call.player() {
        return Err(Error::denied(format!("{} isn't yours", name_of(pet)?)));
    }
    Ok(pet)
}

fn form(pet: Entity, record: &Record) -> Result<Json> {
    let title = format!("{}'s talents", name_of(pet)?);
    let Record { swift, tough, fierce, .. } = record;
    let level = json!({"text": format!("Level {}. Points to spend: {}.", record.level(), record.points())});
    let ranks = json!({"label": "Ranks", "text": format!("Swift {swift}, tough {tough}, fierce {fierce}")});
    if record.points() == 0 {
        return Ok(json!({"title": title, "fields": [level, ranks]}));
    }
    let choices = json!([
        {"value": "swift", "label": "Swift: runs faster"},
        {"value": "tough", "label": "Tough: has more health"},
        {"value": "fierce", "label": "Fierce: bites harder"},
    ]);
    Ok(json!({
        "title": title,
        "fields": [level, ranks, {"key": "talent", "label": "Talent", "choices": choices}],
        "command": "spend",
        "submit": "Spend a point",
        "context": {"pet": pet.label()?},
    }))
}
