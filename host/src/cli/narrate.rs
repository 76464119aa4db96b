//! Puts an event into a few words, if it is worth a person's attention.

use petwright::Event;
use serde_json::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Story,
    Trouble,
}

/// The keys whose text is the id of an entity.
const ENTITY_KEYS: [&str; 6] = ["id", "who", "target", "to", "killer", "patter"];

pub fn narrate(event: &Event) -> Option<(Tone, String)> {
    tell(event, &|key| show_field(event, key))
}

/// Each id stands between two NULs, which no id can hold, so that a page can put the entity's name in its place.
pub fn narrate_with_ids_marked(event: &Event) -> Option<(Tone, String)> {
    tell(event, &|key| match event.fields().get(key) {
        Some(Value::String(id)) if ENTITY_KEYS.contains(&key) && !id.is_empty() && !id.contains('\0') => {
            format!("\0{id}\0")
        }
        _ => show_field(event, key).replace('\0', ""),
    })
}

/// Gives the words for one of an event's keys, or none if it lacks the key.
type Wording<'a> = &'a dyn Fn(&str) -> String;

fn tell(event: &Event, key: Wording) -> Option<(Tone, String)> {
    let has = |key: &str| event.fields().contains_key(key);
    let other_keys = |said: &[&str]| other_keys(event, key, said);
    let guest = event.guest().unwrap_or("host");
    // The world's own items and projectiles come and go too often to be news.
    let is_item_or_projectile = || show_field(event, "id").starts_with(&(key("kind") + "#"));
    let text = match event.name() {
        "state" | "particle" | "saved" | "update" | "intent" => return None,
        "spawn" | "remove" if is_item_or_projectile() => return None,
        "block" if event.guest().is_none() && (event.tick() == 0 || key("block") == "air") => return None,
        "attempt" if key("what") == "break-block" && key("cause") == "explosion" => return None,
        "guest" if key("state") == "loaded" && event.tick() == 0 => return None,
        "log" if key("level") == "debug" => return None,
        "call" if !has("error") => return None,

        "guest" if key("state") == "faulted" => {
            return Some((Tone::Trouble, format!("the guest {guest} faults: {}", key("error"))));
        }
        "guest" if has("error") => {
            return Some((Tone::Trouble, format!("the guest {guest} is {}: {}", key("state"), key("error"))));
        }
        "log" if key("level") != "info" => {
            return Some((Tone::Trouble, format!("{} from {guest}: {}", key("level"), key("text"))));
        }

        "guest" => format!("the guest {guest} is {}", key("state")),
        "log" => format!("{guest}: {}", key("text")),
        "call" => format!("{guest} refuses {}: {}", key("command"), key("error")),
        "spawn" => format!("{} ({}) appears at {}", key("id"), key("kind"), key("at")),
        "remove" => format!("{} is gone ({})", key("id"), key("reason")),
        "petwright:died" => narrate_death(key),
        "teleport" => format!("{} teleports to {} in {}", key("id"), key("at"), key("world")),
        "attempt" => narrate_attempt(event, key),
        "block" => format!("{} at {}{}", key("block"), key("at"), other_keys(&["block", "at", "to", "world"])),
        "item" => match key("count").strip_prefix('-') {
            Some(count) => format!("{} parts with {count} {}", key("who"), key("item")),
            None => format!("{} gets {} {}", key("who"), key("count"), key("item")),
        },
        "sound" => format!("{}: *{}*", key("id"), key("sound")),
        "message" => format!("{} is told: {}", key("to"), key("text")),
        "dialog" => format!("{} is shown a dialog", key("to")),
        "petwright:form" if has("title") => format!("{} is shown a form: {}", key("to"), key("title")),
        "petwright:form" => format!("{} is shown a form", key("to")),
        // A guest's event may give its own words in `story`. An empty one leaves the event out.
        _ if has("story") && key("story").is_empty() => return None,
        _ if has("story") => format!("{} {}", key("id"), key("story")).trim_start().into(),
        other if has("id") => format!("{}: {other}{}", key("id"), other_keys(&["id"])),
        other => format!("{other}{}", other_keys(&[])),
    };
    Some((Tone::Story, text))
}

fn narrate_death(key: Wording) -> String {
    let [id, killer, cause] = ["id", "killer", "cause"].map(key);
    let what = if killer.is_empty() { format!("{id} dies") } else { format!("{id} is killed by {killer}") };
    if cause.is_empty() { what } else { format!("{what} ({cause})") }
}

fn narrate_attempt(event: &Event, key: Wording) -> String {
    let actor = [key("who"), key("cause")].into_iter().find(|word| !word.is_empty()).unwrap_or("the world".into());
    let mut words =
        vec![actor, "tries to".into(), key("what").replace('-', " "), key("target"), key("item"), key("block")];
    words.retain(|word| !word.is_empty());
    let is_allowed = event.fields().get("allowed") == Some(&true.into());
    format!("{}: {}", words.join(" "), if is_allowed { "allowed" } else { "refused" })
}

/// The keys that the sentence hasn't `said`, in brackets.
fn other_keys(event: &Event, words_for: Wording, said: &[&str]) -> String {
    let mut phrases = Vec::new();
    for key in event.fields().keys() {
        if !said.contains(&key.as_str()) {
            phrases.push(format!("{key} {}", words_for(key)));
        }
    }
    if phrases.is_empty() { String::new() } else { format!(" ({})", phrases.join(", ")) }
}

/// Empty if the event lacks the key.
fn show_field(event: &Event, key: &str) -> String {
    event.fields().get(key).map(show).unwrap_or_default()
}

fn show(value: &Value) -> String {
    match value {
        Value::String(text) => text.chars().take(200).collect(),
        Value::Number(number) => {
            // Adding 0 turns -0 into 0.
            number.as_f64().map(|number| ((number * 10.0).round() / 10.0 + 0.0).to_string()).unwrap_or_default()
        }
        Value::Array(items) => format!("[{}]", items.iter().take(8).map(show).collect::<Vec<_>>().join(", ")),
        Value::Object(_) => "{…}".into(),
        _ => value.to_string(),
    }
}
