//! Which species can be pets. It is computed from the host's table, so a new species needs no rebuild.

use petwright_sdk::world::{Species, SpeciesIndex};
use petwright_sdk::{Entity, Error, Json, Result, attribute, json};

use crate::config::Config;

pub const KEY_PREFIX: &str = "entity.minecraft.";

const NEVER_PETS: &[(&str, &str)] = &[
    ("ender_dragon", "its model can't be scaled"),
    ("warden", "it darkens the sight of players nearby"),
    ("elder_guardian", "it tires players nearby"),
    ("giant", "it is twelve blocks tall, and can't follow"),
    ("shulker", "it is immobile, and teleports by itself"),
    ("wandering_trader", "it despawns on a timer"),
    ("trader_llama", "it despawns on a timer"),
    ("pufferfish", "it is poisonous"),
    ("copper_golem", "it moves items about, and becomes a block"),
];

pub struct Catalogue {
    /// In the table's order, each with why it is left out, if it is.
    table: Vec<(Species, Option<&'static str>)>,
}

impl Catalogue {
    pub fn new(config: &Config) -> Result<Self> {
        let exclusion = |species: &Species| match NEVER_PETS.iter().find(|(id, _)| species.counts_as(id)) {
            _ if !species.mob => Some("it is not a mob"),
            Some((_, reason)) => Some(*reason),
            None => config.exclude.iter().any(|id| species.counts_as(id)).then_some("this server's config excludes it"),
        };
        let all = Species::all()?;
        let exclusions: Vec<_> = all.iter().map(exclusion).collect();
        Ok(Self { table: all.into_iter().zip(exclusions).collect() })
    }

    pub fn ids(&self) -> impl Iterator<Item = &str> {
        self.table.iter().map(|(species, _)| species.id.as_str())
    }

    pub fn species(&self, index: SpeciesIndex) -> Option<&Species> {
        self.table.get(index.0).map(|(species, _)| species)
    }

    /// The species, if this player may have it. Otherwise the error says why not.
    pub fn allow(&self, id: &str, player: Entity, config: &Config) -> Result<&Species> {
        let permission = permission_for(id, config);
        match self.table.iter().find(|(species, _)| species.id == id) {
            None => Err(Error::new(format!("there is no species `{id}`"))),
            Some((_, Some(reason))) => Err(Error::new(format!("`{id}` can't be a pet: {reason}"))),
            Some((species, None)) if player.has_permission(&permission)? => Ok(species),
            Some(_) => Err(Error::denied(format!("`{}` lacks the permission `{permission}`", player.label()?))),
        }
    }

    pub fn menu(&self, player: Entity, config: &Config) -> Result<Vec<Json>> {
        let locale = player.get(&attribute::LOCALE)?.to_lowercase().replace('-', "_");
        let language = locale.split('_').next().unwrap_or_default();
        let mut pets: Vec<_> =
            self.table.iter().filter(|(_, exclusion)| exclusion.is_none()).map(|(species, _)| species).collect();
        pets.sort_by_cached_key(|species| species.name.to_lowercase());

        let entry = |Species { id, name, egg, .. }: &Species| {
            let key = format!("{KEY_PREFIX}{id}");
            let mut names = [&*locale, language].into_iter().filter_map(|locale| config.translations.get(locale));
            Ok(json!({
                "id": id,
                "name": names.find_map(|names| names.0.get(id).or(names.0.get(&key))).unwrap_or(name),
                "key": key,
                "icon": if *egg { format!("{id}_spawn_egg") } else { "name_tag".into() },
                "allowed": player.has_permission(&permission_for(id, config))?,
            }))
        };
        pets.into_iter().map(entry).collect()
    }
}

fn permission_for(species: &str, config: &Config) -> String {
    config.permission(&format!("pet.{species}"))
}
