//! Turns a host and its events into frames for the viewer: of everything, or of what one player may see.

mod catalogue;
mod visibility;

use std::collections::{BTreeMap, HashSet};

use petwright::internal::terrain_resets;
use petwright::{Event, Host};
use serde::Serialize;
use serde_json::{Map, Value, json};

use self::catalogue::CatalogueFeed;
use self::visibility::VisibilityFilter;

pub type EntityState = Map<String, Value>;

/// A viewer draws no more of the way ahead, and each waypoint that is passed sends the rest again.
const MAX_WAYPOINTS: usize = 64;
/// Terrain that takes more fills than this is drawn in part.
pub const MAX_FILLS: usize = 50_000;

#[derive(Debug, Serialize)]
pub struct Frame {
    pub tick: u64,
    pub events: Vec<Value>,
}

/// One viewer's stream. Each frame builds on those before it, so none can be skipped: a viewer that has
/// fallen behind needs a new feed.
#[derive(Default)]
pub struct Feed {
    player: Option<String>,
    catalogue: CatalogueFeed,
    skies: Vec<Event>,
    terrain_resets: u64,
    /// The species that the viewer has been told of.
    species: HashSet<String>,
    /// As of the last frame, by id.
    states: BTreeMap<String, EntityState>,
}

impl Feed {
    pub fn for_everyone() -> Self {
        Self::default()
    }

    #[cfg(feature = "serve")]
    pub fn for_player(id: &str) -> Self {
        Self { player: Some(id.into()), ..Self::default() }
    }

    /// What has changed since the last frame, given the host's events since then. The first holds all there is to draw.
    #[cfg(feature = "serve")]
    pub fn frame(&mut self, host: &Host, events: &[Event]) -> Frame {
        self.frame_of(host, events, host.states().map(|state| state.fields().clone()).collect())
    }

    /// As [`Self::frame`], with only these entities in it.
    pub fn frame_of(&mut self, host: &Host, events: &[Event], mut states: Vec<EntityState>) -> Frame {
        let is_first = self.skies.is_empty();
        let mut sent = self.catalogue.changes(host, events, self.player.as_deref());
        sent.extend(self.changed_skies(host));
        if is_first {
            sent.extend(whole_terrain(host));
        }

        let filter =
            self.player.as_deref().map(|player| VisibilityFilter::new(host, player, &states, &self.states, events));
        if let Some(filter) = &filter {
            filter.remove_hidden(&mut states);
        }
        for event in events {
            let is_redundant = is_covered_by_states(event) || (is_first && event.name() == "block");
            if !is_redundant && filter.as_ref().is_none_or(|filter| filter.allows(event)) {
                self.forget_what_is_outdated_by(event);
                sent.push(hide_unknown_terrain(event.to_json()));
            }
        }
        if std::mem::replace(&mut self.terrain_resets, terrain_resets(host)) != self.terrain_resets && !is_first {
            sent.push(json!({"event": "petwright:terrain-reset"}));
            sent.extend(whole_terrain(host));
        }
        self.add_changed_states(host, states, &mut sent);
        Frame { tick: host.now(), events: sent }
    }

    /// How many worlds and entities each frame has to look at.
    pub fn watched_count(&self) -> usize {
        self.skies.len() + self.states.len()
    }

    fn changed_skies(&mut self, host: &Host) -> Vec<Value> {
        let before = std::mem::replace(&mut self.skies, host.skies().collect());
        let mut changed = Vec::new();
        for (index, sky) in self.skies.iter().enumerate() {
            if before.get(index).map(Event::fields) != Some(sky.fields()) {
                changed.push(without_tick(sky));
            }
        }
        changed
    }

    fn forget_what_is_outdated_by(&mut self, event: &Event) {
        let id = text_field(event.fields(), "id");
        match event.name() {
            "remove" => {
                self.states.remove(id);
            }
            // The viewer moves it at once, so it must be sent where it ends up, even if that is where it was.
            "teleport" if let Some(state) = self.states.get_mut(id) => {
                state.retain(|key, _| key != "at" && key != "world");
            }
            // A guest that comes or goes may change what a species is.
            "guest" => self.species.clear(),
            _ => {}
        }
    }

    fn add_changed_states(&mut self, host: &Host, states: Vec<EntityState>, sent: &mut Vec<Value>) {
        let mut before = std::mem::take(&mut self.states);
        for state in states {
            let id = text_field(&state, "id").to_owned();
            let kind = text_field(&state, "kind");
            if !self.species.contains(kind) {
                self.species.insert(kind.into());
                if let Some(species) = host.species(kind) {
                    sent.push(without_tick(&species));
                }
            }
            let state = as_drawn(host, state);
            if let Some(change) = difference(&before.remove(&id).unwrap_or_default(), &state) {
                sent.push(change);
            }
            self.states.insert(id, state);
        }
        for id in before.keys() {
            sent.push(json!({"event": "hide", "id": id}));
        }
    }
}

fn whole_terrain(host: &Host) -> impl Iterator<Item = Value> {
    host.terrain().take(MAX_FILLS).map(|fill| without_tick(&fill))
}

/// A key's text, or empty text if it has none.
pub fn text_field<'a>(fields: &'a Map<String, Value>, key: &str) -> &'a str {
    fields.get(key).and_then(Value::as_str).unwrap_or_default()
}

/// An event that says how things stand, and so needs no tick but its frame's.
fn without_tick(event: &Event) -> Value {
    let mut keys = Map::new();
    keys.insert("event".into(), event.name().into());
    keys.extend(event.fields().clone());
    hide_unknown_terrain(keys.into())
}

/// Whether it says only what a frame's states will.
pub fn is_covered_by_states(event: &Event) -> bool {
    matches!(event.name(), "state" | "update" | "intent")
}

/// Terrain that a mirror was never sent is drawn as nothing, and marked so that no page calls it air.
fn hide_unknown_terrain(mut event: Value) -> Value {
    for (name, key, nothing) in [("sky", "ground", "none"), ("block", "block", "air")] {
        if event["event"] == name && event[key] == "unknown" {
            event[key] = nothing.into();
            event["unsent"] = true.into();
        }
    }
    event
}

/// A state with its path, and without the nulls and the digits that no viewer shows.
fn as_drawn(host: &Host, mut state: EntityState) -> EntityState {
    let path: Vec<_> = host.path(text_field(&state, "id")).take(MAX_WAYPOINTS).map(|point| json!(point.0)).collect();
    state.retain(|_, value| !value.is_null());
    if !path.is_empty() {
        state.insert("path".into(), path.into());
    }
    for value in state.values_mut() {
        round_to_thousandths(value);
    }
    state
}

fn round_to_thousandths(value: &mut Value) {
    match value {
        Value::Array(items) => {
            for item in items {
                round_to_thousandths(item);
            }
        }
        Value::Number(number) if let Some(number) = number.as_f64().filter(|number| number.fract() != 0.0) => {
            *value = ((number * 1e3).round() / 1e3).into();
        }
        _ => {}
    }
}

/// A `state` event with the keys that changed, and null for those that are gone.
fn difference(before: &EntityState, after: &EntityState) -> Option<Value> {
    let mut changes = Map::new();
    for (key, value) in after {
        if before.get(key) != Some(value) {
            changes.insert(key.clone(), value.clone());
        }
    }
    for key in before.keys() {
        if !after.contains_key(key) {
            changes.insert(key.clone(), Value::Null);
        }
    }
    if changes.is_empty() {
        return None;
    }
    let mut event = Map::new();
    event.insert("event".into(), "state".into());
    event.insert("id".into(), text_field(after, "id").into());
    event.extend(changes);
    Some(event.into())
}
