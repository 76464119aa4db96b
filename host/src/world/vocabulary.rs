//! What guests add to the world: attributes, species, blocks, items and claims.

use std::sync::Arc;

use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Deserialize;

use super::attributes::Scope;
use super::block_declaration::BlockDeclaration;
use super::blocks::Blocks;
use super::claims::Hold;
use super::{AttributeId, Author, Definitions, GuestId, Notice, Predicate, Topic, Type, Value, World, items};
use crate::error::{Result, bail};
use crate::json::{Json, Names};
use crate::name;

#[derive(Debug, Default, Deserialize, JsonSchema)]
#[serde(default)]
pub(crate) struct Additions {
    #[schemars(extend("maxProperties" = 64))]
    attributes: IndexMap<String, Declared>,
    #[schemars(length(max = 16))]
    claims: Vec<Claim>,
    #[schemars(extend("maxProperties" = 256))]
    species: Definitions,
    #[schemars(extend("maxProperties" = 256))]
    blocks: IndexMap<String, BlockDeclaration>,
    #[schemars(length(max = 4096))]
    items: Vec<String>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Declared {
    holds: Type,
    /// The entities whose `state` shows it even when unset. The default is those that the guest drives.
    #[serde(rename = "for")]
    scope: Option<Json>,
}

#[derive(Debug, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct Claim {
    pattern: Json,
    /// The lowest number wins.
    priority: i32,
}

impl Additions {
    /// The species that its claims name outright.
    pub(crate) fn claimed_kinds(&self) -> impl Iterator<Item = &str> {
        self.claims.iter().filter_map(|claim| claim.pattern["kind"].as_str())
    }
}

impl World {
    /// Refuses additions that clash with the host's or another guest's, or don't hang together.
    pub(crate) fn check_additions(&self, guest: &str, new: &Arc<Additions>) -> Result<()> {
        for (&other, old) in self.additions.iter().filter(|(other, _)| !name::same(self.guest_name(**other), guest)) {
            let clash = (first_clash(&new.attributes, &old.attributes, |a, b| a.holds == b.holds)
                .map(|name| ("attribute", name)))
            .or(first_clash(&new.species, &old.species, PartialEq::eq).map(|name| ("species", name)))
            .or(first_clash(&new.blocks, &old.blocks, |a, b| a.kind() == b.kind()).map(|name| ("block", name)));
            if let Some((noun, name)) = clash {
                bail!(
                    Conflict,
                    "the guests `{guest}` and `{}` declare the {noun} `{name}` differently",
                    self.guest_name(other)
                );
            }
        }
        for name in new.blocks.keys().chain(&new.items) {
            name::refuse_nul("name of a block or an item", name)?;
        }
        if let Some(name) = new.blocks.keys().find(|name| Blocks::of_host().is_declared(name)) {
            bail!(Conflict, "the block `{name}` is the host's");
        }
        for (name, block) in &new.blocks {
            block.check_ranges().map_err(|error| error.context(format_args!("the ranges of the block `{name}`")))?;
        }
        let mut trial = self.vocabulary_only();
        let guest = trial.intern_guest(guest);
        trial.add(guest, new.clone())
    }

    /// A world that knows the same words as this one, and holds nothing.
    fn vocabulary_only(&self) -> Self {
        let mut copy = Self::new(self.species.clone(), 0);
        for (_, attribute) in self.attributes.iter().filter(|(_, attribute)| attribute.is_from_guest()) {
            copy.attributes.declare(&attribute.name, &attribute.kind).expect("it holds no more than the original");
        }
        copy
    }

    /// Takes a guest's additions in place of any it had. Only unchecked ones can fail.
    pub(crate) fn add(&mut self, guest: GuestId, additions: Arc<Additions>) -> Result<()> {
        for (name, declared) in &additions.attributes {
            self.attributes.check(name, &declared.holds)?;
            let is_retyped = self.attributes.get(name).is_some_and(|old| self.attributes[old].kind != declared.holds);
            let id = self.attributes.declare(name, &declared.holds)?;
            for value in self.entities.column_mut(id).iter_mut().filter(|_| is_retyped) {
                *value = self.attributes[id].admit(std::mem::take(value)).unwrap_or(Value::None);
            }
        }
        if !additions.species.is_empty() {
            self.species.extend(&additions.species).map_err(|error| error.with_path_spelt_out())?;
            self.notify(Notice::general(Topic::Species));
        }
        additions.blocks.iter().for_each(|(name, block)| self.blocks.declare(name, &block.kind()));
        self.realms.values_mut().for_each(|realm| realm.terrain.revision += 1);
        self.additions.insert(guest, additions);
        self.compile_additions()
    }

    /// Drops a guest's claims and hides its attributes. Its species and blocks stay, as they may be in use.
    pub(crate) fn withdraw(&mut self, guest: GuestId) {
        self.additions.shift_remove(&guest);
        self.compile_additions().expect("the rest compiled before, and no attribute is ever forgotten");
    }

    fn compile_additions(&mut self) -> Result<()> {
        self.mirror.iter_mut().for_each(|mirror| mirror.has_new_words = true);
        self.gather_block_ranges();
        let mut claims = Vec::new();
        let mut scopes = Vec::new();
        for (&guest, additions) in &self.additions {
            for claim in &additions.claims {
                claims.push((
                    claim.priority,
                    self.guest_name(guest).clone(),
                    guest,
                    Predicate::new(&claim.pattern, Author::Guest, self)?,
                ));
            }
            for (name, declared) in &additions.attributes {
                let scope =
                    declared.scope.as_ref().map(|scope| Predicate::new(scope, Author::Guest, self)).transpose()?;
                let scope = scope.unwrap_or(Predicate::held_by(guest));
                // Otherwise deciding whether an attribute applies could need the answer.
                if self.attributes.iter().any(|(id, attribute)| attribute.is_from_guest() && scope.reads(id)) {
                    bail!(Invalid, "the `for` of `{name}` may use only the host's attributes");
                }
                scopes.push((self.attributes.find(name, &[])?, guest, scope));
            }
        }
        for (index, attribute) in
            self.attributes.iter_mut().enumerate().filter(|(_, attribute)| attribute.is_from_guest())
        {
            let declarations = scopes.iter().filter(|(id, ..)| id.index() == index);
            let (writers, patterns) = declarations.map(|(_, guest, pattern)| (*guest, pattern.clone())).unzip();
            (attribute.writers, attribute.scope) = (writers, Scope::Matching(patterns));
        }
        // Names break ties, so that the order of loading never matters.
        claims.sort_by(|a, b| (a.0, &a.1).cmp(&(b.0, &b.1)));
        self.set_claims(
            claims.into_iter().map(|(priority, _, guest, pattern)| (Hold { guest, priority }, pattern)).collect(),
        );
        Ok(())
    }

    /// Where guests share a kind of block, its state must be within the ranges of them all.
    fn gather_block_ranges(&mut self) {
        self.blocks.ranges.clear();
        for (kind, block) in self.additions.values().flat_map(|additions| &additions.blocks) {
            for (key, range) in &block.ranges {
                let ranges = self.blocks.ranges.entry(name::fold(kind).into_owned()).or_default();
                ranges.push((name::fold(key).into_owned(), *range));
            }
        }
    }

    /// A guest writes the host's attributes, and those that it declares.
    pub(crate) fn may_write(&self, guest: GuestId, attribute: AttributeId) -> bool {
        let attribute = &self.attributes[attribute];
        !attribute.is_from_guest() || attribute.writers.contains(&guest)
    }

    pub(crate) fn item_names(&self) -> impl Iterator<Item = &str> {
        let added = self.additions.values().flat_map(|additions| &additions.items);
        added.map(String::as_str).chain(items::KNOWN.iter().copied())
    }
}

fn first_clash<'a, T>(
    new: &'a IndexMap<String, T>,
    old: &IndexMap<String, T>,
    agree: impl Fn(&T, &T) -> bool,
) -> Option<&'a str> {
    let old: IndexMap<_, _> = old.iter().map(|(name, declared)| (name::fold(name), declared)).collect();
    let clash =
        new.iter().find(|(name, declared)| old.get(&name::fold(name)).is_some_and(|other| !agree(declared, other)));
    clash.map(|(name, _)| name.as_str())
}

/// The `format`s that a guest's schemas may use.
impl Names for World {
    fn resolve(&self, format: &str, text: &str) -> Option<Result<String>> {
        match format {
            "species" => Some(self.species.find(text).map(|id| self.species[id].id.clone())),
            "world" => Some(self.find_realm(text).map(|id| self[id].name.clone())),
            "name" => Some(name::check("name", text).map(|text| name::fold(text).into_owned())),
            _ => None,
        }
    }
}
