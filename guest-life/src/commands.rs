//! The commands, and who may run them.

use petwright_sdk::{Call, Command, Entity, Error, Grant, Json, Manifest, Result, Vec3, attribute, json};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::additions::effects::Effects;
use crate::additions::{registering, words};
use crate::doing::{self, ACTIVITY};
use crate::lending::Report;
use crate::mind::Mind;
use crate::orders::{self, ORDER, Order, REST_SPOT};
use crate::{Life, living, needs, ours};

/// Lets a player command pets that aren't theirs.
pub const ADMIN: &str = "petwright.admin";

#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
pub struct Which {
    #[schemars(extend("format" = "petwright:entity"))]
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

#[derive(Deserialize, JsonSchema)]
#[schemars(deny_unknown_fields)]
struct Adjust {
    #[serde(flatten)]
    _which: Which,
    needs: Effects,
}

pub fn declare(manifest: Manifest) -> Manifest {
    let order = Command::args::<GiveOrder>().description("Tell a living pet to roam, follow or stay");
    let rest_spot = Command::args::<SetRestSpot>().description("Choose where a living pet sleeps");
    let adjust = Command::args::<Adjust>().description("Add to a living pet's needs").permission(ADMIN);
    manifest
        .command("order", order.grant(Grant::Entities))
        .command("rest-spot", rest_spot.grant(Grant::Entities))
        .command("status", Command::args::<Which>().description("See a living pet's needs, and what it is doing"))
        .command("adjust", adjust.grant(Grant::Entities))
        .command("doing", Command::args::<Report>())
}

impl Life {
    pub fn run(&mut self, call: &Call) -> Result<Json> {
        // Requests come before events, so an addition that was made a moment ago may not have been heard of.
        if self.has_unread_additions {
            self.refresh_additions()?;
        }
        // Its owner can be told that it has ended only while its entry is there.
        if let Some(activity) = registering::activity_to_remove(call, &self.additions) {
            self.free_users_of(activity);
        }
        if let Some(outcome) = registering::run(call, &self.additions) {
            self.has_unread_additions = true;
            return outcome;
        }
        let pet = subject(call)?;
        match call.command() {
            "order" => self.give_order(pet, call.args::<GiveOrder>()?.order)?,
            "rest-spot" => orders::set_rest_spot(pet, pet.body()?.world, call.args::<SetRestSpot>()?.at)?,
            "adjust" => self.adjust(pet, &call.args::<Adjust>()?.needs)?,
            "doing" => self.take_report(pet, call)?,
            _ => {}
        }
        self.status(pet)
    }

    /// Changes all of them, or none.
    fn adjust(&mut self, pet: Entity, changes: &Effects) -> Result<()> {
        changes.check_names()?;
        let has_bladder = self.nature_of(pet)?.has_bladder();
        let levels = needs::describe(pet, has_bladder, &self.additions)?;
        let known: Vec<_> = levels.as_object().into_iter().flatten().map(|(name, _)| name.as_str()).collect();
        if let Some(name) = changes.names().find(|name| !known.contains(name)) {
            return Err(Error::new(format!("for `{}`: {}", pet.label()?, words::unknown("need", name, &known))));
        }
        changes.apply_between_turns(pet, has_bladder, &self.additions)
    }

    fn status(&mut self, pet: Entity) -> Result<Json> {
        self.loans.end_if_over(pet)?;
        let has_bladder = self.nature_of(pet)?.has_bladder();
        let is_lent = !pet.matches(&ours())?;
        let Mind { will, memory } = self.minds.get_or_insert_with(pet, Default::default);
        let mut cannot = Vec::from_iter(will.frustrations());
        cannot.extend(memory.pauses.frustrations(&self.additions).into_iter().map(|activity| activity.name.as_str()));
        Ok(json!({
            "needs": needs::describe(pet, has_bladder, &self.additions)?,
            "order": pet.get(&ORDER)?,
            "rest_spot": pet.get(&REST_SPOT)?,
            "activity": doing::other_activity(pet)?.map_or_else(|| pet.get(&ACTIVITY), Ok)?,
            "why": if is_lent { self.loans.why(pet) } else { will.reason() },
            "cannot": cannot,
            "reserved": self.surroundings.reservations.place_held_by(pet),
            "lent": is_lent,
        }))
    }
}

fn subject(call: &Call) -> Result<Entity> {
    let Which { pet: label } = call.args()?;
    let pet = match Entity::find(&label)? {
        Some(pet) if pet.matches(&living())? => pet,
        _ => return Err(Error::new(format!("there is no living pet `{label}`"))),
    };
    match call.player() {
        Some(asker) if pet.get(&attribute::OWNER)? != Some(asker) && !asker.has_permission(ADMIN)? => Err(
            Error::denied(format!("`{}` doesn't own `{label}`, and lacks the permission `{ADMIN}`", asker.label()?)),
        ),
        _ => Ok(pet),
    }
}
