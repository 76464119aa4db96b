//! What an item is: as the game says, or else a guest that may, or else Minecraft's table.

use std::collections::BTreeMap;

use indexmap::IndexMap;

use super::{Noun, may_define};
use crate::error::{At, Result, bail};
use crate::model::block::{ItemTrait, trait_in};
use crate::model::name;
use crate::world::World;
use crate::world::terrain::minecraft;

const MAX_FROM_GAME: usize = 65_536;

/// By each item's name, as it was written.
pub(crate) type DeclaredItemTraits = IndexMap<String, Vec<ItemTrait>>;

/// By each item's folded name.
pub(super) struct ItemTraits {
    from_game: BTreeMap<String, Vec<ItemTrait>>,
    from_guests: BTreeMap<String, Vec<ItemTrait>>,
    from_table: BTreeMap<&'static str, [ItemTrait; 1]>,
}

impl Default for ItemTraits {
    fn default() -> Self {
        let from_table = minecraft::foods().map(|food| (food, [ItemTrait::Food])).collect();
        Self { from_game: BTreeMap::new(), from_guests: BTreeMap::new(), from_table }
    }
}

/// Whether a list of names and traits, such as `["bone", "#food"]`, covers an item.
pub(crate) fn item_matches(world: &World, item: &str, entries: &[String]) -> bool {
    let ItemTraits { from_game, from_guests, from_table } = &world.declarations.items;
    let item = name::fold(item);
    let declared = from_game.get(&*item).or(from_guests.get(&*item)).map(Vec::as_slice);
    let traits = declared.or(from_table.get(&*item).map(|traits| &traits[..])).unwrap_or_default();
    let covers = |entry: &str| entry == item || trait_in(entry).is_some_and(|wanted| traits.contains(&wanted));
    entries.iter().any(|entry| covers(&name::fold(entry)))
}

pub(crate) fn check_games(world: &World, declared: &DeclaredItemTraits) -> Result<()> {
    let known = &world.declarations.items.from_game;
    let mut count = known.len();
    for item in declared.keys() {
        let folded = name::check_and_fold("item's name", item).map_err(|error| error.at_key(item)).at("item_traits")?;
        count += usize::from(!known.contains_key(&*folded));
    }
    if count > MAX_FROM_GAME {
        bail!(Limit, "this is over the limit of {MAX_FROM_GAME} items with traits");
    }
    Ok(())
}

/// They must have passed [`check_games`].
pub(crate) fn add_games(world: &mut World, declared: &DeclaredItemTraits) {
    world.declarations.items.from_game.extend(declared.iter().map(folded));
}

pub(crate) fn games(world: &World) -> DeclaredItemTraits {
    world.declarations.items.from_game.clone().into_iter().collect()
}

/// Takes what each loaded guest says of the items that it may define.
pub(super) fn combine(world: &mut World) {
    let mut from_guests = BTreeMap::<_, Vec<_>>::new();
    for (&guest, loaded) in &world.declarations.guests {
        let allowed = loaded.in_force.item_traits.iter().filter(|(item, _)| may_define(world, guest, Noun::Item, item));
        for (item, traits) in allowed.map(folded) {
            from_guests.entry(item).or_default().extend(traits);
        }
    }
    world.declarations.items.from_guests = from_guests;
}

fn folded((item, traits): (&String, &Vec<ItemTrait>)) -> (String, Vec<ItemTrait>) {
    let mut traits = traits.clone();
    traits.dedup();
    (name::fold(item).into_owned(), traits)
}
