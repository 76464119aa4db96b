//! What an operator can set, under `config.pets`.

use std::collections::BTreeMap;

use petwright_sdk::{Entity, Error, Json, Result, Ticks, Vec3, json};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::catalogue::{Catalogue, KEY_PREFIX};

#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    /// Prefixes the permissions, the tag and the team.
    pub namespace: String,
    /// Species to leave out, besides those that never work as pets.
    #[schemars(extend("items" = {"type": "string", "format": "species"}))]
    pub exclude: Vec<String>,
    /// Names for the menu: by locale, then by species or translation key.
    #[schemars(extend("propertyNames" = {"format": "name"}))]
    pub translations: BTreeMap<String, Translations>,
    /// False in a game that can't show a dialog.
    pub dialogs: bool,
    pub scale: Scale,
    /// Worlds in which no pet exists.
    #[schemars(extend("items" = {"type": "string", "format": "name"}))]
    pub disabled_worlds: Vec<String>,
    /// Boxes of blocks in which a player has no pet.
    pub disabled_regions: Vec<Region>,
    pub movement: Movement,
}

#[derive(Deserialize, JsonSchema)]
#[schemars(extend("propertyNames" = {"format": "name"}))]
pub struct Translations(pub BTreeMap<String, String>);

/// The sizes that a pet may be, in percent.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Scale {
    #[schemars(range(min = 1, max = 10_000))]
    min: f64,
    #[schemars(range(min = 1, max = 10_000))]
    max: f64,
    bypass: BypassScale,
}

/// The sizes for a player with the bypass permission.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct BypassScale {
    #[schemars(range(min = 1, max = 10_000))]
    min: f64,
    #[schemars(range(min = 1, max = 10_000))]
    max: f64,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Region {
    /// With none, the box is in every world.
    #[schemars(extend("format" = "name"))]
    pub world: Option<String>,
    /// One corner block.
    pub at: Vec3,
    /// The opposite corner block.
    pub to: Vec3,
}

/// Distances are in blocks, and speeds in blocks a second.
#[derive(Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Movement {
    /// Up to this far from its owner, a pet idles.
    #[schemars(range(min = 2, max = 64))]
    pub idle_radius: f64,
    /// Beyond this, it snaps to its owner.
    #[schemars(range(min = 2, max = 256))]
    pub snap_radius: f64,
    /// Whether it also snaps from beyond 8 blocks, once it has found no path for 10 seconds.
    pub snap_when_cut_off: bool,
    /// The fastest that it runs. A sprinting player does 5.6.
    #[schemars(range(min = 1, max = 100))]
    pub top_speed: f64,
    /// The longest stroll.
    #[schemars(range(min = 0, max = 16))]
    pub stroll_length: f64,
    /// The usual time between strolls.
    pub stroll_every: Ticks,
    /// How long one turn round the owner takes, for pets that are moved directly.
    pub orbit_period: Ticks,
    /// The share of the way to its point on the orbit that such a pet covers each tick.
    #[schemars(range(min = 0.05, max = 1))]
    pub orbit_easing: f64,
}

impl Default for Config {
    fn default() -> Self {
        Self {
            namespace: "petwright".into(),
            exclude: Vec::new(),
            translations: BTreeMap::new(),
            dialogs: true,
            scale: Scale::default(),
            disabled_worlds: Vec::new(),
            disabled_regions: Vec::new(),
            movement: Movement::default(),
        }
    }
}

impl Default for Scale {
    fn default() -> Self {
        Self { min: 40.0, max: 160.0, bypass: BypassScale::default() }
    }
}

impl Default for BypassScale {
    fn default() -> Self {
        Self { min: 6.25, max: 1600.0 }
    }
}

impl Default for Movement {
    fn default() -> Self {
        Self {
            idle_radius: 4.0,
            snap_radius: 24.0,
            snap_when_cut_off: false,
            top_speed: 8.0,
            stroll_length: 2.0,
            stroll_every: Ticks::seconds(10.0),
            orbit_period: Ticks::seconds(14.0),
            orbit_easing: 0.3,
        }
    }
}

impl Config {
    /// Refuses what the schema can't: values that are wrong only together.
    pub fn check(&self, catalogue: &Catalogue) -> Result<()> {
        let Self { namespace, scale, movement, .. } = self;
        let require =
            |holds: bool, path, message: &str| holds.then_some(()).ok_or_else(|| Error::in_config(path, message));
        let is_one_word = (1..=64).contains(&namespace.len())
            && !namespace.contains(|letter: char| letter.is_whitespace() || letter == '*');
        require(is_one_word, "/namespace", "`namespace` must be one word of up to 64 letters, with no `*`")?;
        require(scale.min <= scale.max, "/scale", "`scale.min` is more than `scale.max`")?;
        require(
            scale.bypass.min <= scale.bypass.max,
            "/scale/bypass",
            "`scale.bypass.min` is more than `scale.bypass.max`",
        )?;
        require(
            movement.idle_radius < movement.snap_radius,
            "/movement",
            "`movement.idle_radius` must be less than `movement.snap_radius`",
        )?;
        require(
            movement.orbit_period >= Ticks::SECOND,
            "/movement/orbit_period",
            "`movement.orbit_period` must be at least a second",
        )?;

        // A game's own language file has keys for more than mobs, so only bare ids are checked.
        for (locale, Translations(names)) in &self.translations {
            if let Some(id) =
                names.keys().find(|key| !key.starts_with(KEY_PREFIX) && catalogue.ids().all(|id| id != *key))
            {
                let hint =
                    nearest(id, catalogue.ids()).map(|known| format!("; did you mean `{known}`?")).unwrap_or_default();
                return Err(Error::in_config(
                    format!("/translations/{locale}/{id}"),
                    format!("unknown species `{id}`{hint}"),
                ));
            }
        }
        Ok(())
    }

    pub fn permission(&self, name: &str) -> String {
        format!("{}.{name}", self.namespace)
    }

    pub fn tag(&self) -> String {
        format!("{}-pet", self.namespace)
    }

    pub fn team(&self) -> String {
        format!("{}_pets", self.namespace)
    }

    /// The pattern for whatever has the tag, however it got it, and for a pet that has lost it.
    pub fn tagged(&self) -> Json {
        json!({"any": [{"tags": {"contains": self.tag()}}, crate::ours()]})
    }

    /// The least and the most that this player's pet may be scaled to.
    pub fn scale_range(&self, player: Entity) -> Result<(f64, f64)> {
        let Scale { min, max, bypass } = &self.scale;
        Ok(if player.has_permission(&self.permission("bypass.pet-scale"))? {
            (bypass.min, bypass.max)
        } else {
            (*min, *max)
        })
    }
}

/// The known word that is a slip or two from this one.
pub fn nearest<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let slips = (word.len() / 4).clamp(1, 2);
    known
        .map(|known| (strsim::osa_distance(word, known), known))
        .filter(|(distance, _)| *distance <= slips)
        .min()
        .map(|(_, known)| known)
}
