//! What one player may be told, so that nothing reveals a hidden pet or a vanished player.

use std::collections::{BTreeMap, HashSet};

use petwright::{Event, Host};
use serde_json::Value;

use super::{EntityState, text_field};

/// The keys of an event that name the entities it is about.
const SUBJECT_KEYS: [&str; 3] = ["id", "who", "target"];
/// The attributes that tell where another entity is.
const LINK_ATTRIBUTES: [&str; 2] = ["leash", "riding"];

/// Judges the states and events of one frame.
pub struct VisibilityFilter {
    player: String,
    /// The entities that the player is shown, and those that it has just seen go.
    seen: HashSet<String>,
    /// Those that it isn't shown, and those that went before it could be.
    unseen: HashSet<String>,
    /// Those that have just been removed, and that its last frame didn't show or whose owner it isn't shown.
    removed_unseen: HashSet<String>,
}

impl VisibilityFilter {
    /// `before` is what the player's last frame showed.
    pub fn new(
        host: &Host,
        player: &str,
        states: &[EntityState],
        before: &BTreeMap<String, EntityState>,
        events: &[Event],
    ) -> Self {
        let ids = states.iter().map(|state| text_field(state, "id").to_owned());
        let (mut seen, mut unseen): (HashSet<_>, HashSet<_>) = ids.partition(|id| host.is_shown_to(id, player));

        let mut went_unseen = Vec::new();
        let mut removed_unseen = HashSet::new();
        for removal in events.iter().filter(|event| event.name() == "remove") {
            let id = text_field(removal.fields(), "id");
            // The reason why a pet went could tell what has become of its owner.
            let was_shown = before.get(id).is_some_and(|state| !unseen.contains(text_field(state, "owner")));
            if !was_shown {
                removed_unseen.insert(id.into());
            }
            if seen.contains(id) || unseen.contains(id) {
                continue;
            }
            if was_shown {
                seen.insert(id.into());
            } else {
                went_unseen.push(id.into());
            }
        }
        unseen.extend(went_unseen);
        Self { player: player.into(), seen, unseen, removed_unseen }
    }

    /// Leaves only the entities that the player is shown, and none of their links to the others.
    pub fn remove_hidden(&self, states: &mut Vec<EntityState>) {
        states.retain(|state| self.seen.contains(text_field(state, "id")));
        let is_unseen = |value: &Value| value.as_str().is_some_and(|other| self.unseen.contains(other));
        for state in states {
            state.retain(|key, value| !(LINK_ATTRIBUTES.contains(&key.as_str()) && is_unseen(value)));
        }
    }

    pub fn allows(&self, event: &Event) -> bool {
        let fields = event.fields();
        let mut subjects = SUBJECT_KEYS.iter().filter_map(|key| fields.get(*key)?.as_str());
        match event.name() {
            "block" | "guest" => true,
            "message" | "dialog" | "petwright:form" => text_field(fields, "to") == self.player,
            // A command's answer is for whoever asked, and the store is the operator's business.
            "call" | "saved" => false,
            "remove" if self.removed_unseen.contains(text_field(fields, "id")) => false,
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
