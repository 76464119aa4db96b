//! What a block or an item is, whatever it is called: how much of its cell a block fills, and the traits of each.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shape::Shape;
use crate::error::{At, Result, bail};
use crate::json;

/// How high a block may reach from the floor of its cell, as a fence does.
pub(crate) const TALLEST: f64 = 1.5;
/// In a list of names, what comes before a trait.
const TRAIT_MARK: char = '#';

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum BlockTrait {
    /// A way in and out, such as a door or a gate.
    Door,
    /// A post that takes a lead.
    Fence,
    /// Grass, dirt or sand.
    Soil,
    /// Catches fire.
    Flammable,
    /// Hurts what is in it or on it, so paths avoid it.
    Harmful,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum ItemTrait {
    /// Can be eaten.
    Food,
}

/// The trait that an entry of a list asks for, if it isn't a name.
pub(crate) fn trait_in<'a, T: Deserialize<'a>>(entry: &'a str) -> Option<T> {
    T::deserialize(serde::de::value::StrDeserializer::<serde::de::value::Error>::new(entry.strip_prefix(TRAIT_MARK)?))
        .ok()
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct BlockTraits(u8);

impl BlockTraits {
    pub(crate) fn has(self, wanted: BlockTrait) -> bool {
        self.has_any_of(Self::from_iter([wanted]))
    }

    pub(crate) fn has_any_of(self, wanted: Self) -> bool {
        self.0 & wanted.0 != 0
    }
}

impl FromIterator<BlockTrait> for BlockTraits {
    fn from_iter<T: IntoIterator<Item = BlockTrait>>(traits: T) -> Self {
        Self(traits.into_iter().fold(0, |bits, one| bits | 1 << one as u8))
    }
}

/// A block's shape, how much of its cell that fills, and its traits.
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct BlockForm {
    pub(crate) shape: Shape,
    /// How far above the floor of its cell it starts. The default is 0.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) bottom: Option<f64>,
    /// How far above the floor of its cell it ends, up to 1.5. The default is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) top: Option<f64>,
    /// What it is, besides what follows from its shape.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(crate) traits: Option<Vec<BlockTrait>>,
}

impl From<Shape> for BlockForm {
    fn from(shape: Shape) -> Self {
        Self { shape, ..Self::default() }
    }
}

impl BlockForm {
    /// Its bottom and its top.
    pub(crate) fn heights(&self) -> (f64, f64) {
        (self.bottom.unwrap_or(0.0), self.top.unwrap_or(1.0))
    }

    pub(crate) fn check(&self) -> Result<()> {
        let (bottom, top) = self.heights();
        json::in_range(bottom, 0.0, 1.0).at("bottom")?;
        json::in_range(top, 0.0, TALLEST).at("top")?;
        if bottom >= top.min(1.0) {
            bail!(Invalid, "`bottom` must be less than `top`, and less than 1");
        }
        Ok(())
    }

    /// The trait that a block has by being declared with this shape. A trapdoor is too low to be a door.
    pub(crate) fn implied_trait(&self) -> Option<BlockTrait> {
        let (bottom, top) = self.heights();
        match self.shape {
            Shape::Door if top - bottom >= 1.0 => Some(BlockTrait::Door),
            Shape::Fence => Some(BlockTrait::Fence),
            _ => None,
        }
    }
}
