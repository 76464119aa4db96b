//! The dialog in which a player names, sizes, hides and lights their pet.

use petwright_sdk::{Entity, Error, Result, json};

use crate::config::Config;
use crate::profile::Profile;

const LONGEST_NAME: usize = 48;
const SLIDER_STEP: f64 = 5.0;

pub fn open(player: Entity, config: &Config) -> Result<()> {
    if !config.dialogs {
        return player.message("pets.editor-unavailable", "The pet editor isn't available in this game.");
    }
    let profile = Profile::of(player)?;
    if profile.is_loading {
        return player.message("pets.loading", "Your pet's settings are still loading. Try again in a moment.");
    }
    let (min, max) = slider(player, config)?;
    player.dialog(&json!([
        {"key": "custom_name", "value": profile.custom_name, "max_length": LONGEST_NAME},
        {"key": "scale", "value": profile.scale.clamp(min, max), "min": min, "max": max, "step": SLIDER_STEP},
        {"key": "visible_to_others", "value": profile.visible_to_others},
        {"key": "glowing", "value": profile.glowing},
    ]))
}

/// The ends of the player's slider: their range, rounded inward to whole steps if it holds any.
pub fn slider(player: Entity, config: &Config) -> Result<(f64, f64)> {
    let (min, max) = config.scale_range(player)?;
    let (low, high) = ((min / SLIDER_STEP).ceil() * SLIDER_STEP, (max / SLIDER_STEP).floor() * SLIDER_STEP);
    Ok(if low <= high { (low, high) } else { (min, max) })
}

/// A name as it is stored: plain text, with nothing in it that could restyle or reorder what is round it.
pub fn clean_name(typed: &str) -> Result<String> {
    let mut letters = typed.chars().filter(|&letter| !letter.is_control() && !changes_direction(letter));
    let mut name = String::new();
    while let Some(letter) = letters.next() {
        match letter {
            '§' => drop(letters.next()),
            _ if letter.is_whitespace() => name.push(' '),
            _ => name.push(letter),
        }
    }
    match name.trim().chars().count() {
        0..=LONGEST_NAME => Ok(name.trim().into()),
        length => Err(Error::new(format!("a name is at most {LONGEST_NAME} characters, and this one has {length}"))),
    }
}

fn changes_direction(letter: char) -> bool {
    matches!(letter, '\u{061c}' | '\u{200e}' | '\u{200f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}
