//! What one player may be told, so that nothing betrays a hidden pet or a vanished player.

use std::collections::{BTreeMap, HashSet};

use petwright::{Event, Host};
use serde_json::Value;

use super::{State, text};

/// The keys of an event that name the entities it is about.
const SUBJECTS: [&str; 3] = ["id", "who", "target"];
/// The attributes that tell where another entity is.
const TETHERS: [&str; 2] = ["leash", "riding"];

/// Judges the events of one frame.
pub struct Discretion<'a> {
    player: &'a str,
    /// The entities that the player is shown, and those that it has just seen go.
    seen: HashSet<String>,
    /// Those that it isn't shown, and those that went before it could be.
    unseen: HashSet<String>,
    /// Those that have just been removed, and that its last frame didn't show.
    left_unseen: HashSet<String>,
}

impl<'a> Discretion<'a> {
    /// Leaves in `states` only what the player is shown. `before` is what its last frame showed.
    pub fn sift(
        host: &Host,
        player: &'a str,
        states: &mut Vec<State>,
        before: &BTreeMap<String, State>,
        events: &[Event],
    ) -> Self {
        let ids = states.iter().map(|state| text(state, "id").to_owned());
        let (mut seen, mut unseen): (HashSet<_>, HashSet<_>) = ids.partition(|id| host.is_shown_to(id, player));
        states.retain(|state| seen.contains(text(state, "id")));

        let mut left_unseen = HashSet::new();
        for id in events.iter().filter(|event| event.name() == "remove").map(|event| text(event.fields(), "id")) {
            let was_shown = before.contains_key(id);
            if !was_shown {
                left_unseen.insert(id.into());
            }
            if !seen.contains(id) && !unseen.contains(id) {
                if was_shown { &mut seen } else { &mut unseen }.insert(id.into());
            }
        }

        let is_loose = |value: &Value| value.as_str().is_some_and(|other| unseen.contains(other));
        for state in states {
            state.retain(|key, value| !(TETHERS.contains(&key.as_str()) && is_loose(value)));
        }
        Self { player, seen, unseen, left_unseen }
    }

    pub fn allows(&self, event: &Event) -> bool {
        let fields = event.fields();
        let mut subjects = SUBJECTS.iter().filter_map(|key| fields.get(*key)?.as_str());
        match event.name() {
            "block" | "guest" => true,
            "message" | "dialog" => text(fields, "to") == self.player,
            // A command's answer is for whoever asked, and the store is the operator's business.
            "call" | "saved" => false,
            "remove" if self.left_unseen.contains(text(fields, "id")) => false,
            "spawn" | "remove" | "teleport" | "attempt" | "item" | "sound" | "particle" => {
                subjects.all(|id| self.seen.contains(id))
            }
            // A log line, or a guest's own event, could name an entity anywhere.
            _ => subjects.all(|id| self.seen.contains(id)) && !fields.values().any(|value| self.names_unseen(value)),
        }
    }

    fn names_unseen(&self, value: &Value) -> bool {
        match value {
            Value::String(text) if !self.seen.contains(text) => {
                let words = text.split(|letter: char| !letter.is_alphanumeric() && !"/#_-".contains(letter));
                // A slash is within an id in `ana/pet`, and before one in `player/ana`.
                let mut ids = words.flat_map(|word| word.split('/').chain([word]));
                self.unseen.contains(text) || ids.any(|id| self.unseen.contains(id))
            }
            Value::Array(items) => items.iter().any(|item| self.names_unseen(item)),
            Value::Object(keys) => keys.iter().any(|(key, item)| self.unseen.contains(key) || self.names_unseen(item)),
            _ => false,
        }
    }
}
