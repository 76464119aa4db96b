//! What guests and games add to the world's vocabulary: attributes, species, blocks, items, claims and worlds.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use schemars::JsonSchema;
use serde::Deserialize;

use super::control::RankedGuest;
use super::entity::AttributeType;
use super::terrain::{self, BlockDeclaration, Blocks, MAX_WORLDS, UNKNOWN};
use super::{EntityPattern, GuestId, PatternAuthor, SubscriptionEvent, SubscriptionKind, World, sim, state};
use crate::error::{At, Error, Result, bail};
use crate::json::{FormatResolver, Json};
use crate::model::action::{Declare, Sky};
use crate::model::name;
use crate::model::species::SpeciesDefinitions;

const MAX_BLOCK_KINDS: usize = 65_536;

/// The part of a guest's manifest that the world takes in.
#[derive(Debug, Default, Deserialize, JsonSchema)]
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
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct DeclaredAttribute {
    holds: AttributeType,
    /// The entities whose `state` shows it even when unset. The default is those that the guest drives.
    #[serde(rename = "for")]
    scope: Option<Json>,
}

#[derive(Debug, Deserialize, JsonSchema)]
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

/// What each loaded guest declares.
#[derive(Default)]
pub(crate) struct LoadedDeclarations(IndexMap<GuestId, Arc<Declarations>, FxBuildHasher>);

impl LoadedDeclarations {
    pub(super) fn has_guest(&self, guest: GuestId) -> bool {
        self.0.contains_key(&guest)
    }

    /// The guests' items, and then the host's.
    pub(crate) fn item_names(&self) -> impl Iterator<Item = &str> {
        let declared = self.0.values().flat_map(|declarations| &declarations.items);
        declared.map(String::as_str).chain(sim::ITEMS_WITH_A_USE.iter().copied())
    }
}

/// Refuses a guest's declarations that clash with the host's or another guest's, or don't hang together.
pub(crate) fn check(world: &World, guest: &str, new: &Arc<Declarations>) -> Result<()> {
    for (&other, old) in &world.declarations.0 {
        let other = world.guest_name(other);
        if !name::same(other, guest)
            && let Some((noun, name)) = new.first_clash_with(old)
        {
            bail!(Conflict, "the guests `{guest}` and `{other}` declare the {noun} `{name}` differently");
        }
    }
    for name in new.blocks.keys().chain(&new.items) {
        name::refuse_nul("name of a block or an item", name)?;
    }
    let hosts_blocks = Blocks::of_host();
    if let Some(name) = new.blocks.keys().find(|name| hosts_blocks.is_declared(name)) {
        bail!(Conflict, "the block `{name}` is the host's");
    }
    for (name, block) in &new.blocks {
        block.check_ranges().map_err(|error| error.context(format_args!("the ranges of the block `{name}`")))?;
    }
    let mut trial = empty_world_with_vocabulary_of(world);
    let guest = trial.guest_names.intern(guest);
    add(&mut trial, guest, new.clone())
}

fn empty_world_with_vocabulary_of(world: &World) -> World {
    let mut copy = World::new(world.entities.species.clone(), None);
    for (_, attribute) in world.entities.attributes.iter().filter(|(_, attribute)| attribute.is_from_guest()) {
        copy.entities.attributes.declare(&attribute.name, &attribute.kind).expect("it holds no more than the original");
    }
    copy
}

/// Takes a guest's declarations in place of any it had. Only unchecked ones can fail.
pub(crate) fn add(world: &mut World, guest: GuestId, declarations: Arc<Declarations>) -> Result<()> {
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
    world.declarations.0.insert(guest, declarations);
    combine_declarations(world)
}

/// Drops a guest's claims and hides its attributes. Its species and blocks stay, as they may be in use.
pub(crate) fn withdraw(world: &mut World, guest: GuestId) {
    world.declarations.0.shift_remove(&guest);
    combine_declarations(world).expect("the rest compiled before, and no attribute is ever forgotten");
}

/// Works out, from all the loaded guests, the ranges of block states, the claims, and whom each attribute is for.
fn combine_declarations(world: &mut World) -> Result<()> {
    world.journal.changes.note_new_declarations();
    world.worlds.blocks.set_ranges(world.declarations.0.values().flat_map(|declarations| &declarations.blocks));
    let attributes = &world.entities.attributes;
    let mut claims = Vec::new();
    let mut declarers = Vec::new();
    for (&guest, declarations) in &world.declarations.0 {
        for claim in &declarations.claims {
            let pattern = EntityPattern::new(&claim.pattern, PatternAuthor::Guest, world)?;
            claims.push((RankedGuest { guest, priority: claim.priority }, pattern));
        }
        for (name, declared) in &declarations.attributes {
            let scope = match &declared.scope {
                Some(scope) => EntityPattern::new(scope, PatternAuthor::Guest, world)?,
                None => EntityPattern::held_by(guest),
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
    Ok(())
}

/// Does a `declare` action: all of it, or none.
pub(crate) fn declare_for_game(world: &mut World, Declare { blocks, species, worlds }: &Declare) -> Result<()> {
    let mut kind_count = world.worlds.blocks.kinds().count();
    for name in blocks.keys() {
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
        let mut table = world.entities.species.clone();
        table.extend(species).at("species")?;
        world.entities.species = table;
        for id in world.entities.ids() {
            state::resize(world, id);
        }
        world.journal.publish(SubscriptionEvent::general(SubscriptionKind::Species));
    }
    for (name, &shape) in blocks {
        world.worlds.blocks.reshape(name, shape);
    }
    world.worlds.note_reshaped_blocks();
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
            "name" => Some(name::check("name", text).map(|text| name::fold(text).into_owned())),
            _ => None,
        }
    }
}
