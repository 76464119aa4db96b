//! Whose each species, block, item and attribute is. Declaring a name isn't enough, since anyone can declare any.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::Declarations;
use crate::model::name;
use crate::world::entity::AttributeType;
use crate::world::terrain::Blocks;
use crate::world::{World, sim};

/// Any name can be placed or held with no declaration, so these are the host's even before they turn up.
static COMMON_BLOCKS_AND_ITEMS: LazyLock<BTreeSet<String>> = LazyLock::new(|| {
    let mut names: BTreeSet<_> = Blocks::of_host().names().map(String::from).collect();
    names.extend(sim::minecraft_names().map(String::from));
    names
});

/// What a name is the name of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize, Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Noun {
    Attribute,
    Species,
    Block,
    Item,
}

/// The text is folded.
type Name = (Noun, String);

/// Each name that is in use, with its guest if it has one.
pub(crate) type SavedAuthors = Vec<(Noun, String, Option<String>)>;

#[derive(Clone, PartialEq)]
enum Author {
    /// By its folded name.
    Guest(String),
    /// Several guests declared it, or it was in the world before any did.
    Nobody,
    /// The host or the game. It never becomes a guest's.
    Game,
}

#[derive(Default)]
pub(super) struct Authors {
    by_name: BTreeMap<Name, Author>,
    /// Guests are admitted before a snapshot's entities are back. Until then, these stand for what those use.
    names_being_restored: BTreeSet<Name>,
    types_being_restored: IndexMap<String, AttributeType>,
}

impl Authors {
    pub(super) fn is_by(&self, guest: &str, noun: Noun, name: &str) -> bool {
        let author = self.by_name.get(&(noun, name::fold(name).into_owned()));
        matches!(author, Some(Author::Guest(author)) if name::same(author, guest))
    }

    /// Keeps the names that are left out, as they may yet come into use.
    pub(super) fn update(&mut self, newer: Self) {
        self.by_name.retain(|(noun, _), _| *noun != Noun::Item);
        self.by_name.extend(newer.by_name);
    }

    /// The guest whose name this would no longer be, if the game declared it.
    pub(super) fn would_lose_to_game(&self, noun: Noun, name: &str) -> Option<&str> {
        let Author::Guest(guest) = self.by_name.get(&(noun, name::fold(name).into_owned()))? else { return None };
        // A scenario may well adjust a guest's species, and the prefix shows that it means that one.
        let is_adjusted = noun == Noun::Species && has_prefix_of(guest, name);
        (!is_adjusted).then_some(guest)
    }

    /// Returns whether that took it from a guest.
    pub(super) fn give_to_game(&mut self, noun: Noun, name: &str) -> bool {
        let is_taken = self.would_lose_to_game(noun, name).is_some();
        let author = self.by_name.entry((noun, name::fold(name).into_owned())).or_insert(Author::Game);
        if is_taken || *author == Author::Nobody {
            *author = Author::Game;
        }
        is_taken
    }

    pub(super) fn type_being_restored(&self, attribute: &str) -> Option<&AttributeType> {
        self.types_being_restored.get(&*name::fold(attribute))
    }
}

/// Whether it is a block or an item of the host's or of Minecraft's.
pub(super) fn is_common_name(folded: &str) -> bool {
    COMMON_BLOCKS_AND_ITEMS.contains(folded)
}

pub(super) fn has_prefix_of(guest: &str, name: &str) -> bool {
    name::fold(name).split_once(':').is_some_and(|(prefix, _)| name::same(prefix, guest))
}

/// Whose each name that the guests declare is, or would be once `newcomer` was loaded or reloaded.
pub(super) fn judge(world: &World, newcomer: Option<(&str, &Declarations)>) -> Authors {
    let mut guests = Vec::from_iter(newcomer);
    for (&guest, loaded) in &world.declarations.guests {
        let guest: &str = world.guest_name(guest);
        if newcomer.is_none_or(|(newcomer, _)| !name::same(newcomer, guest)) {
            guests.push((guest, &*loaded.asked));
        }
    }
    let mut declarers = BTreeMap::<Name, BTreeSet<&str>>::new();
    for (guest, declarations) in guests {
        for (noun, name) in declarations.names() {
            declarers.entry((noun, name::fold(name).into_owned())).or_default().insert(guest);
        }
    }

    let in_use = names_in_use(world);
    let mut authors = Authors::default();
    for (name, declarers) in declarers {
        let author = author_of(world, &name, &declarers, in_use.contains(&name));
        authors.by_name.insert(name, author);
    }
    authors
}

fn author_of(world: &World, name: &Name, declarers: &BTreeSet<&str>, is_in_use: bool) -> Author {
    let (noun, text) = (name.0, name.1.as_str());
    let known = world.declarations.authors.by_name.get(name);
    if known == Some(&Author::Game) || is_hosts(world, noun, text) {
        return Author::Game;
    }
    if let Some(guest) = declarers.iter().find(|guest| has_prefix_of(guest, text)) {
        return Author::Guest(name::fold(guest).into_owned());
    }
    if is_in_use && let Some(known) = known {
        return known.clone();
    }
    let was_there_first = match noun {
        Noun::Block => is_in_use && !world.worlds.blocks.is_declared(text),
        // No game declares its items, so only the prefix tells of them.
        Noun::Item => text.contains(':'),
        Noun::Attribute | Noun::Species => false,
    };
    match declarers.first() {
        Some(guest) if declarers.len() == 1 && !was_there_first => Author::Guest(name::fold(guest).into_owned()),
        _ => Author::Nobody,
    }
}

fn is_hosts(world: &World, noun: Noun, name: &str) -> bool {
    let species = &world.entities.species;
    match noun {
        // No manifest gets to declare one of the host's.
        Noun::Attribute => false,
        Noun::Species => species.get(name).is_some_and(|id| species[id].is_hosts),
        Noun::Block | Noun::Item => is_common_name(name),
    }
}

/// The species that have an entity, the blocks that have been placed, and the attributes that have a value.
fn names_in_use(world: &World) -> BTreeSet<Name> {
    let entities = &world.entities;
    let mut names = world.declarations.authors.names_being_restored.clone();
    let species: BTreeSet<_> = entities.iter_with_dormant().map(|body| &*entities.species[body.species].id).collect();
    names.extend(species.into_iter().map(|id| (Noun::Species, id.to_owned())));
    names.extend(world.worlds.blocks.palette().map(|block| (Noun::Block, block.kind.to_string())));
    for (id, attribute) in entities.attributes.iter() {
        if attribute.is_from_guest() && entities.has_any_stored(id) {
            names.insert((Noun::Attribute, attribute.name.clone()));
        }
    }
    names
}

pub(crate) fn save_authors(world: &World) -> SavedAuthors {
    let mut saved = Vec::new();
    for name in names_in_use(world) {
        match world.declarations.authors.by_name.get(&name) {
            Some(Author::Guest(guest)) => saved.push((name.0, name.1, Some(guest.clone()))),
            Some(Author::Nobody | Author::Game) => saved.push((name.0, name.1, None)),
            None => {}
        }
    }
    saved
}

/// For before any guest is admitted. [`finish_restoring_authors`] must follow once the entities are back.
pub(crate) fn restore_authors(world: &mut World, saved: &SavedAuthors, types: &IndexMap<String, AttributeType>) {
    let authors = &mut world.declarations.authors;
    for (noun, name, guest) in saved {
        authors.by_name.insert((*noun, name.clone()), guest.clone().map_or(Author::Nobody, Author::Guest));
        authors.names_being_restored.insert((*noun, name.clone()));
    }
    authors.types_being_restored = types.clone();
}

pub(crate) fn finish_restoring_authors(world: &mut World) {
    world.declarations.authors.names_being_restored.clear();
    world.declarations.authors.types_being_restored.clear();
}
