//! The same intents, given a call at a time or in batches.

use petwright_sdk::{Intents, Json, Result, Vec3, json};
use serde::Deserialize;

#[derive(Deserialize)]
pub struct Order {
    how: How,
    intents: Vec<(String, Intent)>,
    /// How often to give them all.
    times: usize,
}

#[derive(Deserialize, PartialEq)]
#[serde(rename_all = "snake_case")]
enum How {
    Singly,
    Batched,
    /// In batches, without asking what was refused.
    Dropped,
}

#[derive(Clone, Copy, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Intent {
    Go(Vec3, f64, f64),
    Halt,
    Look(Vec3),
    Place(Vec3, f64),
}

/// Returns whose intents were refused, and why.
pub fn obey(Order { how, intents, times }: Order) -> Result<Json> {
    let intents = intents.iter().map(|(id, intent)| Ok((crate::find(id)?, *intent))).collect::<Result<Vec<_>>>()?;
    let (mut batch, mut refused) = (Intents::new(), Vec::new());
    for &(entity, intent) in intents.iter().cycle().take(intents.len() * times) {
        if how == How::Singly {
            let outcome = match intent {
                Intent::Go(to, speed, within) => entity.go_within(to, speed, within),
                Intent::Halt => entity.halt(),
                Intent::Look(at) => entity.look(at),
                Intent::Place(at, yaw) => entity.place(at, yaw),
            };
            refused.extend(outcome.err().map(|error| (entity, error)));
        } else {
            match intent {
                Intent::Go(to, speed, within) => batch.go_within(entity, to, speed, within),
                Intent::Halt => batch.halt(entity),
                Intent::Look(at) => batch.look(entity, at),
                Intent::Place(at, yaw) => batch.place(entity, at, yaw),
            }
        }
    }
    if how == How::Batched {
        refused = batch.finish();
    }
    refused.into_iter().map(|(entity, error)| Ok(json!([entity.label()?, error.to_string()]))).collect()
}
