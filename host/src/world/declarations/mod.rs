//! What guests and games add to the world's vocabulary: attributes, species, blocks, items, looks, claims and worlds.

mod authors;
pub(crate) mod items;
mod looks;
mod powers;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use schemars::JsonSchema;
use serde::Deserialize;

use self::authors::Authors;
pub(crate) use self::authors::{Noun, SavedAuthors, finish_restoring_authors, restore_authors, save_authors};
use self::items::{DeclaredItemTraits, ItemTraits};
pub(crate) use self::looks::looks_in_force;
pub(crate) use self::powers::{Powers, reach_of};
use super::control::{self, RankedGuest};
use super::entity::{AttributeId, AttributeType, Body, SpeciesId, Touch};
use super::terrain::{self, BlockDeclaration, Blocks, MAX_WORLDS, UNKNOWN};
use super::{EntityPattern, GuestId, PatternAuthor, SubscriptionEvent, SubscriptionKind, World, sim, state};
use crate::error::{At, Error, Result, bail};
use crate::json::{FormatResolver, Json};
use crate::model::action::{Declare, Sky};
use crate::model::look::Looks;
use crate::model::name;
use crate::model::species::SpeciesDefinitions;

const MAX_BLOCK_KINDS: usize = 65_536;

/// The part of a guest's manifest that the world takes in.
#[derive(Clone, Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Declarations {
    #[schemars(extend("maxProperties" = 64))]
    attributes: IndexMap<String, DeclaredAttribute>,
    #[schemars(length(max = 16))]
    claims: Vec<DeclaredClaim>,
    #[schemars(extend("maxProperties" = 256))]
    species: SpeciesDefinitions,
    #[schemars(extend("maxProperties" = 256))]
    blocks: IndexMap<String, BlockDeclaration>,
    #[schemars(length(max = 4096))]
    items: Vec<String>,
    #[schemars(extend("maxProperties" = 4096))]
    item_traits: DeclaredItemTraits,
    looks: Looks,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DeclaredAttribute {
    holds: AttributeType,
    /// The entities whose `state` shows it even when unset. The default is those that the guest drives.
    #[serde(rename = "for")]
    scope: Option<Json>,
}

#[derive(Clone, Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DeclaredClaim {
    pattern: Json,
    /// The lowest number wins.
    priority: i32,
}

impl Declarations {
    /// The species that its claims name outright.
    pub(crate) fn claimed_kinds(&self) -> impl Iterator<Item = &str> {
        self.claims.iter().filter_map(|claim| claim.pattern["kind"].as_str())
    }

    /// Every name that it declares, as it spells it.
    fn names(&self) -> impl Iterator<Item = (Noun, &String)> {
        let attributes = self.attributes.keys().map(|name| (Noun::Attribute, name));
        let species = self.species.keys().map(|name| (Noun::Species, name));
        let blocks = self.blocks.keys().map(|name| (Noun::Block, name));
        attributes.chain(species).chain(blocks).chain(self.item_names().map(|name| (Noun::Item, name)))
    }

    fn item_names(&self) -> impl Iterator<Item = &String> {
        self.items.iter().chain(self.item_traits.keys())
    }

    /// The first thing that both declare, and differently: what sort of thing it is, and its name.
    fn first_clash_with<'a>(&'a self, other: &Self) -> Option<(&'static str, &'a str)> {
        if let Some(name) = first_clash(&self.attributes, &other.attributes, |a, b| a.holds == b.holds) {
            return Some(("attribute", name));
        }
        if let Some(name) = first_clash(&self.species, &other.species, PartialEq::eq) {
            return Some(("species", name));
        }
        first_clash(&self.blocks, &other.blocks, |a, b| a.kind() == b.kind()).map(|name| ("block", name))
    }
}

fn first_clash<'a, T>(
    new: &'a IndexMap<String, T>,
    old: &IndexMap<String, T>,
    agree: impl Fn(&T, &T) -> bool,
) -> Option<&'a str> {
    let old: IndexMap<_, _> = old.iter().map(|(name, declared)| (name::fold(name), declared)).collect();
    for (name, declared) in new {
        if old.get(&name::fold(name)).is_some_and(|other| !agree(declared, other)) {
            return Some(name);
        }
    }
    None
}

/// What one loaded guest declares.
struct GuestDeclarations {
    asked: Arc<Declarations>,
    /// The part of that which its powers cover.
    in_force: Arc<Declarations>,
    own_species: Vec<SpeciesId>,
    /// Those that it shares with no one, or that have its prefix.
    own_attributes: Vec<AttributeId>,
}

/// What each loaded guest declares, what of that is its own, and how far past its own it may reach.
#[derive(Default)]
pub(crate) struct LoadedDeclarations {
    guests: IndexMap<GuestId, GuestDeclarations, FxBuildHasher>,
    powers: BTreeMap<GuestId, Powers>,
    authors: Authors,
    items: ItemTraits,
}

impl LoadedDeclarations {
    pub(super) fn has_guest(&self, guest: GuestId) -> bool {
        self.guests.contains_key(&guest)
    }

    /// The guests' items, and then the host's.
    pub(crate) fn item_names(&self) -> impl Iterator<Item = &str> {
        let declared = self.guests.values().flat_map(|loaded| loaded.asked.item_names());
        declared.map(String::as_str).chain(sim::ITEMS_WITH_A_USE.iter().copied())
    }

    /// The names of this kind that loaded guests declare, each once and in its one spelling.
    pub(crate) fn names_from_guests(&self, wanted: Noun) -> BTreeSet<String> {
        let names = self.guests.values().flat_map(|loaded| loaded.in_force.names());
        names.filter(|(noun, _)| *noun == wanted).map(|(_, name)| name::fold(name).into_owned()).collect()
    }

    /// A world that only checks declarations is told of none, and withholds nothing.
    pub(crate) fn powers_of(&self, guest: GuestId) -> Powers {
        self.powers.get(&guest).copied().unwrap_or(Powers::ALL)
    }

    /// For a guest that is about to be [added](add). A running one needs [`change_powers`].
    pub(crate) fn set_powers(&mut self, guest: GuestId, powers: Powers) {
        self.powers.insert(guest, powers);
    }

    /// Whether the entity is of the guest's own species or spawning.
    pub(super) fn is_own_entity(&self, guest: GuestId, body: &Body) -> bool {
        body.spawner == Some(guest)
            || self.guests.get(&guest).is_some_and(|loaded| loaded.own_species.contains(&body.species))
    }

    pub(crate) fn is_own_attribute(&self, guest: GuestId, attribute: AttributeId) -> bool {
        self.guests.get(&guest).is_some_and(|loaded| loaded.own_attributes.contains(&attribute))
    }
}

pub(super) fn is_own(world: &World, guest: GuestId, noun: Noun, name: &str) -> bool {
    world.declarations.authors.is_by(world.guest_name(guest), noun, name)
}

/// Whether what the guest says of a name counts for the whole world.
fn may_define(world: &World, guest: GuestId, noun: Noun, name: &str) -> bool {
    world.declarations.powers_of(guest).redefine || is_own(world, guest, noun, name)
}

/// Refuses a guest's declarations that clash with the host's or another guest's, or don't hang together.
pub(crate) fn check(world: &World, guest: &str, new: &Arc<Declarations>, powers: Powers) -> Result<()> {
    let allowed = powers::allowed_part(world, guest, new, powers)?;
    for (&other, old) in &world.declarations.guests {
        let other = world.guest_name(other);
        if !name::same(other, guest)
            && let Some((noun, name)) = allowed.first_clash_with(&old.in_force)
        {
            bail!(Conflict, "the guests `{guest}` and `{other}` declare the {noun} `{name}` differently");
        }
    }
    for name in new.blocks.keys().chain(new.item_names()) {
        name::refuse_nul("name of a block or an item", name)?;
    }
    let hosts_blocks = Blocks::of_host();
    if let Some(name) = new.blocks.keys().find(|name| hosts_blocks.is_declared(name)) {
        bail!(Conflict, "the block `{name}` is the host's");
    }
    for (name, block) in &new.blocks {
        block
            .kind()
            .form()
            .check()
            .map_err(|error| error.with_path_spelt_out().context(format_args!("the block `{name}`")))?;
        block.check_ranges().map_err(|error| error.context(format_args!("the ranges of the block `{name}`")))?;
    }
    looks::check(world, guest, new)?;
    let mut trial = empty_world_with_vocabulary_of(world);
    let guest = trial.guest_names.intern(guest);
    add(&mut trial, guest, allowed)?;
    Ok(())
}

fn empty_world_with_vocabulary_of(world: &World) -> World {
    let mut copy = World::new(world.entities.species.clone(), None);
    for (_, attribute) in world.entities.attributes.iter().filter(|(_, attribute)| attribute.is_from_guest()) {
        copy.entities.attributes.declare(&attribute.name, &attribute.kind).expect("it holds no more than the original");
    }
    copy
}

/// Takes a guest's declarations in place of any it had, as far as its powers allow. Only unchecked ones can fail.
/// Returns the species that lost a habit for want of `spawn`.
pub(crate) fn add(world: &mut World, guest: GuestId, asked: Arc<Declarations>) -> Result<Vec<String>> {
    let guest_name = world.guest_name(guest).clone();
    let powers = world.declarations.powers_of(guest);
    let declarations = powers::allowed_part(world, &guest_name, &asked, powers)?;
    let loaded = GuestDeclarations {
        asked,
        in_force: declarations.clone(),
        own_species: Vec::new(),
        own_attributes: Vec::new(),
    };
    world.declarations.guests.insert(guest, loaded);
    // This comes first, while it can still be seen what was there before the guest.
    update_authors(world);

    for (name, declared) in &declarations.attributes {
        let attributes = &mut world.entities.attributes;
        attributes.check(name, &declared.holds)?;
        let is_retyped = attributes.get(name).is_some_and(|old| attributes[old].kind != declared.holds);
        let id = attributes.declare(name, &declared.holds)?;
        if is_retyped {
            world.entities.drop_misfit_values(id);
        }
    }
    if !declarations.species.is_empty() {
        world.entities.species.extend(&declarations.species).map_err(Error::with_path_spelt_out)?;
        world.journal.publish(SubscriptionEvent::general(SubscriptionKind::Species));
    }
    for (name, block) in &declarations.blocks {
        world.worlds.blocks.declare(name, &block.kind());
    }
    world.worlds.note_reshaped_blocks();
    combine_declarations(world)?;
    Ok(if powers.spawn { Vec::new() } else { powers::remove_habits(world, &guest_name, &declarations) })
}

/// Changes a running guest's powers. The species and blocks that it has redefined stay as they are.
/// Returns as [`add`] does.
pub(crate) fn change_powers(world: &mut World, guest: GuestId, powers: Powers) -> Result<Vec<String>> {
    let Some(loaded) = world.declarations.guests.get(&guest) else { return Ok(Vec::new()) };
    let asked = loaded.asked.clone();
    let in_force = loaded.in_force.clone();
    let old = world.declarations.powers_of(guest);
    world.declarations.set_powers(guest, powers);
    if old.entities && !powers.entities {
        world.guards.confine_to_driven(guest);
    }

    let mut outcome = Ok(Vec::new());
    if (powers.spawn && !old.spawn) || (powers.redefine && !old.redefine) {
        outcome = add(world, guest, asked);
    } else if old.spawn && !powers.spawn {
        let guest_name = world.guest_name(guest).clone();
        outcome = Ok(powers::remove_habits(world, &guest_name, &in_force));
    }
    sim::learn_changed_habits(world);
    combine_declarations(world)?;
    control::settle_claims(world);
    outcome
}

/// Drops a guest's claims and hides its attributes. Its species and blocks stay, as they may be in use.
pub(crate) fn withdraw(world: &mut World, guest: GuestId) {
    world.declarations.guests.shift_remove(&guest);
    update_authors(world);
    combine_declarations(world).expect("the rest compiled before, and no attribute is ever forgotten");
}

fn update_authors(world: &mut World) {
    let authors = authors::judge(world, None);
    world.declarations.authors.update(authors);
}

/// Works out, from all the loaded guests, what is each one's own, the ranges of block states, and items' traits.
fn combine_ownership(world: &mut World) {
    let mut ranged_blocks = Vec::new();
    let guests: Vec<_> = world.declarations.guests.iter().map(|(&id, loaded)| (id, loaded.in_force.clone())).collect();
    for (guest, declarations) in &guests {
        let guest = *guest;
        let mut own_species = Vec::new();
        for id in declarations.species.keys().filter(|id| is_own(world, guest, Noun::Species, id)) {
            own_species.extend(world.entities.species.get(id));
        }
        let mut own_attributes = Vec::new();
        for name in declarations.attributes.keys().filter(|name| is_own(world, guest, Noun::Attribute, name)) {
            if let Some(id) = world.entities.attributes.get(name)
                && (authors::has_prefix_of(world.guest_name(guest), name) || !world.entities.attributes[id].is_shared())
            {
                own_attributes.push(id);
            }
        }
        ranged_blocks
            .extend(declarations.blocks.iter().filter(|(kind, _)| may_define(world, guest, Noun::Block, kind)));

        let loaded = &mut world.declarations.guests[&guest];
        loaded.own_species = own_species;
        loaded.own_attributes = own_attributes;
    }
    world.worlds.blocks.set_ranges(ranged_blocks.into_iter());
    items::combine(world);
}

/// Works out, from all the loaded guests, the claims, whom each attribute is for, and what is each guest's own.
fn combine_declarations(world: &mut World) -> Result<()> {
    world.journal.changes.note_new_declarations();
    let attributes = &world.entities.attributes;
    let mut claims = Vec::new();
    let mut declarers = Vec::new();
    for (&guest, GuestDeclarations { in_force: declarations, .. }) in &world.declarations.guests {
        for claim in &declarations.claims {
            let pattern = EntityPattern::new(&claim.pattern, PatternAuthor::Guest, world)?;
            claims.push((RankedGuest { guest, priority: claim.priority }, pattern));
        }
        for (name, declared) in &declarations.attributes {
            let scope = match &declared.scope {
                Some(scope) if may_define(world, guest, Noun::Attribute, name) => {
                    EntityPattern::new(scope, PatternAuthor::Guest, world)?
                }
                _ => EntityPattern::held_by(guest),
            };
            // Otherwise deciding whether an attribute applies could need the answer.
            if attributes.iter().any(|(id, attribute)| attribute.is_from_guest() && scope.reads(id)) {
                bail!(Invalid, "the `for` of `{name}` may use only the host's attributes");
            }
            declarers.push((attributes.find(name, &[])?, guest, scope));
        }
    }
    world.entities.attributes.set_declarers(declarers);
    // Names break ties, so that the order of loading never matters.
    claims.sort_by_key(|(claim, _)| (claim.priority, world.guest_name(claim.guest)));
    world.claims.replace(claims, world.entities.ids());
    combine_ownership(world);
    Ok(())
}

/// Adds a scenario's species, once its guests have declared theirs.
pub(crate) fn add_games_species(world: &mut World, species: &SpeciesDefinitions) -> Result<()> {
    powers::extend_species_for_game(world, species)?;
    give_to_game(world, Noun::Species, species.keys());
    Ok(())
}

/// A guest that got to one of the game's names first doesn't keep it.
fn give_to_game<'a>(world: &mut World, noun: Noun, names: impl Iterator<Item = &'a String>) {
    let mut has_guest_lost_one = false;
    for name in names {
        has_guest_lost_one |= world.declarations.authors.give_to_game(noun, name);
    }
    if !has_guest_lost_one {
        return;
    }
    combine_ownership(world);
    if noun == Noun::Species {
        for id in world.entities.ids() {
            world.claims.reconsider(id);
        }
    }
}

/// Does a `declare` action: all of it, or none.
pub(crate) fn declare_for_game(world: &mut World, declare: &Declare) -> Result<()> {
    let Declare { blocks, item_traits, species, worlds } = declare;
    items::check_games(world, item_traits)?;
    let mut kind_count = world.worlds.blocks.kinds().count();
    for (name, block) in blocks {
        block.form().check().at(name).at("blocks")?;
        let is_new = world.worlds.blocks.check_reshape(name).map_err(|error| error.at_key(name)).at("blocks")?;
        kind_count += usize::from(is_new);
    }
    let mut new_worlds = Vec::new();
    let mut seen = BTreeSet::new();
    for name in worlds {
        let name = name::check_and_fold("world's name", name).at("worlds")?;
        if world.worlds.get(&name).is_none() && seen.insert(name.clone()) {
            new_worlds.push(name);
        }
    }
    if kind_count > MAX_BLOCK_KINDS || world.worlds.count() + new_worlds.len() > MAX_WORLDS {
        bail!(Limit, "this is over the limit of {MAX_BLOCK_KINDS} kinds of block, or of {MAX_WORLDS} worlds");
    }

    if !species.is_empty() {
        powers::extend_species_for_game(world, species).at("species")?;
        for id in world.entities.ids() {
            state::resize(world, id);
            // Another guest's attributes may apply to it now.
            world.entities.touch(id, Touch::Attributes);
        }
        world.journal.publish(SubscriptionEvent::general(SubscriptionKind::Species));
    }
    for (name, block) in blocks {
        world.worlds.blocks.reshape(name, block.form());
    }
    items::add_games(world, item_traits);
    world.worlds.note_reshaped_blocks();
    give_to_game(world, Noun::Species, species.keys());
    give_to_game(world, Noun::Block, blocks.keys());
    for name in new_worlds {
        world.worlds.add(&name, UNKNOWN)?;
        terrain::change_sky(world, &Sky { world: Some(name.into()), ..Sky::default() })?;
    }
    Ok(())
}

/// The `format`s that a guest's schemas may use.
impl FormatResolver for World {
    fn resolve(&self, format: &str, text: &str) -> Option<Result<String>> {
        let species = &self.entities.species;
        match format {
            "species" => Some(species.find(text).map(|id| species[id].id.to_string())),
            "world" => Some(self.worlds.find(text).map(|id| self.worlds[id].name.to_string())),
            "petwright:block" => Some(open_name("block", text, self.worlds.blocks.names())),
            "petwright:item" => Some(open_name("item", text, self.declarations.item_names())),
            "name" => Some(name::check("name", text).map(|text| name::fold(text).into_owned())),
            _ => None,
        }
    }
}

/// Any name is a block or an item, so only one that looks like a slip for a declared one is refused.
fn open_name<'a>(noun: &str, text: &str, declared: impl Iterator<Item = &'a str>) -> Result<String> {
    let folded = name::check_and_fold(noun, text)?;
    let declared: Vec<_> = declared.collect();
    if !authors::is_common_name(&folded)
        && let Some(meant) = name::one_slip_from(&folded, declared)
    {
        bail!(Invalid, "unknown {noun} `{folded}`; did you mean `{meant}`?");
    }
    Ok(folded.into_owned())
}
