//! What the world lets a guest do past its own, and the part of a manifest that those powers cover.

use std::sync::Arc;

use super::authors::{self, Authors, Noun};
use super::{Declarations, DeclaredAttribute, looks};
use crate::error::{Result, bail};
use crate::json::Json;
use crate::model::event::LogLevel;
use crate::model::species::SpeciesDefinitions;
use crate::world::World;

/// Whatever shows an entity tests its attributes' `for`, and copies their names and defaults, at no guest's expense.
const MAX_SHOWN_BYTES: usize = 8 << 10;

/// The grants that the world has to know of, since they matter even while the guest isn't running.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Powers {
    pub(crate) spawn: bool,
    pub(crate) entities: bool,
    pub(crate) claim: bool,
    pub(crate) redefine: bool,
}

impl Powers {
    pub(crate) const ALL: Self = Self { spawn: true, entities: true, claim: true, redefine: true };
}

/// How far a guest's declarations reach past its own.
pub(crate) struct Reach {
    /// Whether a claim could match an entity that isn't of its own species.
    pub(crate) claims_others: bool,
    /// The species and blocks that it declares, and the names that it gives a look or traits, but that aren't its own.
    pub(crate) redefined: Vec<String>,
}

pub(crate) fn reach_of(world: &World, guest: &str, declarations: &Declarations) -> Reach {
    let authors = authors::judge(world, Some((guest, declarations)));
    let mut redefined = Vec::new();
    for (noun, name) in declarations.names() {
        if matches!(noun, Noun::Species | Noun::Block) && !authors.is_by(guest, noun, name) {
            redefined.push(name.clone());
        }
    }
    let with_traits = declarations.item_traits.keys().map(|name| (Noun::Item, name));
    for (noun, name) in looks::names(declarations).chain(with_traits) {
        if !authors.is_by(guest, noun, name) && !redefined.contains(name) {
            redefined.push(name.clone());
        }
    }
    let claims_others = declarations.claims.iter().any(|claim| !matches_only_own(&claim.pattern, guest, &authors));
    Reach { claims_others, redefined }
}

/// A pattern's keys must all hold, so one that names only its own species is enough.
fn matches_only_own(pattern: &Json, guest: &str, authors: &Authors) -> bool {
    let options = pattern["any"].as_array();
    names_only_own(&pattern["kind"], guest, authors)
        || options.is_some_and(|options| options.iter().all(|option| matches_only_own(option, guest, authors)))
}

fn names_only_own(kind: &Json, guest: &str, authors: &Authors) -> bool {
    if let Some(id) = kind.as_str() {
        return authors.is_by(guest, Noun::Species, id);
    }
    kind["any"].as_array().is_some_and(|options| options.iter().all(|option| names_only_own(option, guest, authors)))
}

/// The declarations, without the species and blocks that the guest may not change.
pub(super) fn allowed_part(
    world: &World,
    guest: &str,
    asked: &Arc<Declarations>,
    powers: Powers,
) -> Result<Arc<Declarations>> {
    if powers.redefine {
        return Ok(asked.clone());
    }
    if asked.attributes.iter().map(|(name, declared)| shown_bytes(name, declared)).sum::<usize>() > MAX_SHOWN_BYTES {
        bail!(
            Limit,
            "without the grant `redefine`, its attributes' names, defaults and `for` may have {MAX_SHOWN_BYTES} bytes in all"
        );
    }
    let authors = authors::judge(world, Some((guest, &**asked)));
    // Another type would wipe the values, and the guest can't run with an attribute left out.
    let attributes = &world.entities.attributes;
    for (name, declared) in &asked.attributes {
        let known = attributes.get(name).map(|id| &attributes[id]).filter(|known| known.is_from_guest());
        let old_type = known.map(|known| &known.kind).or(world.declarations.authors.type_being_restored(name));
        if old_type.is_some_and(|old| *old != declared.holds) && !authors.is_by(guest, Noun::Attribute, name) {
            bail!(
                Denied,
                "the attribute `{name}` isn't its own, so declaring it differently needs the grant `redefine`"
            );
        }
    }
    let mut allowed = Declarations::clone(asked);
    allowed.species.retain(|id, _| authors.is_by(guest, Noun::Species, id));
    allowed.blocks.retain(|kind, _| authors.is_by(guest, Noun::Block, kind));
    Ok(allowed.into())
}

fn shown_bytes(name: &str, declared: &DeclaredAttribute) -> usize {
    let default = declared.holds.default_value().text().map_or(0, str::len);
    name.len() + default + declared.scope.as_ref().map_or(0, |scope| scope.to_string().len())
}

/// Lays the game's species over the table: all of them, or none. One that a guest without `redefine` got to first
/// starts afresh.
pub(super) fn extend_species_for_game(world: &mut World, species: &SpeciesDefinitions) -> Result<()> {
    let mut table = world.entities.species.clone();
    let mut lost = Vec::new();
    for id in species.keys() {
        if let Some(guest) = world.declarations.authors.would_lose_to_game(Noun::Species, id)
            && let Some(guest) = world.guest_names.get(guest)
            && !world.declarations.powers_of(guest).redefine
        {
            table.make_plain(id);
            lost.push((guest, id));
        }
    }
    table.extend(species)?;
    world.entities.species = table;
    for (guest, id) in lost {
        let text =
            format!("the guest `{}` lacks the grant `redefine`, so it can't change `{id}`", world.guest_name(guest));
        world.log(Some(guest), LogLevel::Warn, &text);
    }
    Ok(())
}

/// A habit would do for a guest what `spawn` is needed for. Returns the species that lost one.
pub(super) fn remove_habits(world: &mut World, guest: &str, declarations: &Declarations) -> Vec<String> {
    let mut changed = Vec::new();
    for (id, definition) in &declarations.species {
        // One whose speed alone it changes keeps the habits that someone else gave it.
        let has_guests_habits = definition.habits.is_some()
            || definition.like.is_some()
            || world.declarations.authors.is_by(guest, Noun::Species, id);
        if has_guests_habits && world.entities.species.remove_outward_habits(id) {
            changed.push(id.clone());
        }
    }
    changed
}
