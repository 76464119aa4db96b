//! What a player has chosen. It is kept per player, so a change of species changes no setting.

use petwright_sdk::store::{self, Stored};
use petwright_sdk::{Entity, Json, Result, json};
use serde::{Deserialize, Serialize};

use crate::presence;

const KEY_PREFIX: &str = "player/";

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
    /// Until the store has answered, all that the player hasn't just set is a guess.
    #[serde(skip)]
    pub is_loading: bool,
}

impl Default for Profile {
    fn default() -> Self {
        Self {
            pet: None,
            custom_name: String::new(),
            scale: 100.0,
            visible_to_others: true,
            glowing: false,
            is_loading: false,
        }
    }
}

impl Profile {
    pub fn of(player: Entity) -> Result<Self> {
        Ok(match store::get::<Self>(&key(&player.label()?))? {
            Stored::Loading(so_far) => Self { is_loading: true, ..so_far.unwrap_or_default() },
            Stored::Loaded(profile) => profile.unwrap_or_default(),
        })
    }

    /// Always saved, since the pet that this server knows of may be out of date.
    pub fn choose(player: Entity, pet: Option<&str>) -> Result<Self> {
        store::merge(&key(&player.label()?), &json!({"pet": pet})).and_then(|()| Self::of(player))
    }

    /// Saves only the settings that change. A form sends back all that it showed, and another server may have
    /// a newer value on its way for one that the player never touched.
    pub fn change(player: Entity, settings: impl IntoIterator<Item = (&'static str, Json)>) -> Result<Self> {
        let before = Self::of(player)?;
        let known = json!(before);
        let is_news = |(setting, value): &(&str, Json)| before.is_loading || known[setting] != *value;
        let patch: Vec<_> = settings.into_iter().filter(is_news).collect();
        if !patch.is_empty() {
            store::merge(&key(&player.label()?), &patch.into_iter().collect())?;
        }
        Self::of(player)
    }

    pub fn forget(player: &str) -> Result<()> {
        store::unwatch(&key(player))
    }

    /// The player whose profile is under this key.
    pub fn player_at(key: &str) -> Result<Option<Entity>> {
        key.strip_prefix(KEY_PREFIX).map_or(Ok(None), presence::find_player)
    }
}

fn key(player: &str) -> String {
    format!("{KEY_PREFIX}{player}")
}
