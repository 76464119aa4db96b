//! Whose look each species, block and item has.

use indexmap::IndexMap;

use super::authors::{Noun, has_prefix_of, is_common_name};
use super::{Declarations, is_own, may_define};
use crate::error::{At, Result};
use crate::model::look::Looks;
use crate::model::name;
use crate::world::{GuestId, World};

/// Each name that the declarations give a look, as they spell it.
pub(super) fn names(declarations: &Declarations) -> impl Iterator<Item = (Noun, &String)> {
    let Looks { species, blocks, items } = &declarations.looks;
    let species = species.keys().map(|name| (Noun::Species, name));
    let blocks = blocks.keys().map(|name| (Noun::Block, name));
    species.chain(blocks).chain(items.keys().map(|name| (Noun::Item, name)))
}

/// Refuses a look for a name that has the guest's prefix, or nearly is one that it declares, but is nobody's.
pub(super) fn check(world: &World, guest: &str, declarations: &Declarations) -> Result<()> {
    for (noun, word, section) in
        [(Noun::Species, "species", "species"), (Noun::Block, "block", "blocks"), (Noun::Item, "item", "items")]
    {
        let of_this_noun = |(other, name)| (other == noun).then_some(name);
        let declared: Vec<_> = declarations.names().filter_map(of_this_noun).collect();
        for name in names(declarations).filter_map(of_this_noun) {
            let folded = name::check_and_fold(word, name).at(section).at("looks")?;
            let is_known = match noun {
                Noun::Species => world.entities.species.get(name).is_some(),
                _ => is_common_name(&folded),
            };
            let is_meant_as_own =
                has_prefix_of(guest, name) || (!is_known && name::one_slip_from(name, &declared).is_some());
            if is_meant_as_own && !declared.iter().any(|declared| name::fold(declared) == folded) {
                return Err(name::unknown(word, name, declared).at(section).at("looks"));
            }
        }
    }
    Ok(())
}

/// The look of each name that has one. Another guest's outranks the author's, since changing it is what `redefine` is
/// for, and of several such guests the first by name wins.
pub(crate) fn looks_in_force(world: &World) -> Looks {
    let mut guests: Vec<_> = world.declarations.guests.iter().collect();
    guests.sort_by_key(|(guest, _)| world.guest_name(**guest));
    let looks = || guests.iter().map(|(guest, loaded)| (**guest, &loaded.asked.looks));
    Looks {
        species: choose(world, Noun::Species, looks().map(|(guest, looks)| (guest, &looks.species))),
        blocks: choose(world, Noun::Block, looks().map(|(guest, looks)| (guest, &looks.blocks))),
        items: choose(world, Noun::Item, looks().map(|(guest, looks)| (guest, &looks.items))),
    }
}

fn choose<'a, Look: Clone + 'a>(
    world: &World,
    noun: Noun,
    by_guest: impl Iterator<Item = (GuestId, &'a IndexMap<String, Look>)>,
) -> IndexMap<String, Look> {
    let mut offers = Vec::new();
    for (guest, looks) in by_guest {
        for (name, look) in looks.iter().filter(|(name, _)| may_define(world, guest, noun, name)) {
            offers.push((is_own(world, guest, noun, name), name, look));
        }
    }
    offers.sort_by_key(|(is_authors, ..)| *is_authors);
    let mut chosen = IndexMap::new();
    for (_, name, look) in offers {
        chosen.entry(name::fold(name).into_owned()).or_insert_with(|| look.clone());
    }
    chosen.sort_keys();
    chosen
}
