//! Kinds of block, and the palette that numbers each kind and state in use.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::block_declaration::StateRange;
use crate::error::{At, Result, bail, error};
use crate::event::{COMMON_KEYS, fields};
use crate::json::{self, Json, Object};
use crate::{name, pattern};

/// Names that the world itself uses or that are common as ground. Each is a plain solid cube.
const PLAIN: &[&str] = &["grass", "dirt", "stone", "sand", "planks", "glass", "leaves", "bed"];

/// All of a world whose ground it is, until blocks are placed.
pub(crate) const UNKNOWN: &str = "unknown";
/// These have the first ids, and shapes that can't change.
const FIXED: [&str; 2] = ["air", UNKNOWN];

/// How a block meets a body.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Shape {
    /// A full cube.
    #[default]
    Solid,
    /// Walked through, like air.
    Open,
    /// Solid, and easier to step up than a cube.
    Stairs,
    /// Too tall to step onto.
    Fence,
    /// Solid unless its state has `open` true. `use` swings it.
    Door,
    /// Swum through.
    Water,
    /// Burns what enters it, so paths avoid it.
    Burning,
    /// Can't be entered or stood on, like terrain that a mirror was never sent.
    Unknown,
}

impl Shape {
    pub(super) fn obstructs(self) -> bool {
        matches!(self, Self::Solid | Self::Stairs | Self::Fence | Self::Door | Self::Unknown)
    }
}

/// A kind of block.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct BlockKind {
    #[serde(default)]
    pub(super) shape: Shape,
    /// The keys that its state has, with their defaults.
    #[serde(default)]
    pub(super) state: Object,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct BlockId(u16);

impl BlockId {
    pub(crate) const AIR: Self = Self(0);
    pub(super) const UNKNOWN: Self = Self(1);

    pub(super) fn index(self) -> usize {
        self.0.into()
    }
}

pub(crate) struct Block {
    pub(crate) kind: Arc<str>,
    /// What was given, without the kind's defaults: its guest may load later.
    pub(super) given: Object,
    /// With the state taken into account: an open door is `Open`.
    pub(super) shape: Shape,
}

#[derive(Default)]
pub(crate) struct Blocks {
    kinds: IndexMap<String, BlockKind, FxBuildHasher>,
    /// By kind: the keys that the loaded guests give a range. A snapshot holds none of these.
    pub(super) ranges: FxHashMap<String, Vec<(String, StateRange)>>,
    palette: Vec<Block>,
    by_spelling: FxHashMap<(Arc<str>, String), BlockId>,
}

impl Blocks {
    pub(super) fn of_host() -> Self {
        let mut blocks = Self::default();
        for (kind, shape) in [
            ("air", Shape::Open),
            (UNKNOWN, Shape::Unknown),
            ("snow", Shape::Open),
            ("water", Shape::Water),
            ("lava", Shape::Burning),
            ("fire", Shape::Burning),
            ("fence", Shape::Fence),
            ("stairs", Shape::Stairs),
        ] {
            blocks.declare(kind, &BlockKind { shape, state: Object::new() });
        }
        blocks.declare("door", &BlockKind { shape: Shape::Door, state: fields!("open": false) });
        for kind in FIXED {
            blocks.intern(kind, &Object::new()).expect("the palette has room");
        }
        blocks
    }

    pub(super) fn declare(&mut self, kind: &str, definition: &BlockKind) {
        let kind = name::fold(kind);
        let state = definition.state.iter().map(|(key, value)| (name::fold(key).into_owned(), value.clone())).collect();
        let definition = BlockKind { shape: definition.shape, state };
        for block in self.palette.iter_mut().filter(|block| *block.kind == *kind) {
            block.shape = shape_of(Some(&definition), &block.given);
        }
        self.kinds.insert(kind.into_owned(), definition);
    }

    /// Refuses a name that can't be given a shape. Returns whether it is a new kind.
    pub(super) fn check_reshape(&self, kind: &str) -> Result<bool> {
        match name::check_and_fold("block's name", kind)? {
            kind if FIXED.contains(&&*kind) => bail!(Conflict, "the shape of `{kind}` can't change"),
            kind => Ok(!self.is_declared(&kind)),
        }
    }

    /// Declares a kind's shape, and leaves its state as it was declared.
    pub(super) fn reshape(&mut self, kind: &str, shape: Shape) {
        match self.kinds.get(&*name::fold(kind)) {
            Some(known) if known.shape == shape => {}
            known => self.declare(kind, &BlockKind { shape, ..known.cloned().unwrap_or_default() }),
        }
    }

    pub(super) fn is_declared(&self, kind: &str) -> bool {
        self.kinds.contains_key(&*name::fold(kind))
    }

    pub(super) fn kinds(&self) -> impl Iterator<Item = (&String, &BlockKind)> {
        self.kinds.iter()
    }

    /// In the order of their ids.
    pub(super) fn palette(&self) -> impl Iterator<Item = &Block> {
        self.palette.iter()
    }

    /// Forgets the later entries of the palette, which nothing may be using.
    pub(super) fn keep_first(&mut self, count: usize) {
        self.palette.truncate(count);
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

    pub(crate) fn intern(&mut self, kind: &str, state: &Object) -> Result<BlockId> {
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
    pub(super) fn intern_as_given(&mut self, kind: &str, given: Object) -> Result<BlockId> {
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
        self.palette.push(Block { shape: shape_of(declared, &given), kind, given });
        self.by_spelling.insert(spelling, id);
        Ok(id)
    }

    /// The same door, swung the other way. `None` if the block is no door.
    pub(super) fn swung(&mut self, id: BlockId) -> Option<Result<BlockId>> {
        let Block { kind, given, shape } = &self[id];
        self.kinds.get(&**kind).filter(|declared| declared.shape == Shape::Door)?;
        let (kind, mut state) = (kind.clone(), given.clone());
        state.insert("open".into(), (*shape == Shape::Door).into());
        // The rest of its state may be from before its ranges were declared.
        Some(
            read_state(self.kinds.get(&*kind), &state).at("state").and_then(|given| self.intern_as_given(&kind, given)),
        )
    }

    /// `block`, and the keys of its state.
    pub(crate) fn describe(&self, id: BlockId) -> Object {
        let block = &self[id];
        let mut description = fields!("block": &*block.kind);
        description.extend(self.kinds.get(&*block.kind).into_iter().flat_map(|kind| kind.state.clone()));
        description.extend(block.given.clone());
        description
    }
}

impl std::ops::Index<BlockId> for Blocks {
    type Output = Block;

    fn index(&self, id: BlockId) -> &Block {
        &self.palette[id.index()]
    }
}

fn shape_of(kind: Option<&BlockKind>, given: &Object) -> Shape {
    match kind {
        Some(door)
            if door.shape == Shape::Door && given.get("open").or(door.state.get("open")) == Some(&true.into()) =>
        {
            Shape::Open
        }
        Some(kind) => kind.shape,
        None => Shape::Solid,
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
