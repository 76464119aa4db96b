//! The blocks that pets use, and when each is fit for use.

use petwright_sdk::world::Block;
use petwright_sdk::{Manifest, json};

use crate::config::{Config, FULL_LITTER};
use crate::mess::MESS;
use crate::species::Bed;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Furniture {
    FoodBowl,
    WaterBowl,
    Trough,
    PetBed,
    BirdPerch,
    CatTree,
    LitterBox,
    PeePad,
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

impl Furniture {
    pub fn of(block: &Block) -> Option<Self> {
        let all = [FoodBowl, WaterBowl, Trough, PetBed, BirdPerch, CatTree, LitterBox, PeePad, Door];
        all.into_iter().find(|furniture| furniture.name() == block.kind)
    }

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
            Door => "door",
        }
    }

    pub fn is_usable(self, block: &Block, config: &Config) -> bool {
        block.kind == self.name()
            && match self {
                FoodBowl | WaterBowl | Trough => block.count("servings") > 0,
                LitterBox => block.count("waste") < config.toilet.box_uses && block.count("litter") > 0,
                PeePad => block.count("uses") < config.toilet.pad_uses,
                Door => block.state["open"] != true,
                PetBed | BirdPerch | CatTree => true,
            }
    }

    /// Whether it holds one pet only.
    pub fn is_exclusive(self) -> bool {
        matches!(self, PetBed | BirdPerch | CatTree)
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
