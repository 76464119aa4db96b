//! The shapes that a block can have, and what each means to a body.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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

/// Each question lists every shape, so that a new one must answer them all.
impl Shape {
    /// Whether no body can be inside it.
    pub(crate) fn obstructs(self) -> bool {
        match self {
            Self::Solid | Self::Stairs | Self::Fence | Self::Door | Self::Unknown => true,
            Self::Open | Self::Water | Self::Burning => false,
        }
    }

    /// Whether a path may lead over it.
    pub(crate) fn is_floor(self) -> bool {
        match self {
            Self::Solid | Self::Stairs | Self::Door => true,
            Self::Open | Self::Fence | Self::Water | Self::Burning | Self::Unknown => false,
        }
    }

    /// Whether it hides what is behind it.
    pub(crate) fn blocks_sight(self) -> bool {
        match self {
            Self::Solid | Self::Stairs | Self::Door => true,
            Self::Open | Self::Fence | Self::Water | Self::Burning | Self::Unknown => false,
        }
    }

    /// Whether it keeps sun and rain off what is below it.
    pub(crate) fn is_roof(self) -> bool {
        match self {
            Self::Solid | Self::Stairs | Self::Fence | Self::Door => true,
            Self::Open | Self::Water | Self::Burning | Self::Unknown => false,
        }
    }
}
