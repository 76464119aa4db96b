//! What each species does: the table in `species.json`, with the config's entries laid over it.

use std::collections::BTreeMap;

use petwright_sdk::world::{Movement, Species};
use petwright_sdk::{Error, Result};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::furniture::Furniture;
use crate::units::Name;

/// The least speed that a pet is sent at, in blocks a second. The host refuses 0.
pub const CRAWL: f64 = 0.01;

/// A row of the table. What it leaves out comes from the species that it is like.
#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Entry {
    /// A species of the built-in table to take after.
    like: Option<Name>,
    sleep_pose: Option<Name>,
    /// What it sleeps on. With none, it sleeps on the spot.
    beds: Option<Vec<Bed>>,
    /// Where it goes to the toilet, the favourite first. With none, it has no bladder.
    toilets: Option<Vec<Toilet>>,
    /// What it does besides eating, drinking, sleeping and following.
    activities: Option<Vec<Habit>>,
    sounds: Option<Sounds>,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[allow(clippy::enum_variant_names, reason = "these are the blocks' names")]
pub enum Bed {
    PetBed,
    BirdPerch,
    CatTree,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Toilet {
    LitterBox,
    PeePad,
    Outside,
}

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
pub enum Habit {
    Circle,
    Knead,
    Twitch,
    Groom,
    ScratchEar,
    ScratchPost,
    Lounge,
    Play,
    Perch,
    Shoulder,
    Mimic,
    WaitAtDoor,
    Walk,
}

#[derive(Clone, Default, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sounds {
    /// As it circles or kneads.
    pub settling: Option<Name>,
    pub lying_down: Option<Name>,
    pub petted: Option<Name>,
    /// Hungry or thirsty on a shoulder.
    pub begging: Option<Name>,
    /// Only a species with this sound lets its owner know that it wants out.
    pub at_door: Option<Name>,
}

/// All that is known of one species.
pub struct Nature {
    pub id: String,
    pub speed: f64,
    pub flies: bool,
    pub sleep_pose: String,
    pub beds: Vec<Bed>,
    pub toilets: Vec<Toilet>,
    pub sounds: Sounds,
    habits: Vec<Habit>,
}

type Entries = BTreeMap<String, Entry>;

fn built_in() -> Entries {
    serde_json::from_str(include_str!("species.json")).expect("the built-in table is well formed")
}

/// The species that have a bladder whatever the config says.
pub fn with_bladders() -> impl Iterator<Item = String> {
    built_in().into_iter().filter(|(_, entry)| entry.toilets.is_some()).map(|(id, _)| id)
}

impl Nature {
    /// One for each of the host's species, in its order.
    pub fn of_all(configured: &Entries) -> Result<Vec<Self>> {
        let built_in = built_in();
        for (id, entry) in configured {
            if let Some(Name(like)) = entry.like.as_ref().filter(|like| !built_in.contains_key(&like.0)) {
                let known = built_in.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
                let message = format!("`{id}` can't be like `{like}`, which isn't one of: {known}");
                return Err(Error::in_config(format!("/species/{id}/like"), message));
            }
        }
        Ok(Species::all()?.iter().map(|species| Self::of(species, &built_in, configured)).collect())
    }

    fn of(species: &Species, built_in: &Entries, configured: &Entries) -> Self {
        let own = configured.get(&species.id);
        let like = own.and_then(|own| own.like.as_ref()).map(|like| &like.0);
        let model = like.or(species.like.as_ref()).unwrap_or(&species.id);
        let layers = || [own, configured.get(model), built_in.get(model)].into_iter().flatten();
        Self {
            id: species.id.clone(),
            speed: species.speed.max(CRAWL),
            flies: species.movement != Movement::Walks,
            sleep_pose: layers().find_map(|layer| layer.sleep_pose.clone()).map_or("lying".into(), |pose| pose.0),
            beds: layers().find_map(|layer| layer.beds.clone()).unwrap_or_default(),
            toilets: layers().find_map(|layer| layer.toilets.clone()).unwrap_or_default(),
            sounds: layers().find_map(|layer| layer.sounds.clone()).unwrap_or_default(),
            habits: layers().find_map(|layer| layer.activities.clone()).unwrap_or_default(),
        }
    }

    pub fn does(&self, habit: Habit) -> bool {
        self.habits.contains(&habit)
    }

    /// Whether it sleeps on this, or goes to the toilet there.
    pub fn uses(&self, furniture: Furniture) -> bool {
        match furniture {
            Furniture::LitterBox => self.toilets.contains(&Toilet::LitterBox),
            Furniture::PeePad => self.toilets.contains(&Toilet::PeePad),
            _ => self.beds.iter().any(|bed| Furniture::from(*bed) == furniture),
        }
    }

    pub fn has_bladder(&self) -> bool {
        !self.toilets.is_empty()
    }
}
