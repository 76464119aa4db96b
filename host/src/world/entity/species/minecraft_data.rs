//! Reads the `entities.json` files of the npm package `minecraft-data`, whose fields mean different
//! things from version to version.

use schemars::JsonSchema;
use serde::Deserialize;

use super::{BUILT_IN, NON_MOBS};
use crate::error::{At, Result};
use crate::json::{self, Json};
use crate::model::name;
use crate::model::species::{Habit, Movement, SpeciesDefinition, SpeciesDefinitions};

/// Entities that some versions list as mobs with no category, or (1.14) as hostile mobs.
const MISLISTED_AS_MOBS: &[&str] = &[
    "area_effect_cloud",
    "armor_stand",
    "boat",
    "chest_boat",
    "egg",
    "end_crystal",
    "ender_pearl",
    "evoker_fangs",
    "experience_bottle",
    "experience_orb",
    "eye_of_ender",
    "falling_block",
    "firework_rocket",
    "fishing_bobber",
    "item_frame",
    "leash_knot",
    "lightning_bolt",
    "llama_spit",
    "painting",
    "potion",
    "spectral_arrow",
    "tnt",
];

/// The files carry more keys than these, and more with each version.
#[derive(Deserialize, JsonSchema)]
struct ListedEntity {
    name: String,
    #[serde(rename = "displayName")]
    display_name: Option<String>,
    #[serde(rename = "type")]
    class: Option<String>,
    category: Option<String>,
    #[schemars(range(min = 0, max = 64))]
    width: Option<f64>,
    #[schemars(range(min = 0, max = 64))]
    height: Option<f64>,
}

pub(super) fn read(source: Json) -> Result<SpeciesDefinitions> {
    let mut definitions = SpeciesDefinitions::new();
    for (index, entry) in json::read::<Vec<ListedEntity>>(source)?.into_iter().enumerate() {
        let id = snake_case(&entry.name);
        name::check("name", &id).at("name").at(index)?;
        if let Some(definition) = entry.into_mob(&id) {
            definitions.entry(id).or_insert(definition);
        }
    }
    Ok(definitions)
}

impl ListedEntity {
    fn into_mob(self, id: &str) -> Option<SpeciesDefinition> {
        let class = name::fold(self.class.as_deref().unwrap_or_default());
        let category = name::fold(self.category.as_deref().unwrap_or_default());
        let known = BUILT_IN.get(id);
        let is_mob = match (&*class, &*category) {
            ("object", _) => false,
            _ if known.is_some() => true,
            _ if MISLISTED_AS_MOBS.contains(&id)
                || id.ends_with("minecart")
                || NON_MOBS.iter().any(|thing| thing.0 == id) =>
            {
                false
            }
            ("other" | "projectile" | "living" | "player", _) => false,
            ("animal" | "hostile" | "ambient" | "passive" | "water_creature", _) => true,
            (_, "hostile_mobs" | "passive_mobs" | "npcs") | ("mob", "" | "unknown") => true,
            _ => false,
        };
        let hostile = class == "hostile" || category == "hostile_mobs";
        let traits = known.cloned().unwrap_or_else(|| SpeciesDefinition {
            hostile: Some(hostile),
            animal: Some(!hostile && class == "animal"),
            movement: (class == "water_creature").then_some(Movement::Direct),
            drowns: Some(class != "water_creature"),
            habits: hostile.then(|| vec![Habit::Hit { damage: 3.0 }]),
            ..SpeciesDefinition::default()
        });
        // Where a size wasn't known, the files have null or 0.
        let size = |listed: Option<f64>| listed.filter(|size| *size >= 0.01);
        is_mob.then(|| SpeciesDefinition {
            name: self.display_name.filter(|name| !name.trim().is_empty()),
            width: size(self.width).or(traits.width),
            height: size(self.height).or(traits.height),
            ..traits
        })
    }
}

/// Before 1.11 the names are written `CaveSpider`, and one file has a stray brace in a name.
fn snake_case(listed: &str) -> String {
    let mut spaced = String::new();
    for letter in listed.trim_end_matches('}').chars() {
        if letter.is_uppercase() && spaced.ends_with(char::is_lowercase) {
            spaced.push('_');
        }
        spaced.push(letter);
    }
    name::fold(&spaced).into_owned()
}
