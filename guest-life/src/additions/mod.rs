//! What other owners have added: needs, activities, furniture and food.
//!
//! The host keeps each as an entry stamped with its owner, and says when they change. This is a copy of those.

pub mod activity;
pub mod effects;
pub mod food;
pub mod furniture;
mod layers;
pub mod need;
mod patterns;
pub mod registering;
pub mod words;

use std::collections::BTreeMap;

use petwright_sdk::service::{self, Entry};
use petwright_sdk::{Entity, Result};
use serde::de::{DeserializeOwned, IgnoredAny};

use self::activity::NewActivity;
use self::food::NewFood;
use self::furniture::NewFurniture;
pub use self::layers::{Addition, Layers};
use self::need::NewNeed;
use crate::NAME;

/// One sort of thing that can be added.
pub trait Addable: DeserializeOwned {
    const NOUN: &str;
    /// How many one owner may add. Pets weigh them all at this guest's expense.
    const MOST_PER_OWNER: usize;

    /// Additions with the same name are layers of one thing.
    fn name(&self) -> &str;

    /// Refuses what makes no sense. An entry can be made without the command, so this can't rely on the schema.
    fn check(&self) -> Result<()>;

    fn topic() -> String {
        format!("{NAME}/{}", Self::NOUN)
    }
}

#[derive(Default)]
pub struct Additions {
    pub needs: Layers<NewNeed>,
    pub activities: Layers<NewActivity>,
    pub furniture: Layers<NewFurniture>,
    pub foods: Layers<NewFood>,
    /// Each activity's `when`, by owner and name. It is an entry too, so that its owner pays for the testing.
    conditions: BTreeMap<String, BTreeMap<String, Entry<IgnoredAny>>>,
}

impl Additions {
    /// Reads them afresh. Returns the ids of those that have gone or changed, which no pet may go on using.
    pub fn refresh(&mut self) -> Result<Vec<u64>> {
        self.conditions.clear();
        for entry in service::entries(activity::WHEN_TOPIC)? {
            self.conditions.entry(entry.owner.clone()).or_default().insert(entry.key.clone(), entry);
        }
        let outdated =
            [self.needs.refresh()?, self.activities.refresh()?, self.furniture.refresh()?, self.foods.refresh()?];
        Ok(outdated.concat())
    }

    /// Whether a pet meets an activity's `when`, if it has one.
    pub fn is_time_for(&self, activity: &Addition<NewActivity>, pet: Entity) -> bool {
        let condition = || self.conditions.get(&activity.entry.owner)?.get(&activity.key);
        activity.when.is_none() || condition().is_some_and(|condition| condition.holds_for(pet) == Ok(true))
    }
}
