//! Giving living pets new needs, activities, furniture and food. `docs/extending-life.md` lists the keys of each.
//!
//! Call these on every start. They work whether or not the guest `life` is loaded yet, and a refusal is logged.
//!
#![doc = example!("digger")]

use serde::Deserialize;

use crate::service::{self, send_when_loaded};
use crate::{Cell, Entity, Guest, Json, Result, json};

const LIFE: &str = "life";

/// Adds a need, or replaces this guest's need of that name.
pub fn add_need(need: Json) -> Result<()> {
    send_when_loaded(LIFE, "add-need", &need)
}

/// Adds an activity, or replaces this guest's activity of that name. Add the needs that it names first.
pub fn add_activity(activity: Json) -> Result<()> {
    send_when_loaded(LIFE, "add-activity", &activity)
}

/// Makes a kind of block a bed, a bowl or a toilet.
pub fn add_furniture(furniture: Json) -> Result<()> {
    send_when_loaded(LIFE, "add-furniture", &furniture)
}

/// Makes an item a food or a treat.
pub fn add_food(food: Json) -> Result<()> {
    send_when_loaded(LIFE, "add-food", &food)
}

/// Makes a closure one of an activity's callbacks. Put the result under `wants`, `on_start` or `on_end`.
///
/// For `wants` it may only read, and answers with a `bool`, or an object of `why` and `entity`.
pub fn callback<G: Guest, A: serde::Serialize>(
    name: &str,
    run: impl Fn(&mut G, Occasion) -> Result<A> + 'static,
) -> Json {
    service::callback(LIFE, name, run);
    json!({"callback": name})
}

/// What an activity's [`callback`] is asked or told about.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct Occasion {
    /// The activity's name.
    pub activity: String,
    pet: Party,
    entity: Option<Party>,
    /// The block that the pet went to.
    pub block: Option<Cell>,
    /// For `on_end`: whether it ran its whole length.
    #[serde(default)]
    pub finished: bool,
}

#[derive(Clone, Debug, Deserialize)]
struct Party {
    id: u64,
}

impl Occasion {
    /// The pet. By the end it may have gone.
    pub fn pet(&self) -> Entity {
        Entity(self.pet.id)
    }

    /// The entity that the pet went to.
    pub fn entity(&self) -> Option<Entity> {
        self.entity.as_ref().map(|party| Entity(party.id))
    }
}
