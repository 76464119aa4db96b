//! The blocks that pets use, and when each is fit for use.

use std::rc::Rc;

use petwright_sdk::world::Block;
use petwright_sdk::{Cell, Json, Manifest, Result, World, json};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::activity::added::Added;
use crate::additions::Addition;
use crate::additions::furniture::NewFurniture;
use crate::config::{Config, FULL_LITTER};
use crate::mess::MESS;
use crate::pet::Pet;
use crate::species::Bed;

#[derive(Clone, Copy, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Furniture {
    FoodBowl,
    WaterBowl,
    Trough,
    PetBed,
    BirdPerch,
    CatTree,
    LitterBox,
    PeePad,
    #[serde(skip)]
    Door,
}

use Furniture::*;

/// Far above what a player can put in, so that a scenario can place a bowl that never runs out.
const MAX_COUNT: u32 = 1_000_000;

pub fn declare(manifest: Manifest) -> Manifest {
    manifest
        .block(FoodBowl.name(), "open", json!({"servings": 0}))
        .block(WaterBowl.name(), "open", json!({"servings": 0}))
        .block(Trough.name(), "solid", json!({"servings": 0}))
        .block(PetBed.name(), "open", json!({}))
        .block(BirdPerch.name(), "fence", json!({}))
        .block(CatTree.name(), "solid", json!({}))
        .block(LitterBox.name(), "open", json!({"waste": 0, "litter": FULL_LITTER}))
        .block(PeePad.name(), "open", json!({"uses": 0, "stain": 0}))
        .block(MESS, "open", json!({"type": "solid"}))
        .block_count(FoodBowl.name(), "servings", MAX_COUNT)
        .block_count(WaterBowl.name(), "servings", MAX_COUNT)
        .block_count(Trough.name(), "servings", MAX_COUNT)
        .block_count(LitterBox.name(), "waste", MAX_COUNT)
        .block_count(LitterBox.name(), "litter", MAX_COUNT)
        .block_count(PeePad.name(), "uses", MAX_COUNT)
        .block_range(PeePad.name(), "stain", 0.0..=100.0)
}

/// A count that can be written back. A block that was saved, or placed before this guest loaded, may hold more.
pub fn count_in(block: &Block, key: &str) -> u32 {
    block.count(key).min(MAX_COUNT)
}

/// The count after one more use.
pub fn one_more(block: &Block, key: &str) -> u32 {
    block.count(key).saturating_add(1).min(MAX_COUNT)
}

/// A box with no count of litter never runs out.
pub fn litter_in(block: &Block) -> u32 {
    if block.state["litter"].is_null() { FULL_LITTER } else { count_in(block, "litter") }
}

/// Its state with new counts. An added piece may lack some of them, and then gains none.
pub fn with_counts(block: &Block, counts: &[(&str, u32)]) -> Json {
    let mut state = block.state.clone();
    for &(key, count) in counts {
        if let Some(old) = state.get_mut(key) {
            *old = count.into();
        }
    }
    state
}

impl Furniture {
    pub fn named(block: &str) -> Option<Self> {
        let all = [FoodBowl, WaterBowl, Trough, PetBed, BirdPerch, CatTree, LitterBox, PeePad];
        all.into_iter().find(|furniture| furniture.name() == block).or((block == "door").then_some(Door))
    }

    /// Its block, or for a door the trait that they all have.
    pub fn name(self) -> &'static str {
        match self {
            FoodBowl => "food_bowl",
            WaterBowl => "water_bowl",
            Trough => "trough",
            PetBed => "pet_bed",
            BirdPerch => "bird_perch",
            CatTree => "cat_tree",
            LitterBox => "litter_box",
            PeePad => "pee_pad",
            Door => "#door",
        }
    }

    /// The key in its state that use changes.
    pub fn count(self) -> Option<&'static str> {
        match self {
            FoodBowl | WaterBowl | Trough => Some("servings"),
            LitterBox => Some("waste"),
            PeePad => Some("uses"),
            PetBed | BirdPerch | CatTree | Door => None,
        }
    }

    fn is_usable(self, block: &Block, config: &Config) -> bool {
        match self {
            FoodBowl | WaterBowl | Trough => block.count("servings") > 0,
            LitterBox => block.count("waste") < config.toilet.box_uses && litter_in(block) > 0,
            PeePad => block.count("uses") < config.toilet.pad_uses,
            Door => block.state["open"] != true,
            PetBed | BirdPerch | CatTree => true,
        }
    }

    /// A bed holds one pet only.
    pub fn is_bed(self) -> bool {
        matches!(self, PetBed | BirdPerch | CatTree)
    }

    pub fn is_toilet(self) -> bool {
        matches!(self, LitterBox | PeePad)
    }

    pub fn is_walked_into(self) -> bool {
        matches!(self, FoodBowl | WaterBowl | PetBed | LitterBox | PeePad)
    }

    /// Whether a stack of these is one piece.
    pub fn stacks(self) -> bool {
        matches!(self, BirdPerch | CatTree | Door)
    }
}

impl From<Bed> for Furniture {
    fn from(bed: Bed) -> Self {
        match bed {
            Bed::PetBed => PetBed,
            Bed::BirdPerch => BirdPerch,
            Bed::CatTree => CatTree,
        }
    }
}

/// A kind of block that a pet has a use for.
#[derive(Clone)]
pub enum Kind {
    BuiltIn(Furniture),
    Added(Rc<Addition<NewFurniture>>),
    /// The block that an added activity is done at.
    Toy(Added),
}

impl Kind {
    /// The furniture that a block is to this pet.
    pub fn of(block: &Block, pet: &Pet) -> Option<Self> {
        let added = || pet.additions.furniture.named_for(&block.kind, pet.id).cloned().map(Self::Added);
        Furniture::named(&block.kind).map(Self::BuiltIn).or_else(added)
    }

    /// The added kinds that are for this pet, and pass the test.
    pub fn added_for(pet: &Pet, test: impl Fn(&NewFurniture) -> bool) -> Vec<Self> {
        let furniture = &pet.additions.furniture;
        let wanted = furniture.iter().filter(|added| test(added) && furniture.is_in_force(added, pet.id));
        wanted.cloned().map(Self::Added).collect()
    }

    pub fn block(&self) -> &str {
        match self {
            Self::BuiltIn(furniture) => furniture.name(),
            Self::Added(added) => &added.key,
            Self::Toy(activity) => activity.block.as_deref().unwrap_or_default(),
        }
    }

    /// Who added it.
    pub fn owner(&self) -> Option<&str> {
        match self {
            Self::BuiltIn(_) => None,
            Self::Added(added) => Some(&added.entry.owner),
            Self::Toy(activity) => Some(&activity.entry.owner),
        }
    }

    /// The built-in furniture that it is, or is like.
    pub fn role(&self) -> Option<Furniture> {
        match self {
            Self::BuiltIn(furniture) => Some(*furniture),
            Self::Added(added) => Some(added.like),
            Self::Toy(_) => None,
        }
    }

    pub fn is(&self, furniture: Furniture) -> bool {
        self.role() == Some(furniture)
    }

    pub fn is_at(&self, world: World, cell: Cell) -> Result<bool> {
        world.block_matches(cell, &[self.block().into()])
    }

    pub fn is_usable(&self, pet: &Pet, cell: Cell, block: &Block) -> bool {
        let is_it =
            block.kind == self.block() || (self.block().starts_with('#') && self.is_at(pet.world, cell) == Ok(true));
        is_it && self.role().is_none_or(|role| role.is_usable(block, pet.config))
    }

    /// Whether it is for one pet at a time.
    pub fn is_exclusive(&self) -> bool {
        match self {
            Self::Toy(activity) => !activity.shared,
            _ => self.role().is_some_and(Furniture::is_bed),
        }
    }

    /// Gives a pet whatever a use of added furniture gives, besides the usual.
    pub fn reward(&self, pet: &mut Pet) -> Result<()> {
        if let Self::Added(added) = self { added.needs.apply(pet, 1.0) } else { Ok(()) }
    }
}
