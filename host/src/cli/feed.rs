//! Turns a host and its events into frames for the viewer: of everything, or of what one player may see.

mod discretion;

use std::collections::{BTreeMap, HashSet};

use petwright::{Event, Host};
use serde::Serialize;
use serde_json::{Map, Value, json};

use self::discretion::Discretion;

pub type State = Map<String, Value>;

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
    skies: Vec<Event>,
    species: HashSet<String>,
    states: BTreeMap<String, State>,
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
    pub fn frame_of(&mut self, host: &Host, events: &[Event], mut states: Vec<State>) -> Frame {
        let is_first = self.skies.is_empty();
        let mut sent = self.changed_skies(host);
        if is_first {
            sent.extend(host.terrain().take(MAX_FILLS).map(|fill| timeless(&fill)));
        }

        let discretion =
            self.player.as_deref().map(|player| Discretion::sift(host, player, &mut states, &self.states, events));
        let is_news = |event: &&Event| !(restates(event) || (is_first && event.name() == "block"));
        for event in events.iter().filter(is_news).filter(|event| discretion.iter().all(|rule| rule.allows(event))) {
            match event.name() {
                "remove" => drop(self.states.remove(text(event.fields(), "id"))),
                // The viewer moves it at once, so where it ends up is news even if that is where it was.
                "teleport" if let Some(state) = self.states.get_mut(text(event.fields(), "id")) => {
                    state.retain(|key, _| key != "at" && key != "world");
                }
                // A guest that comes or goes may change what a species is.
                "guest" => self.species.clear(),
                _ => {}
            }
            sent.push(without_the_unknown(event.to_json()));
        }

        let mut before = std::mem::take(&mut self.states);
        for state in states {
            let (id, kind) = (text(&state, "id").to_owned(), text(&state, "kind"));
            if !self.species.contains(kind) {
                self.species.insert(kind.into());
                sent.extend(host.species(kind).as_ref().map(timeless));
            }
            let state = as_drawn(host, state);
            sent.extend(difference(&before.remove(&id).unwrap_or_default(), &state));
            self.states.insert(id, state);
        }
        sent.extend(before.keys().map(|id| json!({"event": "hide", "id": id})));
        Frame { tick: host.now(), events: sent }
    }

    /// How many worlds and entities each frame has to look at.
    pub fn breadth(&self) -> usize {
        self.skies.len() + self.states.len()
    }

    fn changed_skies(&mut self, host: &Host) -> Vec<Value> {
        let before = std::mem::replace(&mut self.skies, host.skies().collect());
        let is_changed = |&(index, sky): &(usize, &Event)| before.get(index).map(Event::fields) != Some(sky.fields());
        self.skies.iter().enumerate().filter(is_changed).map(|(_, sky)| timeless(sky)).collect()
    }
}

/// A key's text, or nothing.
pub fn text<'a>(fields: &'a State, key: &str) -> &'a str {
    fields.get(key).and_then(Value::as_str).unwrap_or_default()
}

/// An event that says how things stand, and so needs no tick but its frame's.
fn timeless(event: &Event) -> Value {
    without_the_unknown([("event".to_owned(), event.name().into())].into_iter().chain(event.fields().clone()).collect())
}

/// Whether it says only what a frame's states will.
pub fn restates(event: &Event) -> bool {
    matches!(event.name(), "state" | "update" | "intent")
}

/// Terrain that a mirror was never sent is drawn as nothing.
fn without_the_unknown(mut event: Value) -> Value {
    for (name, key, nothing) in [("sky", "ground", "none"), ("block", "block", "air")] {
        if event["event"] == name && event[key] == "unknown" {
            event[key] = nothing.into();
        }
    }
    event
}

/// A state with its path, and without the nulls and the digits that no viewer shows.
fn as_drawn(host: &Host, mut state: State) -> State {
    let path: Vec<_> = host.path(text(&state, "id")).take(MAX_WAYPOINTS).map(|point| json!(point.0)).collect();
    state.retain(|_, value| !value.is_null());
    state.extend((!path.is_empty()).then(|| ("path".into(), path.into())));
    state.values_mut().for_each(round_to_thousandths);
    state
}

fn round_to_thousandths(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(round_to_thousandths),
        Value::Number(number) if let Some(number) = number.as_f64().filter(|number| number.fract() != 0.0) => {
            *value = ((number * 1e3).round() / 1e3).into();
        }
        _ => {}
    }
}

/// A `state` event with the keys that changed, and null for those that are gone.
fn difference(before: &State, after: &State) -> Option<Value> {
    let changed = after.iter().filter(|&(key, value)| before.get(key) != Some(value));
    let gone = before.keys().filter(|key| !after.contains_key(*key)).map(|key| (key, &Value::Null));
    let mut keys = changed.chain(gone).map(|(key, value)| (key.clone(), value.clone())).peekable();
    keys.peek()?;
    Some([("event".into(), "state".into()), ("id".into(), text(after, "id").into())].into_iter().chain(keys).collect())
}
