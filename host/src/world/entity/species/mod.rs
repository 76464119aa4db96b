//! The species table: what each kind of entity is like.

mod minecraft_data;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use indexmap::IndexMap;
use serde::Serialize;

use crate::error::{At, Result, bail, error};
use crate::json::{self, Json};
use crate::model::name;
use crate::model::pattern::Pattern;
use crate::model::species::{Habit, Movement, SpeciesDefinition, SpeciesDefinitions};

const MAX_SPECIES: usize = 4096;

/// What the world itself spawns, so every table has them: id, width and height.
const NON_MOBS: &[(&str, f64, f64)] = &[
    ("player", 0.6, 1.8),
    ("item", 0.25, 0.25),
    ("arrow", 0.5, 0.5),
    ("trident", 0.5, 0.5),
    ("snowball", 0.25, 0.25),
    ("fireball", 1.0, 1.0),
    ("small_fireball", 0.3125, 0.3125),
    ("dragon_fireball", 1.0, 1.0),
    ("wither_skull", 0.3125, 0.3125),
    ("wind_charge", 0.3125, 0.3125),
    ("splash_potion", 0.25, 0.25),
    ("shulker_bullet", 0.3125, 0.3125),
];

static BUILT_IN: LazyLock<SpeciesDefinitions> =
    LazyLock::new(|| serde_json::from_str(include_str!("mobs.json")).expect("a test reads the built-in table"));

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct SpeciesId(pub(crate) u16);

impl SpeciesId {
    pub(crate) const PLAYER: Self = Self(0);
    pub(crate) const ITEM: Self = Self(1);
    pub(crate) const ARROW: Self = Self(2);

    pub(crate) fn is_projectile(self) -> bool {
        (Self::ARROW.0..NON_MOBS.len() as u16).contains(&self.0)
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Species {
    pub(crate) id: Arc<str>,
    pub(crate) name: String,
    /// The species at the root of its chain of likenesses.
    pub(crate) like: Option<String>,
    pub(crate) width: f64,
    pub(crate) height: f64,
    pub(crate) speed: f64,
    pub(crate) health: f64,
    pub(crate) movement: Movement,
    pub(crate) mob: bool,
    pub(crate) hostile: bool,
    pub(crate) animal: bool,
    pub(crate) egg: bool,
    #[serde(skip)]
    pub(crate) boss: bool,
    #[serde(skip)]
    pub(crate) fireproof: bool,
    #[serde(skip)]
    pub(crate) drowns: bool,
    #[serde(skip)]
    pub(crate) habits: Vec<Habit>,
    /// Whether it was in the table that the host started with.
    #[serde(skip)]
    pub(crate) is_hosts: bool,
}

impl Species {
    fn plain(id: &str) -> Self {
        Self {
            id: id.into(),
            name: title_case(id),
            like: None,
            width: 0.6,
            height: 1.8,
            speed: 4.3,
            health: 20.0,
            movement: Movement::Walks,
            mob: true,
            hostile: false,
            animal: false,
            egg: true,
            boss: false,
            fireproof: false,
            drowns: true,
            habits: Vec::new(),
            is_hosts: false,
        }
    }

    fn overlay(&mut self, definition: &SpeciesDefinition) {
        macro_rules! overlay {
            ($($field:ident)*) => { $(if let Some(value) = &definition.$field { self.$field.clone_from(value) })* };
        }
        overlay!(name width height speed health movement hostile animal egg boss fireproof drowns habits);
    }

    /// A definition that leaves nothing out.
    fn definition(&self) -> SpeciesDefinition {
        macro_rules! whole {
            ($($field:ident)*) => { SpeciesDefinition { like: self.like.clone(), $($field: Some(self.$field.clone())),* } };
        }
        whole!(name width height speed health movement hostile animal egg boss fireproof drowns habits)
    }
}

fn title_case(id: &str) -> String {
    let bare = id.rsplit(':').next().unwrap_or(id);
    let capitalise = |word: &str| {
        let mut letters = word.chars();
        letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect::<String>()
    };
    bare.split('_').map(capitalise).collect::<Vec<_>>().join(" ")
}

/// The kinds of entity that a host knows. The default holds every mob of Minecraft 26.2.
///
/// A table from a file replaces the default. To add to a host's table, use [`Declare`](crate::Declare).
///
/// ```
/// use petwright::{Host, SpeciesTable};
///
/// let folder = tempfile::tempdir()?;
/// let file = folder.path().join("species.json");
/// std::fs::write(&file, r#"{"corgi": {"height": 0.5}}"#)?;
///
/// let host = Host::builder().species(SpeciesTable::open(&file)?).build()?;
/// assert_eq!(host.species("corgi").unwrap().fields()["height"], 0.5);
/// assert!(host.species("wolf").is_none());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
pub struct SpeciesTable(IndexMap<String, Species, rustc_hash::FxBuildHasher>);

impl Default for SpeciesTable {
    fn default() -> Self {
        Self::of(&BUILT_IN).expect("a test reads the built-in table")
    }
}

impl SpeciesTable {
    /// From the list of the package `minecraft-data`, or from species as a scenario writes them.
    pub(crate) fn from_json(source: Json) -> Result<Self> {
        let definitions = if source.is_array() { minecraft_data::read(source)? } else { json::read(source)? };
        Self::of(&definitions)
    }

    pub(crate) const fn empty() -> Self {
        Self(IndexMap::with_hasher(rustc_hash::FxBuildHasher))
    }

    fn of(definitions: &SpeciesDefinitions) -> Result<Self> {
        if definitions.is_empty() {
            bail!(Invalid, "the table holds no mob");
        }
        let mut table = Self::empty();
        for &(id, width, height) in NON_MOBS {
            table.0.insert(id.into(), Species { width, height, mob: false, egg: false, ..Species::plain(id) });
        }
        table.extend(definitions)?;
        for species in table.0.values_mut() {
            species.is_hosts = true;
        }
        Ok(table)
    }

    /// Adds species, or changes those already there. One may be like another that is listed later.
    pub(crate) fn extend(&mut self, definitions: &SpeciesDefinitions) -> Result<()> {
        if self.0.len() + definitions.len() > MAX_SPECIES {
            bail!(Limit, "the table is over the limit of {MAX_SPECIES} species");
        }
        let mut waiting: IndexMap<_, _> = definitions.iter().map(|(id, entry)| (name::fold(id), entry)).collect();
        while let Some((first, _)) = waiting.first() {
            let is_ready = |entry: &&SpeciesDefinition| {
                entry.like.as_ref().is_none_or(|like| !waiting.contains_key(&name::fold(like)))
            };
            let Some((id, definition)) = waiting.values().position(is_ready).and_then(|next| waiting.get_index(next))
            else {
                return Err(error!(Invalid, "`like` leads round in a circle from `{first}`").at("like").at(first));
            };
            let id = id.clone();
            self.define(&id, definition).at(&id)?;
            waiting.shift_remove(&id);
        }
        Ok(())
    }

    fn define(&mut self, id: &str, definition: &SpeciesDefinition) -> Result<()> {
        name::check("species id", id)?;
        if NON_MOBS.iter().any(|thing| thing.0 == id) {
            bail!(Invalid, "`{id}` is built into the world, and can't be redefined");
        }
        let mut species = match &definition.like {
            Some(like) => {
                let model = &self[self.find(like).at("like")?];
                let like = model.like.clone().or_else(|| Some(model.id.to_string()));
                Species { id: id.into(), name: title_case(id), like, ..model.clone() }
            }
            None => self.0.get(id).cloned().unwrap_or_else(|| Species::plain(id)),
        };
        species.overlay(definition);
        species.is_hosts = self.0.get(id).is_some_and(|old| old.is_hosts);
        self.0.insert(id.into(), species);
        Ok(())
    }

    /// Forgets all that was said of a species. It keeps its number.
    pub(crate) fn make_plain(&mut self, id: &str) {
        let id = name::fold(id);
        if let Some(species) = self.0.get_mut(&*id) {
            *species = Species::plain(&id);
        }
    }

    /// Leaves a species only the habits that touch nothing but the mob itself. Returns whether it had others.
    pub(crate) fn remove_outward_habits(&mut self, id: &str) -> bool {
        let Some(species) = self.0.get_mut(&*name::fold(id)) else { return false };
        let count_before = species.habits.len();
        species.habits.retain(|habit| matches!(habit, Habit::FleeRain {} | Habit::BurnByDay {}));
        species.habits.len() < count_before
    }

    /// What another table would need, to hold these species and those that they are like.
    pub(crate) fn definitions_of(&self, ids: &BTreeSet<&str>) -> SpeciesDefinitions {
        let models: BTreeSet<_> = ids.iter().filter_map(|&id| self.0.get(id)?.like.as_deref()).collect();
        let needed = self.iter().filter(|species| ids.contains(&*species.id) || models.contains(&*species.id));
        needed
            .filter(|species| NON_MOBS.iter().all(|thing| thing.0 != &*species.id))
            .map(|species| (species.id.to_string(), species.definition()))
            .collect()
    }

    pub(crate) fn get(&self, id: &str) -> Option<SpeciesId> {
        self.0.get_index_of(&*name::fold(id)).map(|index| SpeciesId(index as u16))
    }

    pub(crate) fn find(&self, id: &str) -> Result<SpeciesId> {
        self.get(id).ok_or_else(|| name::unknown("species", id, self.0.keys()))
    }

    /// Refuses a pattern for an unknown species. Under `not` or `any` it may name one of another table, so there
    /// only a slip is refused.
    pub(crate) fn check_pattern(&self, pattern: &Pattern) -> Result<()> {
        pattern.check_leaves(|test| {
            if let Some(id) = test.text()
                && self.get(id).is_none()
                && (pattern.plain_text().is_some() || name::one_slip_from(id, self.0.keys()).is_some())
            {
                self.find(id)?;
            }
            Ok(())
        })
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = &Species> {
        self.0.values()
    }
}

impl std::ops::Index<SpeciesId> for SpeciesTable {
    type Output = Species;

    fn index(&self, id: SpeciesId) -> &Species {
        &self.0[usize::from(id.0)]
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_built_in_table_has_every_mob_and_all_that_their_habits_name() {
        let table = SpeciesTable::default();
        assert_eq!(table.iter().filter(|species| species.mob).count(), 90);
        for habit in table.iter().flat_map(|species| &species.habits) {
            if let Habit::Shoot { projectile: id } | Habit::Transform { into: id, .. } = habit {
                assert!(table.get(id).is_some(), "{id}");
            }
        }
    }
}
