//! What other owners have added: needs, activities, furniture and food.
//!
//! The host keeps each as an entry stamped with its owner, and says when they change. This is a copy of those.

pub mod activity;
pub mod effects;
pub mod food;
pub mod furniture;
pub mod need;
mod patterns;
pub mod registering;
pub mod words;

use std::collections::BTreeMap;
use std::ops::Deref;
use std::rc::Rc;

use petwright_sdk::service::{self, Entry};
use petwright_sdk::{Entity, Json, Result, fold_name, log};
use serde::de::DeserializeOwned;

use self::activity::NewActivity;
use self::food::NewFood;
use self::furniture::NewFurniture;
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

/// One owner's addition.
pub struct Addition<T> {
    /// Its condition is the pattern `pets`.
    pub entry: Entry<Json>,
    /// Its name, in the one spelling.
    pub key: String,
    terms: T,
}

impl<T> Deref for Addition<T> {
    type Target = T;

    fn deref(&self) -> &T {
        &self.terms
    }
}

impl<T: Addable> Addition<T> {
    fn read(entry: Entry<Json>) -> Option<Self> {
        let terms = T::deserialize(&entry.data).map_err(Into::into).and_then(|terms| terms.check().map(|()| terms));
        let complain = |error: &_| {
            log::warn(&format!("the {} `{}` of `{}` is passed over: {error}", T::NOUN, entry.key, entry.owner));
        };
        let terms = terms.inspect_err(complain).ok()?;
        Some(Self { key: fold_name(terms.name()), entry, terms })
    }

    /// An entry that has just gone, or a pattern that can't be tested, fits no pet.
    fn fits(&self, pet: Entity) -> bool {
        self.entry.holds_for(pet) == Ok(true)
    }
}

/// The additions of one sort: the lowest priority number first, and then by name, so the order of loading never matters.
pub struct Layers<T>(Vec<Rc<Addition<T>>>);

impl<T> Default for Layers<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T: Addable> Layers<T> {
    /// Returns the ids of those that have gone or changed.
    fn refresh(&mut self) -> Result<Vec<u64>> {
        let entries = service::entries::<Json>(&T::topic())?;
        let mut before: BTreeMap<_, _> = self.0.drain(..).map(|addition| (addition.entry.id, addition)).collect();
        let mut counts = BTreeMap::<String, usize>::new();
        for entry in entries {
            let count = counts.entry(entry.owner.clone()).or_default();
            *count += 1;
            if *count > T::MOST_PER_OWNER {
                continue;
            }
            let is_same = |old: &Rc<Addition<T>>| old.entry.data == entry.data && old.entry.priority == entry.priority;
            if before.get(&entry.id).is_some_and(is_same) {
                self.0.extend(before.remove(&entry.id));
            } else {
                self.0.extend(Addition::read(entry).map(Rc::new));
            }
        }
        self.0.sort_by_cached_key(|addition| {
            (addition.entry.priority, addition.key.clone(), addition.entry.owner.clone())
        });
        Ok(before.into_keys().collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn iter(&self) -> impl Iterator<Item = &Rc<Addition<T>>> {
        self.0.iter()
    }

    /// The top layer of this name, whichever pets it is for.
    pub fn named(&self, key: &str) -> Option<&Rc<Addition<T>>> {
        self.iter().find(|addition| addition.key == key)
    }

    /// The top layer of this name, of those that are for this pet.
    pub fn named_for(&self, key: &str, pet: Entity) -> Option<&Rc<Addition<T>>> {
        self.iter().find(|addition| addition.key == key && addition.fits(pet))
    }

    /// Whether this is the layer of its name that counts for this pet.
    pub fn is_in_force(&self, addition: &Addition<T>, pet: Entity) -> bool {
        self.named_for(&addition.key, pet).is_some_and(|top| top.entry.id == addition.entry.id)
    }

    /// For each name, the layer that counts for this pet.
    pub fn in_force_for(&self, pet: Entity) -> Vec<&Rc<Addition<T>>> {
        let mut found: Vec<&Rc<Addition<T>>> = Vec::new();
        for addition in self.iter() {
            if found.iter().all(|top| top.key != addition.key) && addition.fits(pet) {
                found.push(addition);
            }
        }
        found
    }
}

#[derive(Default)]
pub struct Additions {
    pub needs: Layers<NewNeed>,
    pub activities: Layers<NewActivity>,
    pub furniture: Layers<NewFurniture>,
    pub foods: Layers<NewFood>,
    /// Each activity's `when`, by owner and name. It is an entry too, so that its owner pays for the testing.
    conditions: BTreeMap<String, BTreeMap<String, Entry<Json>>>,
}

impl Additions {
    /// Reads them afresh. Returns the ids of those that have gone or changed, which no pet may go on using.
    pub fn refresh(&mut self) -> Result<Vec<u64>> {
        self.conditions.clear();
        for entry in service::entries::<Json>(activity::WHEN_TOPIC)? {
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
