//! A need that a pet has found no way to meet, and the words for why.

use crate::pet::Pet;

#[derive(Clone, Copy)]
pub enum Unmet {
    Hunger(Lack),
    Thirst(Lack),
    Toilet,
}

/// Why a search for furniture came to nothing.
#[derive(Clone, Copy)]
pub enum Lack {
    NoneNearby,
    UsedUp,
    OutOfReach,
}

impl Unmet {
    /// `None` once the need has been met in some other way.
    pub fn why(self, pet: &Pet) -> Option<&'static str> {
        let (is_felt, why) = match self {
            Self::Hunger(Lack::NoneNearby) => (pet.is_hungry(), "it is hungry, and there is no food bowl nearby"),
            Self::Hunger(Lack::UsedUp) => (pet.is_hungry(), "it is hungry, and the food bowl is empty"),
            Self::Hunger(Lack::OutOfReach) => (pet.is_hungry(), "it is hungry, and can't get to the food"),
            Self::Thirst(Lack::NoneNearby) => (pet.is_thirsty(), "it is thirsty, and there is no water bowl nearby"),
            Self::Thirst(Lack::UsedUp) => (pet.is_thirsty(), "it is thirsty, and the water bowl is empty"),
            Self::Thirst(Lack::OutOfReach) => (pet.is_thirsty(), "it is thirsty, and can't get to the water"),
            Self::Toilet => (pet.needs_toilet(), "it needs the toilet, and has nowhere to go"),
        };
        is_felt.then_some(why)
    }
}
