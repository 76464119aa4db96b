//! Kinds of block, and the palette that numbers each kind and state in use.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::{Deserialize, Serialize};

use super::block_declaration::{BlockDeclaration, StateRange};
use super::minecraft;
use super::palette_entry::PaletteEntry;
use crate::error::{At, Result, bail, error};
use crate::json::{self, Json, Object};
use crate::model::block::{BlockForm, BlockTrait};
use crate::model::event::{BlockSummary, COMMON_KEYS};
use crate::model::shape::Shape;
use crate::model::{name, pattern};

/// Names that the world itself uses or that are common as ground. None needs a declaration.
const PLAIN: &[&str] = &["snow", "grass", "dirt", "stone", "sand", "planks", "glass", "leaves", "bed"];

/// All of a world whose ground it is, until blocks are placed.
pub(crate) const UNKNOWN: &str = "unknown";
/// These have the first ids, and shapes that can't change.
const FIXED: [&str; 2] = ["air", UNKNOWN];

/// A kind of block.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BlockKind {
    #[serde(default)]
    shape: Shape,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    bottom: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    top: Option<f64>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    traits: Option<Vec<BlockTrait>>,
    /// The keys that its state has, with their defaults.
    #[serde(default)]
    pub(super) state: Arc<Object>,
}

impl BlockKind {
    pub(super) fn new(BlockForm { shape, bottom, top, traits }: BlockForm, state: Arc<Object>) -> Self {
        Self { shape, bottom, top, traits, state }
    }

    pub(crate) fn form(&self) -> BlockForm {
        BlockForm { shape: self.shape, bottom: self.bottom, top: self.top, traits: self.traits.clone() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BlockId(u16);

impl BlockId {
    pub(crate) const AIR: Self = Self(0);
    pub(super) const UNKNOWN: Self = Self(1);

    pub(crate) fn index(self) -> usize {
        self.0.into()
    }
}

/// What some block of the palette is, so that no time goes on looking for what no world has.
#[derive(Clone, Copy, Default)]
pub(crate) struct Variety {
    /// Less or more than a cube.
    pub(crate) has_parts: bool,
    /// Reaching into the cell above.
    pub(crate) has_tall: bool,
    pub(crate) has_water: bool,
    pub(crate) has_harm: bool,
}

impl Variety {
    fn with(self, block: &PaletteEntry) -> Self {
        Self {
            has_parts: self.has_parts || !block.fills_its_cell(),
            has_tall: self.has_tall || block.top > 1.0,
            has_water: self.has_water || block.shape == Shape::Water,
            has_harm: self.has_harm || block.is_harmful(),
        }
    }
}

#[derive(Default)]
pub(crate) struct Blocks {
    kinds: IndexMap<String, BlockKind, FxBuildHasher>,
    /// By kind: the keys that the loaded guests give a range. A snapshot holds none of these.
    ranges: FxHashMap<String, Vec<(String, StateRange)>>,
    palette: Vec<PaletteEntry>,
    pub(super) variety: Variety,
    by_spelling: FxHashMap<(Arc<str>, String), BlockId>,
}

impl Blocks {
    pub(crate) fn of_host() -> Self {
        let mut blocks = Self::default();
        for (kind, shape) in [
            ("air", Shape::Open),
            (UNKNOWN, Shape::Unknown),
            ("water", Shape::Water),
            ("lava", Shape::Burning),
            ("fire", Shape::Burning),
            ("fence", Shape::Fence),
            ("stairs", Shape::Stairs),
        ] {
            blocks.declare(kind, &BlockKind::new(shape.into(), Arc::default()));
        }
        blocks.declare("door", &BlockKind::new(Shape::Door.into(), json::object([("open", false.into())]).into()));
        for kind in FIXED {
            blocks.intern(kind, &Object::new()).expect("the palette has room");
        }
        blocks
    }

    pub(crate) fn declare(&mut self, kind: &str, definition: &BlockKind) {
        let kind = name::fold(kind);
        let state = definition.state.iter().map(|(key, value)| (name::fold(key).into_owned(), value.clone())).collect();
        let definition = BlockKind::new(definition.form(), Arc::new(state));
        for block in self.palette.iter_mut().filter(|block| *block.kind == *kind) {
            *block = PaletteEntry::new(block.kind.clone(), Some(&definition), block.given.clone());
            self.variety = self.variety.with(block);
        }
        self.kinds.insert(kind.into_owned(), definition);
    }

    /// Takes the ranges of every loaded guest. Where guests share a kind, its state must be within them all.
    pub(crate) fn set_ranges<'a>(&mut self, declarations: impl Iterator<Item = (&'a String, &'a BlockDeclaration)>) {
        self.ranges.clear();
        for (kind, block) in declarations {
            for (key, range) in &block.ranges {
                let ranges = self.ranges.entry(name::fold(kind).into_owned()).or_default();
                ranges.push((name::fold(key).into_owned(), *range));
            }
        }
    }

    /// Refuses a name that can't be given a shape. Returns whether it is a new kind.
    pub(crate) fn check_reshape(&self, kind: &str) -> Result<bool> {
        match name::check_and_fold("block's name", kind)? {
            kind if FIXED.contains(&&*kind) => bail!(Conflict, "the shape of `{kind}` can't change"),
            kind => Ok(!self.is_declared(&kind)),
        }
    }

    /// Declares a kind's form. It keeps the state that it was declared with, and its traits if the form names none.
    pub(crate) fn reshape(&mut self, kind: &str, mut form: BlockForm) {
        let known = self.kinds.get(&*name::fold(kind));
        form.traits = form.traits.or_else(|| known?.traits.clone());
        if known.is_none_or(|known| known.form() != form) {
            self.declare(kind, &BlockKind::new(form, known.map(|known| known.state.clone()).unwrap_or_default()));
        }
    }

    pub(crate) fn is_declared(&self, kind: &str) -> bool {
        self.kinds.contains_key(&*name::fold(kind))
    }

    pub(crate) fn kinds(&self) -> impl Iterator<Item = (&String, &BlockKind)> {
        self.kinds.iter()
    }

    /// In the order of their ids.
    pub(crate) fn palette(&self) -> impl Iterator<Item = &PaletteEntry> {
        self.palette.iter()
    }

    /// Forgets the later entries of the palette, which nothing may be using.
    pub(super) fn keep_first(&mut self, count: usize) {
        self.palette.truncate(count);
        self.variety = self.palette.iter().fold(Variety::default(), Variety::with);
        self.by_spelling.retain(|_, id| id.index() < count);
    }

    pub(super) fn state_count(&self) -> usize {
        self.palette.len()
    }

    pub(crate) fn names(&self) -> impl Iterator<Item = &str> {
        self.kinds.keys().map(String::as_str).filter(|&kind| kind != UNKNOWN).chain(PLAIN.iter().copied())
    }

    /// Every key that some state has.
    pub(crate) fn state_keys(&self) -> impl Iterator<Item = &str> {
        let states = self.kinds.values().map(|kind| &kind.state).chain(self.palette.iter().map(|block| &block.given));
        states.flat_map(|state| state.keys().map(String::as_str))
    }

    /// Whether some kind declares this key of a state, and each that does holds a number, text or a flag in it.
    pub(crate) fn is_plain_state_key(&self, key: &str) -> bool {
        let mut defaults = self.kinds.values().filter_map(|kind| kind.state.get(key)).peekable();
        defaults.peek().is_some() && defaults.all(|default| !default.is_object() && !default.is_array())
    }

    pub(crate) fn intern(&mut self, kind: &str, state: &Object) -> Result<BlockId> {
        if kind.ends_with(']')
            && let (bare, mut written) = minecraft::split_state(kind)
            && minecraft::is_block(&name::fold(bare))
            && !self.is_declared(kind)
        {
            written.extend(state.clone());
            return self.intern(bare, &written);
        }
        let folded = name::fold(kind);
        let given = read_state(self.kinds.get(&*folded), state).at("state")?;
        for (key, range) in self.ranges.get(&*folded).into_iter().flatten() {
            if let Some(number) = given.get(key).and_then(Json::as_f64) {
                range.check(number).map_err(|error| error.context(format_args!("`{key}`"))).at(key).at("state")?;
            }
        }
        self.intern_as_given(kind, given)
    }

    /// As [`Self::intern`], for a state that was checked when it was placed, by whatever its kind was then.
    pub(crate) fn intern_as_given(&mut self, kind: &str, given: Object) -> Result<BlockId> {
        let kind: Arc<str> = name::check_and_fold("block's name", kind).at("block")?.into();
        let declared = self.kinds.get(&*kind);
        let spelling = (kind.clone(), Json::from(given.clone()).to_string());
        if let Some(&id) = self.by_spelling.get(&spelling) {
            return Ok(id);
        }
        if spelling.1.len() > 1024 {
            return Err(error!(Limit, "a block's state is over the limit of 1024 bytes").at("state"));
        }
        let Ok(id) = u16::try_from(self.palette.len()).map(BlockId) else {
            bail!(Limit, "the world is at its limit of 65,536 different blocks and states");
        };
        self.palette.push(PaletteEntry::new(kind, declared, given.into()));
        self.variety = self.variety.with(&self[id]);
        self.by_spelling.insert(spelling, id);
        Ok(id)
    }

    /// The same door, open or shut.
    pub(super) fn swung(&mut self, id: BlockId, is_open: bool) -> Result<BlockId> {
        let kind = self[id].kind.clone();
        let mut state = Object::clone(&self[id].given);
        state.insert("open".into(), is_open.into());
        // The rest of its state may be from before its ranges were declared.
        let given = read_state(self.kinds.get(&*kind), &state).at("state")?;
        self.intern_as_given(&kind, given)
    }

    pub(crate) fn summary(&self, id: BlockId) -> BlockSummary {
        let PaletteEntry { kind, defaults, given, .. } = &self[id];
        BlockSummary { kind: kind.clone(), defaults: defaults.clone(), given: given.clone() }
    }
}

impl std::ops::Index<BlockId> for Blocks {
    type Output = PaletteEntry;

    fn index(&self, id: BlockId) -> &PaletteEntry {
        &self.palette[id.index()]
    }
}

/// Folds a state's keys. If its kind declares a state, they must be among its keys and of the same types.
fn read_state(kind: Option<&BlockKind>, state: &Object) -> Result<Object> {
    let defaults = kind.map(|kind| &kind.state).filter(|defaults| !defaults.is_empty());
    let mut given = Object::new();
    for (key, value) in pattern::entries(state) {
        let key = name::fold(key);
        name::refuse_nul("state's key", &key)?;
        if COMMON_KEYS.contains(&&*key) || ["block", "world", "at", "to"].contains(&&*key) {
            return Err(
                error!(Invalid, "`{key}` is a key of the `block` event, so it can't be one of a state").at_key(&key)
            );
        }
        let value = match (defaults, defaults.and_then(|defaults| defaults.get(&*key))) {
            (Some(defaults), None) => return Err(name::unknown("state key", &key, defaults.keys()).at_key(&key)),
            (_, Some(Json::Number(_)) | None) if let Some(number) = json::as_number(value) => json::number(number),
            (_, Some(default)) if std::mem::discriminant(default) != std::mem::discriminant(value) => {
                return Err(error!(Invalid, "expected a value like {default}, found {}", json::quote(value)).at(&key));
            }
            _ => value.clone(),
        };
        given.insert(key.into_owned(), value);
    }
    given.sort_keys();
    Ok(given)
}
