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
