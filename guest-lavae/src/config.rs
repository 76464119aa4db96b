//! What an operator can set, under `config.lavae`. Distances are in blocks.

use std::collections::BTreeMap;

use petwright_sdk::{Error, Result, Ticks};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::lavae::{USUAL_HEALTH, USUAL_SPEED};

pub const BURNT_FOODS: &[&str] = &["ash", "charcoal"];
pub const COOKED_PREFIX: &str = "cooked_";
/// In degrees: as hot as the host lets a player be.
pub const HOTTEST: f64 = 1000.0;

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// What a new Lavae has, and the most that food restores.
    #[schemars(range(min = 1, max = 1_000_000))]
    pub health: f64,
    /// Whether its heat sets fire to blocks, and melts them.
    pub spread: bool,
    /// How likely a haunting is to make it panic.
    #[schemars(range(min = 0, max = 1))]
    pub haunt_chance: f64,
    pub hunger: Hunger,
    pub glow: Glow,
    pub sleep: Sleep,
    pub movement: Movement,
    pub food: Food,
    pub fetch: Fetch,
    pub warmth: Warmth,
    pub heating: Heating,
    pub fright: Fright,
}

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Hunger {
    /// How long it takes to fall from 100 to 0.
    pub lasts: Ticks,
    /// The health lost each second at 0.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub damage: f64,
    /// At or below this it is `STARVING`, and can't sleep.
    #[schemars(range(min = 0, max = 100))]
    pub starving: f64,
    /// At or below this it is `HUNGRY`.
    #[schemars(range(min = 0, max = 100))]
    pub hungry: f64,
    /// At or below this it is `CONTENT`.
    #[schemars(range(min = 0, max = 100))]
    pub content: f64,
}

/// Each quantity runs in a straight line from its `min`, at hunger 0, to its `max`, at 100.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Glow {
    #[schemars(range(min = 0, max = HOTTEST))]
    pub min_heat: f64,
    #[schemars(range(min = 0, max = HOTTEST))]
    pub max_heat: f64,
    #[schemars(range(min = 0, max = 64))]
    pub min_radius: f64,
    #[schemars(range(min = 0, max = 64))]
    pub max_radius: f64,
    #[schemars(range(min = 0, max = 1))]
    pub min_intensity: f64,
    #[schemars(range(min = 0, max = 1))]
    pub max_intensity: f64,
    /// Red, green and blue.
    pub colour: [u8; 3],
}

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Sleep {
    /// The usual time between tests of whether to sleep or wake.
    pub period: Ticks,
    /// How far one Lavae's period may be from the usual.
    pub variance: Ticks,
    /// It falls asleep only with its leader this near.
    #[schemars(range(min = 0, max = 256))]
    pub within: f64,
    /// It wakes when its leader is farther than this.
    #[schemars(range(min = 0, max = 256))]
    pub wake_beyond: f64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Movement {
    /// In blocks a second.
    #[schemars(range(min = 0.1, max = 100))]
    pub speed: f64,
    /// It sets off after a leader who is farther than this.
    #[schemars(range(min = 1, max = 256))]
    pub follow_beyond: f64,
    /// It stops once it is this near.
    #[schemars(range(min = 1, max = 256))]
    pub stop_within: f64,
    /// With no leader, it goes back when it is farther than this from where it was spawned.
    #[schemars(range(min = 2, max = 256))]
    pub home_range: f64,
    /// How long it waits after finding no way.
    pub patience: Ticks,
}

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Food {
    /// What it eats.
    #[schemars(extend("items" = {"type": "string", "format": "name"}))]
    pub burnt: Vec<String>,
    /// What it cooks.
    #[schemars(extend("items" = {"type": "string", "format": "name"}))]
    raw: Vec<String>,
    /// What else is food, besides all that is cooked.
    #[schemars(extend("items" = {"type": "string", "format": "name"}))]
    other: Vec<String>,
    /// How many items it can hold.
    #[schemars(range(min = 1, max = 64))]
    pub slots: u32,
    /// The time from one item to the next.
    pub eat_every: Ticks,
    /// The hunger that one item restores.
    #[schemars(range(min = 1, max = 100))]
    pub fills: f64,
    /// The health that one item restores.
    #[schemars(range(min = 0, max = 1_000_000))]
    pub heals: f64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fetch {
    /// Below this hunger it goes for food that is lying about.
    #[schemars(range(min = 0, max = 100))]
    pub below: f64,
    /// How far off that food may be.
    #[schemars(range(min = 0, max = 64))]
    pub range: f64,
    /// How near it must come to pick it up.
    #[schemars(range(min = 1, max = 8))]
    pub reach: f64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Warmth {
    /// Where its warmth has faded to nothing.
    #[schemars(range(min = 0.5, max = 64))]
    pub range: f64,
    /// The most that a player's temperature moves, in degrees a second.
    #[schemars(range(min = 0, max = HOTTEST))]
    pub rate: f64,
}

/// How heat spreads to blocks. Rates are for each second.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Heating {
    /// How far it spreads.
    #[schemars(range(min = 0.5, max = 4))]
    pub range: f64,
    /// What a block gains at no distance.
    #[schemars(range(min = 0, max = 1000))]
    pub output: f64,
    /// The share of that which any block in range gains.
    #[schemars(range(min = 0, max = 1))]
    pub least_share: f64,
    /// What a block loses.
    #[schemars(range(min = 0.01, max = 1000))]
    pub shed: f64,
    /// The heat at which a block catches fire, or melts.
    #[schemars(range(min = 0.01, max = 1_000_000))]
    pub threshold: f64,
    /// The blocks that catch fire, by name or by trait.
    #[schemars(length(max = 256), extend("items" = {"type": "string", "format": "name"}))]
    pub flammable: Vec<String>,
    /// The blocks that melt, and what each turns into.
    #[schemars(extend("propertyNames" = {"format": "name"}))]
    #[schemars(extend("additionalProperties" = {"type": "string", "format": "name"}))]
    pub melts: BTreeMap<String, String>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Fright {
    /// How long it counts as fighting after being damaged or targeted.
    pub fight_lasts: Ticks,
    /// How long it panics after a haunting.
    pub panic_lasts: Ticks,
    /// The longest straight run in a panic.
    #[schemars(range(min = 1, max = 16))]
    pub dash: f64,
}

fn names(names: &[&str]) -> Vec<String> {
    names.iter().map(ToString::to_string).collect()
}

impl Default for Config {
    fn default() -> Self {
        Self {
            health: USUAL_HEALTH,
            spread: true,
            haunt_chance: 1.0,
            hunger: Hunger::default(),
            glow: Glow::default(),
            sleep: Sleep::default(),
            movement: Movement::default(),
            food: Food::default(),
            fetch: Fetch::default(),
            warmth: Warmth::default(),
            heating: Heating::default(),
            fright: Fright::default(),
        }
    }
}

impl Default for Hunger {
    fn default() -> Self {
        Self { lasts: Ticks::seconds(960.0), damage: 1.0, starving: 25.0, hungry: 50.0, content: 75.0 }
    }
}

impl Default for Glow {
    fn default() -> Self {
        Self {
            min_heat: 15.0,
            max_heat: 100.0,
            min_radius: 0.33,
            max_radius: 1.0,
            min_intensity: 0.25,
            max_intensity: 0.75,
            colour: [235, 121, 12],
        }
    }
}

impl Default for Sleep {
    fn default() -> Self {
        Self { period: Ticks::seconds(4.0), variance: Ticks::seconds(2.0), within: 7.0, wake_beyond: 14.0 }
    }
}

impl Default for Movement {
    fn default() -> Self {
        Self {
            speed: USUAL_SPEED,
            follow_beyond: 8.0,
            stop_within: 5.0,
            home_range: 4.0,
            patience: Ticks::seconds(2.0),
        }
    }
}

impl Default for Food {
    fn default() -> Self {
        Self {
            burnt: names(BURNT_FOODS),
            raw: names(&[
                "meat", "fish", "beef", "chicken", "mutton", "porkchop", "rabbit", "cod", "salmon", "egg", "potato",
            ]),
            other: names(&["#food", "apple", "berries", "bread", "carrot", "cookie", "honey", "seeds"]),
            slots: 2,
            eat_every: Ticks::seconds(2.0),
            fills: 20.0,
            heals: 20.0,
        }
    }
}

impl Default for Fetch {
    fn default() -> Self {
        Self { below: 5.0, range: 12.0, reach: 1.0 }
    }
}

impl Default for Warmth {
    fn default() -> Self {
        Self { range: 10.0, rate: 1.0 }
    }
}

impl Default for Heating {
    fn default() -> Self {
        let melts = [("ice", "water"), ("snow", "air"), ("snow_block", "air")];
        Self {
            range: 2.0,
            output: 3.0,
            least_share: 0.1,
            shed: 0.5,
            threshold: 10.0,
            flammable: names(&["#flammable"]),
            melts: melts.into_iter().map(|(solid, melted)| (solid.into(), melted.into())).collect(),
        }
    }
}

impl Default for Fright {
    fn default() -> Self {
        Self { fight_lasts: Ticks::seconds(5.0), panic_lasts: Ticks::seconds(3.0), dash: 3.0 }
    }
}

impl Config {
    /// Refuses what the schema can't: times that are too short, and values that are wrong only together.
    pub fn check(&self) -> Result<()> {
        let Self { hunger, glow, sleep, movement, food, heating, fright, .. } = self;
        let require = |holds: bool, key: &str, rule: &str| {
            let mistake = || Error::in_config(format!("/{}", key.replace('.', "/")), format!("`{key}` must {rule}"));
            holds.then_some(()).ok_or_else(mistake)
        };
        require(hunger.lasts >= Ticks::SECOND, "hunger.lasts", "be at least a second")?;
        require(hunger.starving <= hunger.hungry, "hunger.starving", "be at most `hunger.hungry`")?;
        require(hunger.hungry <= hunger.content, "hunger.hungry", "be at most `hunger.content`")?;
        require(glow.min_heat <= glow.max_heat, "glow.min_heat", "be at most `glow.max_heat`")?;
        require(glow.min_radius <= glow.max_radius, "glow.min_radius", "be at most `glow.max_radius`")?;
        require(glow.min_intensity <= glow.max_intensity, "glow.min_intensity", "be at most `glow.max_intensity`")?;
        require(sleep.variance < sleep.period, "sleep.variance", "be less than `sleep.period`")?;
        require(sleep.within <= sleep.wake_beyond, "sleep.within", "be at most `sleep.wake_beyond`")?;
        require(
            movement.stop_within <= movement.follow_beyond,
            "movement.stop_within",
            "be at most `movement.follow_beyond`",
        )?;
        require(movement.patience >= Ticks::SECOND, "movement.patience", "be at least a second")?;
        require(food.eat_every > Ticks(0), "food.eat_every", "be at least a tick")?;
        require(fright.panic_lasts > Ticks(0), "fright.panic_lasts", "be at least a tick")?;
        let burns_and_melts = heating.flammable.iter().any(|kind| heating.melts.contains_key(kind));
        require(!burns_and_melts, "heating.flammable", "hold no block that is in `heating.melts`")?;
        let heats_air = heating.flammable.iter().chain(heating.melts.keys()).any(|kind| kind == "air");
        require(!heats_air, "heating", "not burn or melt `air`")
    }
}

impl Food {
    pub fn is_burnt(&self, item: &str) -> bool {
        self.burnt.iter().any(|burnt| burnt == item)
    }

    pub fn is_raw(&self, item: &str) -> bool {
        self.raw.iter().any(|raw| raw == item)
    }

    pub fn is_food(&self, item: &str) -> bool {
        self.is_burnt(item)
            || self.is_raw(item)
            || item.starts_with(COOKED_PREFIX)
            || petwright_sdk::world::item_matches(item, &self.other) == Ok(true)
    }
}
