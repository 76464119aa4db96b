//! What follows from hunger: heat, light and status.

use petwright_sdk::{Entity, Result};

use crate::attributes::{FULL, HEAT, LIGHT_COLOUR, LIGHT_INTENSITY, LIGHT_RADIUS, STATUS};
use crate::config::{Config, Hunger};

#[derive(Clone, Copy)]
pub enum Status {
    Generic,
    Content,
    Hungry,
    Starving,
}

impl Status {
    pub const ALL: [Self; 4] = [Self::Generic, Self::Content, Self::Hungry, Self::Starving];

    pub fn at(hunger: f64, config: &Hunger) -> Self {
        match hunger {
            _ if hunger <= config.starving => Self::Starving,
            _ if hunger <= config.hungry => Self::Hungry,
            _ if hunger <= config.content => Self::Content,
            _ => Self::Generic,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Generic => "GENERIC",
            Self::Content => "CONTENT",
            Self::Hungry => "HUNGRY",
            Self::Starving => "STARVING",
        }
    }
}

pub fn show(pet: Entity, hunger: f64, config: &Config) -> Result<()> {
    let glow = &config.glow;
    let between = |empty: f64, full: f64| (empty + (full - empty) * hunger / FULL).min(full);
    pet.set(&HEAT, between(glow.min_heat, glow.max_heat))?;
    pet.set(&LIGHT_RADIUS, between(glow.min_radius, glow.max_radius))?;
    pet.set(&LIGHT_INTENSITY, between(glow.min_intensity, glow.max_intensity))?;
    pet.set(&LIGHT_COLOUR, glow.colour.map(f64::from))?;
    pet.set(&STATUS, Status::at(hunger, &config.hunger).name())
}
