//! What a game tells the host that mirrors it.

use std::hash::Hash;

use indexmap::{IndexMap, IndexSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::Position;
use crate::model::block::{BlockForm, ItemTrait};
use crate::model::shape::Shape;
use crate::model::species::{SpeciesDefinition, SpeciesDefinitions};

/// Makes the world a mirror of a game's, and says who walks the pets.
///
/// A mirror has no habits or hazards, knows only the terrain that it is sent, and only judges the game's attempts.
/// Each tick ends with an `update` event for each entity that is new or has changed.
///
/// ```
/// use petwright::{Action, Host, Mirror, Move, Spawn};
///
/// let mut host = Host::builder().mirror(Mirror::HostWalks).build()?;
/// host.apply(&Spawn::new("ana", "player", [0.5, 0.0, 0.5]).into())?;
///
/// // The game owns the physics, so she stays in the air until it says otherwise.
/// host.apply(&Action::moves([Move::new("ana", [0.5, 9.5, 0.5])]))?;
/// for _ in 0..20 {
///     host.tick();
/// }
/// assert_eq!(host.state("ana").unwrap()["at"][1], 9.5);
/// # Ok::<(), petwright::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
#[schemars(description = "Makes the world a mirror of a game's, and says who walks the pets.\n\n\
    A mirror has no habits or hazards, knows only the terrain that it is sent, and only judges the game's attempts.\n\
    Each tick ends with an `update` event for each entity that is new or has changed.")]
pub enum Mirror {
    /// The host finds each path and walks it.
    HostWalks,
    /// The game takes `intent` events, and answers with `move` and `arrive`.
    GameWalks,
}

/// Where one of a game's entities is now.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Move {
    /// Its id.
    pub who: String,
    /// The middle of its feet.
    pub to: Position,
    /// In degrees. The default is to face as it did.
    pub yaw: Option<f64>,
}

impl Move {
    /// One that leaves the yaw as it is.
    pub fn new(who: impl Into<String>, to: impl Into<Position>) -> Self {
        Self { who: who.into(), to: to.into(), yaw: None }
    }
}

/// Teaches the host a game's own blocks, species and worlds.
///
/// Declaring one again is harmless. A block that is never declared is solid, unless it is one of Minecraft's.
///
/// ```
/// use petwright::{Declare, Host, Mirror, Shape};
///
/// let mut host = Host::builder().mirror(Mirror::HostWalks).build()?;
/// let names = Declare::default().block("reeds", Shape::Open).species("corgi", "wolf");
/// host.apply(&names.into())?;
///
/// assert!(host.blocks().any(|block| block == "reeds"));
/// assert_eq!(host.species("corgi").unwrap().fields()["like"], "wolf");
/// # Ok::<(), petwright::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
#[must_use]
#[schemars(description = "Teaches the host a game's own blocks, species and worlds. Declaring one again is harmless.")]
pub struct Declare {
    /// The shape of each kind of block, alone or with its heights and traits.
    pub(crate) blocks: IndexMap<String, GameBlock>,
    /// What each kind of item is.
    #[serde(skip_serializing_if = "IndexMap::is_empty")]
    pub(crate) item_traits: IndexMap<String, Vec<ItemTrait>>,
    /// Species to add to the table, or to change.
    pub(crate) species: SpeciesDefinitions,
    /// Worlds to add, with all their terrain unknown.
    pub(crate) worlds: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(untagged)]
pub(crate) enum GameBlock {
    Shape(Shape),
    Form(BlockForm),
}

impl GameBlock {
    pub(crate) fn form(&self) -> BlockForm {
        match self {
            Self::Shape(shape) => (*shape).into(),
            Self::Form(form) => form.clone(),
        }
    }
}

impl Declare {
    /// Gives a kind of block its shape. [`Action::from_json`](crate::Action::from_json) can give it heights and traits too.
    pub fn block(mut self, name: impl Into<String>, shape: Shape) -> Self {
        self.blocks.insert(name.into(), GameBlock::Shape(shape));
        self
    }

    /// Adds a species that guests take for one in the table. [`Action::from_json`](crate::Action::from_json) can say more.
    pub fn species(mut self, id: impl Into<String>, like: impl Into<String>) -> Self {
        self.species.insert(id.into(), SpeciesDefinition::like(like.into()));
        self
    }

    /// Adds a world.
    pub fn world(mut self, name: impl Into<String>) -> Self {
        self.worlds.push(name.into());
        self
    }
}

/// Every block in a box of at most 262,144.
///
/// Send the air too: nothing can walk through blocks that a mirror was never sent.
///
/// ```
/// use petwright::{Action, Host, Mirror, Spawn, Terrain};
///
/// let mut host = Host::builder().mirror(Mirror::HostWalks).build()?;
/// host.apply(&Spawn::new("rex", "wolf", [0.5, 0.0, 0.5]).into())?;
/// let walk = Action::walk("rex", [6.5, 0.0, 6.5]);
/// assert!(host.apply(&walk).is_err());
///
/// let lawn = Terrain::sample([0, -1, 0], [7, 3, 7], |[_, y, _]| if y < 0 { "grass" } else { "air" });
/// host.apply(&lawn.into())?;
/// assert!(host.apply(&walk).is_ok());
/// # Ok::<(), petwright::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(description = "Every block in a box of at most 262,144.")]
pub struct Terrain {
    /// One corner.
    pub(crate) at: Position,
    /// The opposite corner.
    pub(crate) to: Position,
    /// The default is the first world.
    pub world: Option<String>,
    /// The blocks that the runs use.
    pub(crate) palette: Vec<PaletteBlock>,
    /// Each a count and an index into the palette, with x changing fastest, then z, then y.
    pub(crate) runs: Vec<[u32; 2]>,
}

/// A block's name, alone or with a state.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[schemars(rename = "Swatch")]
#[serde(untagged)]
pub(crate) enum PaletteBlock {
    Plain(String),
    WithState(Block),
}

/// A kind of block, in some state.
#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Block {
    /// Its kind.
    block: String,
    /// Overlays the kind's default state.
    state: Option<Map<String, Value>>,
}

impl Block {
    /// Sets one key of its state.
    #[must_use]
    pub fn with(mut self, key: impl Into<String>, value: impl Into<Value>) -> Self {
        self.state.get_or_insert_default().insert(key.into(), value.into());
        self
    }
}

impl From<&str> for Block {
    fn from(kind: &str) -> Self {
        Self { block: kind.into(), state: None }
    }
}

impl Terrain {
    /// Asks for each block from one corner to the other, both included: its name, or the game's own type for it.
    pub fn sample<B>(at: [i32; 3], to: [i32; 3], mut block_at: impl FnMut([i32; 3]) -> B) -> Self
    where
        B: Into<Block> + Eq + Hash,
    {
        let mut palette = IndexSet::new();
        let mut runs = Vec::<[u32; 2]>::new();
        let at = Position(at.map(f64::from));
        let to = Position(to.map(f64::from));
        let empty = Self { at, to, world: None, palette: Vec::new(), runs: Vec::new() };
        // A box that the host will refuse isn't worth the asking.
        for cell in empty.region().into_iter().flat_map(|region| region.cells()) {
            let index = palette.insert_full(block_at(cell.into())).0 as u32;
            match runs.last_mut() {
                Some([count, last]) if *last == index => *count += 1,
                _ => runs.push([1, index]),
            }
        }
        Self {
            palette: palette.into_iter().map(|block| PaletteBlock::WithState(block.into())).collect(),
            runs,
            ..empty
        }
    }
}

impl PaletteBlock {
    pub(crate) fn parts(&self) -> (&str, Option<&Map<String, Value>>) {
        match self {
            Self::Plain(block) => (block, None),
            Self::WithState(Block { block, state }) => (block, state.as_ref()),
        }
    }
}
