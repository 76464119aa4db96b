//! What a player has chosen. It is kept per player, so a change of species changes no setting.

use petwright_sdk::{Entity, Result, store};
use serde::{Deserialize, Serialize};

#[derive(Deserialize, Serialize)]
#[serde(default)]
pub struct Profile {
    pub pet: Option<String>,
    /// Empty means the species' name.
    pub custom_name: String,
    /// As the player set it. The clamp is applied to the pet, never to this.
    pub scale: f64,
    pub visible_to_others: bool,
    pub glowing: bool,
}

impl Default for Profile {
    fn default() -> Self {
        Self { pet: None, custom_name: String::new(), scale: 100.0, visible_to_others: true, glowing: false }
    }
}

impl Profile {
    pub fn of(player: Entity) -> Result<Self> {
        store::get(&key(player)?)
    }

    pub fn update(player: Entity, change: impl Fn(&mut Self)) -> Result<Self> {
        store::update(&key(player)?, change)
    }
}

fn key(player: Entity) -> Result<String> {
    Ok(format!("player/{}", player.label()?))
}
