//! The commands, and who may run them.

use petwright_sdk::{Call, Command, Entity, Error, Grant, Json, Manifest, Result, Vec3, attribute, json};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::doing::ACTIVITY;
use crate::orders::{self, ORDER, Order, REST_SPOT};
use crate::{Life, needs, ours};

/// Lets a player command pets that aren't theirs.
const ADMIN: &str = "petwright.admin";

#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Which {
    pet: String,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
struct GiveOrder {
    #[serde(flatten)]
    _which: Which,
    order: Order,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields, extend("required" = ["pet", "at"]))]
struct SetRestSpot {
    #[serde(flatten)]
    _which: Which,
    /// Null clears it.
    at: Option<Vec3>,
}

pub fn declare(manifest: Manifest) -> Manifest {
    manifest
        .command("order", Command::args::<GiveOrder>().grant(Grant::Entities))
        .command("rest-spot", Command::args::<SetRestSpot>().grant(Grant::Entities))
        .command("status", Command::args::<Which>())
}

impl Life {
    pub fn run(&mut self, call: &Call) -> Result<Json> {
        let pet = subject(call)?;
        match call.command() {
            "order" => self.give_order(pet, call.args::<GiveOrder>()?.order)?,
            "rest-spot" => orders::set_rest_spot(pet, pet.body()?.world, call.args::<SetRestSpot>()?.at)?,
            _ => {}
        }
        self.status(pet)
    }

    fn status(&mut self, pet: Entity) -> Result<Json> {
        let has_bladder = self.nature_of(pet)?.has_bladder();
        let will = &self.minds.get_or_insert_with(pet, Default::default).will;
        Ok(json!({
            "needs": needs::describe(pet, has_bladder)?,
            "order": pet.get(&ORDER)?,
            "rest_spot": pet.get(&REST_SPOT)?,
            "activity": pet.get(&ACTIVITY)?,
            "why": will.reason(),
            "cannot": will.frustrations().collect::<Vec<_>>(),
            "reserved": self.surroundings.reservations.place_held_by(pet),
        }))
    }
}

fn subject(call: &Call) -> Result<Entity> {
    let Which { pet: label } = call.args()?;
    let pet = match Entity::find(&label)? {
        Some(pet) if pet.matches(&ours())? => pet,
        _ => return Err(Error::new(format!("there is no living pet `{label}`"))),
    };
    match call.player() {
        Some(asker) if pet.get(&attribute::OWNER)? != Some(asker) && !asker.has_permission(ADMIN)? => Err(
            Error::denied(format!("`{}` doesn't own `{label}`, and lacks the permission `{ADMIN}`", asker.label()?)),
        ),
        _ => Ok(pet),
    }
}
