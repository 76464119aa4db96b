//! Eating and drinking. Bowls aren't reserved: whoever gets there first has the serving.

use petwright_sdk::Result;

use super::{Activity, Step, Urge, Urgency, Want};
use crate::doing::Doing;
use crate::furniture::Furniture::{FoodBowl, Trough, WaterBowl};
use crate::furniture::{count_in, with_counts};
use crate::pet::Pet;
use crate::trip::Progress;
use crate::unmet::Unmet;
use crate::visit::Visit;

pub const EAT: Urge = Urge::new("eat", Urgency::Need, wants_food);
pub const DRINK: Urge = Urge::new("drink", Urgency::Need, wants_water);

fn wants_food(pet: &Pet) -> Result<Want> {
    if !pet.is_hungry() {
        return Ok(Want::No);
    }
    Ok(match Visit::nearest_or_lack(pet, &[FoodBowl, Trough])? {
        Ok(bowl) => Want::to(Meal { bowl: bowl.making_room(), doing: Doing::Eat, until: None }, "it is hungry"),
        Err(lack) => Want::ButCannot(Some(Unmet::Hunger(lack))),
    })
}

fn wants_water(pet: &Pet) -> Result<Want> {
    if !pet.is_thirsty() {
        return Ok(Want::No);
    }
    Ok(match Visit::nearest_or_lack(pet, &[WaterBowl, Trough])? {
        Ok(bowl) => Want::to(Meal { bowl: bowl.making_room(), doing: Doing::Drink, until: None }, "it is thirsty"),
        Err(lack) => Want::ButCannot(Some(Unmet::Thirst(lack))),
    })
}

struct Meal {
    bowl: Visit,
    doing: Doing,
    /// When it will have finished, once it has started.
    until: Option<u64>,
}

impl Activity for Meal {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        if let Some(until) = self.until {
            return Ok(Step::until(until, pet, self.doing));
        }
        match self.bowl.step(pet)? {
            Progress::Underway => Ok(Step::Do(Doing::Go)),
            Progress::Arrived => self.take_serving(pet).map(|()| Step::Do(self.doing)),
            Progress::Blocked | Progress::Late => Ok(Step::Done),
        }
    }
}

impl Meal {
    /// The serving counts at once, so that no interruption can waste it.
    fn take_serving(&mut self, pet: &mut Pet) -> Result<()> {
        let cell = self.bowl.piece.cell;
        let block = pet.world.block(cell)?;
        let state = with_counts(&block, &[("servings", count_in(&block, "servings").saturating_sub(1))]);
        pet.surroundings.set_block(pet.world, cell, &block.kind, &state)?;
        let need = if self.doing == Doing::Eat { &mut pet.needs.hunger } else { &mut pet.needs.thirst };
        *need += pet.config.meals.serving;
        self.until = Some(pet.now + pet.config.meals.time);
        self.bowl.piece.kind.reward(pet)
    }
}
