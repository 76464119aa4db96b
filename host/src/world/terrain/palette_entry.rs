//! A kind of block in one state, with all that follows from its declaration or from Minecraft's table.

use std::sync::Arc;

use super::blocks::BlockKind;
use super::minecraft;
use crate::json::{self, Object};
use crate::model::block::{BlockForm, BlockTrait, BlockTraits, trait_in};
use crate::model::name;
use crate::model::shape::Shape;
use crate::work;

pub(crate) struct PaletteEntry {
    pub(crate) kind: Arc<str>,
    /// What was given, without the kind's defaults: its guest may load later.
    pub(crate) given: Arc<Object>,
    /// Shared with its kind, since they may be large.
    pub(super) defaults: Arc<Object>,
    /// With the state taken into account: an open door is `Open`.
    pub(crate) shape: Shape,
    /// From the floor of its cell. Only what obstructs fills less than all of it.
    pub(crate) bottom: f64,
    pub(crate) top: f64,
    pub(crate) traits: BlockTraits,
    /// Whether `use` opens and shuts it.
    pub(super) swings: bool,
    /// Whether it is air, or a plant or the like that is no one's furniture.
    pub(crate) is_vacant: bool,
}

impl PaletteEntry {
    pub(super) fn new(kind: Arc<str>, declared: Option<&BlockKind>, given: Arc<Object>) -> Self {
        let known = minecraft::form_of(&kind, &given);
        let form = declared.map(BlockKind::form).or(known.cloned()).unwrap_or_default();
        let is_door = form.shape == Shape::Door;
        let defaults = match declared {
            Some(declared) => declared.state.clone(),
            None if is_door => json::object([("open", false.into())]).into(),
            None => Arc::default(),
        };
        let is_open =
            is_door && given.get("open").or(defaults.get("open")).is_some_and(|open| *open == true || *open == "true");
        let shape = if is_open { Shape::Open } else { form.shape };
        let (bottom, top) = if shape.obstructs() { form.heights() } else { (0.0, 1.0) };
        let mut traits = form.traits.clone().unwrap_or_else(|| material_of(&kind, known));
        traits.extend(declared.and(form.implied_trait()));
        traits.extend((shape == Shape::Burning).then_some(BlockTrait::Harmful));
        Self {
            swings: is_door && (declared.is_some() || minecraft::opens_by_hand(&kind)),
            is_vacant: &*kind == "air" || (declared.is_none() && form.shape == Shape::Open),
            traits: traits.into_iter().collect(),
            kind,
            given,
            defaults,
            shape,
            bottom,
            top,
        }
    }

    pub(crate) fn is_harmful(&self) -> bool {
        self.traits.has(BlockTrait::Harmful)
    }

    pub(crate) fn fills_its_cell(&self) -> bool {
        self.bottom == 0.0 && self.top == 1.0
    }

    /// Whether it is there at this height above the floor of its cell.
    pub(crate) fn reaches(&self, height: f64) -> bool {
        (self.bottom..self.top).contains(&height)
    }

    /// Whether a path could tell the two apart.
    pub(super) fn is_shaped_like(&self, other: &Self) -> bool {
        (self.shape, self.bottom, self.top, self.is_harmful())
            == (other.shape, other.bottom, other.top, other.is_harmful())
    }
}

/// The traits that a name has whatever its shape, for a block that wasn't given any.
fn material_of(kind: &str, known: Option<&BlockForm>) -> Vec<BlockTrait> {
    match kind {
        "grass" => vec![BlockTrait::Soil],
        "wood" | "log" | "planks" | "leaves" | "wool" | "hay" => vec![BlockTrait::Flammable],
        _ => {
            let traits = known.iter().flat_map(|form| form.traits.iter().flatten().copied());
            traits.filter(|one| matches!(one, BlockTrait::Soil | BlockTrait::Flammable)).collect()
        }
    }
}

/// The blocks that a guest asks for with a list of names and traits, such as `["hay", "#soil"]`.
pub(crate) struct BlockFilter {
    /// Folded and sorted.
    names: Vec<String>,
    traits: BlockTraits,
}

impl BlockFilter {
    pub(crate) fn new(entries: &[String]) -> Self {
        let mut names: Vec<_> = entries.iter().map(|entry| name::fold(entry).into_owned()).collect();
        work::spend_on_sort(names.len());
        names.sort_unstable();
        Self { traits: names.iter().filter_map(|name| trait_in(name)).collect(), names }
    }

    pub(crate) fn admits(&self, block: &PaletteEntry) -> bool {
        work::spend(35 + 15 * self.names.len().max(1).ilog2() as usize);
        block.traits.has_any_of(self.traits) || self.names.binary_search_by(|name| (**name).cmp(&block.kind)).is_ok()
    }
}
