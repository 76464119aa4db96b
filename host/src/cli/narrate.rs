//! Puts an event into a few words, if it is worth a person's attention.

use petwright::Event;
use serde_json::Value;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tone {
    Story,
    Trouble,
}

pub fn narrate(event: &Event) -> Option<(Tone, String)> {
    let has = |key: &str| event.fields().contains_key(key);
    let key = |key: &str| show_field(event, key);
    let guest = event.guest().unwrap_or("host");
    // The world's own items and projectiles come and go too often to be news.
    let is_item_or_projectile = || key("id").starts_with(&(key("kind") + "#"));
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
        "petwright:died" => narrate_death(event),
        "teleport" => format!("{} teleports to {} in {}", key("id"), key("at"), key("world")),
        "attempt" => narrate_attempt(event),
        "block" => format!("{} at {}{}", key("block"), key("at"), other_keys(event, &["block", "at", "to", "world"])),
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
        other if has("id") => format!("{}: {other}{}", key("id"), other_keys(event, &["id"])),
        other => format!("{other}{}", other_keys(event, &[])),
    };
    Some((Tone::Story, text))
}

fn narrate_death(event: &Event) -> String {
    let [id, killer, cause] = ["id", "killer", "cause"].map(|key| show_field(event, key));
    let what = if killer.is_empty() { format!("{id} dies") } else { format!("{id} is killed by {killer}") };
    if cause.is_empty() { what } else { format!("{what} ({cause})") }
}

fn narrate_attempt(event: &Event) -> String {
    let key = |key: &str| show_field(event, key);
    let actor = [key("who"), key("cause")].into_iter().find(|word| !word.is_empty()).unwrap_or("the world".into());
    let mut words =
        vec![actor, "tries to".into(), key("what").replace('-', " "), key("target"), key("item"), key("block")];
    words.retain(|word| !word.is_empty());
    let is_allowed = event.fields().get("allowed") == Some(&true.into());
    format!("{}: {}", words.join(" "), if is_allowed { "allowed" } else { "refused" })
}

/// The keys that the sentence hasn't `said`, in brackets.
fn other_keys(event: &Event, said: &[&str]) -> String {
    let mut phrases = Vec::new();
    for (key, value) in event.fields() {
        if !said.contains(&key.as_str()) {
            phrases.push(format!("{key} {}", show(value)));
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
