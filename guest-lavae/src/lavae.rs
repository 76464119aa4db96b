//! What a Lavae is: its species, its row of each tick, and how a new one is set up.

use petwright_sdk::attribute::{HEALTH, MAX_HEALTH, TAGS};
use petwright_sdk::{Entity, Json, Result, Ticks, Vec3, World, json, row, world};

use crate::attributes::{ASLEEP, BORN, HUNGER, SLEEP_PERIOD};
use crate::config::{Config, Movement};
use crate::{fright, glow, home, sleep};

pub const SPECIES: &str = "lavae";
/// A manifest can't read the config, so these are the species' own, and the config's defaults.
pub const USUAL_HEALTH: f64 = 250.0;
pub const USUAL_SPEED: f64 = 7.5;

const OWN_TAGS: &[&str] =
    &["companion", "noauradamage", "character", "scarytoprey", "notraptrigger", "smallcreature", "cooker", "trader"];

pub fn traits() -> Json {
    json!({
        "width": 0.6, "height": 0.5, "speed": USUAL_SPEED, "health": USUAL_HEALTH,
        "fireproof": true, "animal": false, "egg": false,
    })
}

row! {
    pub struct Lavae {
        pub id: Entity,
        pub world: World,
        pub at: Vec3,
        pub moving: bool,
        pub hunger: f64,
        pub asleep: bool,
        pub panicking: bool,
        /// NaN unless it has its own.
        own_speed: f64 = "petwright:speed",
        born: f64 = "lavae:born",
        sleep_period: f64 = "lavae:sleep_period",
        owner: Option<Leader>,
    }
}

row! {
    pub struct Leader { world: World, pub at: Vec3, pub moving: bool, online: bool, health: f64, is_hidden: bool = "petwright:hidden", }
}

impl Lavae {
    /// False for one that another guest spawned earlier in this tick.
    pub fn is_adopted(&self) -> bool {
        self.sleep_period >= 1.0
    }

    pub fn speed(&self, config: &Movement) -> f64 {
        if self.own_speed.is_nan() { config.speed } else { self.own_speed }
    }

    pub fn sleep_period(&self) -> Ticks {
        Ticks(self.sleep_period as u64)
    }

    /// Whether its age is a whole number of periods. Counting from birth leaves no timer to lose.
    pub fn is_due(&self, period: Ticks, now: u64) -> bool {
        let age = now.abs_diff(self.born as u64);
        age > 0 && age.is_multiple_of(period.0)
    }

    /// Its owner, unless they are offline, dead, hidden or in another world.
    pub fn leader(&self) -> Option<Leader> {
        self.owner.filter(|owner| owner.online && owner.health > 0.0 && owner.world == self.world && !owner.is_hidden)
    }

    pub fn leader_within(&self, distance: f64) -> bool {
        self.leader().is_some_and(|leader| leader.at.distance(self.at) <= distance)
    }
}

/// Takes charge of a Lavae, whether it is new or this guest has started again.
pub fn adopt(pet: Entity, config: &Config) -> Result<()> {
    if pet.get(&SLEEP_PERIOD)? == 0.0 {
        pet.set(&BORN, world::now() as f64)?;
        if pet.get(&HEALTH)? == USUAL_HEALTH {
            pet.set(&HEALTH, full_health(pet, config)?)?;
        }
    }
    home::settle_if_homeless(pet)?;
    add_tags(pet)?;
    sleep::draw_period(pet, &config.sleep)?;
    if pet.get(&ASLEEP)? {
        sleep::set(pet, true)?;
    }
    fright::time_panic(pet, &config.fright)?;
    glow::show(pet, pet.get(&HUNGER)?, config)
}

pub fn full_health(pet: Entity, config: &Config) -> Result<f64> {
    Ok(pet.get(&MAX_HEALTH)?.unwrap_or(config.health))
}

fn add_tags(pet: Entity) -> Result<()> {
    let mut tags = pet.get(&TAGS)?;
    for tag in OWN_TAGS {
        if !tags.iter().any(|held| held == tag) {
            tags.push((*tag).into());
        }
    }
    pet.set(&TAGS, tags)
}
