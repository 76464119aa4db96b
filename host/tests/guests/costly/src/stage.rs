//! What the cases work on, and the awkward arguments that they share.

use crate::petwright::plugin::registry::Whose;
use crate::petwright::plugin::types::{Cell, Error, Value, Vec3};
use crate::petwright::plugin::*;

/// All three are far from the well-behaved guests' pets. `world.json` fills the last two.
pub const FIELD: Vec3 = Vec3 { x: 900.5, y: 0.0, z: 900.5 };
pub const IN_GLASS: Vec3 = Vec3 { x: 1101.5, y: 1.0, z: 1101.5 };
pub const IN_ROCK: Vec3 = Vec3 { x: 2070.5, y: 70.0, z: 2070.5 };
/// Under the corner of a lattice of blocks, in which each section is as slow to read as one can be.
pub const UNDER_LATTICE: Vec3 = Vec3 { x: 3000.5, y: 0.0, z: 3000.5 };
pub const TOPIC: &str = "costly/questions";
pub const MANY_WORDS: usize = 10_000;
pub const CROWD: u32 = 1000;

#[derive(Clone, Copy)]
pub struct Stage {
    pub cow: u64,
    pub giant: u64,
    /// It has the longest name, the most tags and the fullest inventory.
    pub hoarder: u64,
    pub player: u64,
    pub own_entry: u64,
    /// Another guest's, if one has registered.
    pub others_entry: u64,
    /// Its condition is short, and reads an attribute with a slow `for`.
    pub shy_entry: u64,
    /// Its condition asks about many keys.
    pub keys_entry: u64,
}

/// Writes out the long lists that the manifest's file only names.
pub fn fill_in_manifest(manifest: &str) -> String {
    let list = |count| format!(r#""{}""#, words(count).join(r#"",""#));
    manifest
        .replace(r#""@choices""#, &list(1024))
        .replace(r#""@many words""#, &list(MANY_WORDS))
        .replace(r#""@slow pattern""#, &any_of(r#"{"at":[]}"#))
}

pub fn spawn(label: &str, kind: &str, at: Vec3, attributes: &[(u32, Value)]) -> Result<u64, Error> {
    entity::spawn(label, kind, 0, at, attributes, entity::Ties::DRIVEN)
}

pub fn attribute(name: &str) -> u32 {
    entity::attribute(name).unwrap()
}

/// `[0,0,…]`, in this many bytes.
pub fn zeros(bytes: usize) -> String {
    format!("[{}0]", "0,".repeat(bytes / 2 - 2))
}

/// `[{"a":{}},…]`, in this many bytes.
pub fn small_objects(bytes: usize) -> String {
    format!("[{}0]", r#"{"a":{}},"#.repeat(bytes / 9 - 1))
}

/// `{"any": […]}`, with as many copies of an option as fit in a pattern.
pub fn any_of(option: &str) -> String {
    format!(r#"{{"any":[{}]}}"#, vec![option; 4000 / (option.len() + 1)].join(","))
}

/// It matches nothing, and takes the longest to say so.
pub fn wide_pattern() -> String {
    any_of(r#"{"id":"?"}"#)
}

pub fn words(count: usize) -> Vec<String> {
    (0..count).map(|number| format!("w{number}")).collect()
}

pub fn counts(count: usize) -> Value {
    Value::Counts(words(count).into_iter().map(|item| (item, 1)).collect())
}

/// An object with these keys, each `null`.
pub fn nulls(keys: &[String]) -> String {
    format!(r#"{{"{}":null}}"#, keys.join(r#"":null,""#))
}

/// For an attribute that holds `numbers`: as many as it can, each this much.
pub fn levels(level: u32) -> Value {
    Value::Text(nulls(&words(256)).replace("null", &level.to_string()))
}

pub fn listen_often(event: &str) -> Result<(), Error> {
    for _ in 0..64 {
        events::listen(event, "{}")?;
    }
    Ok(())
}

pub fn guard_by_tags() -> Result<(), Error> {
    rules::guard("k", &["sound".into()], rules::Role::Actor, &any_of(r#"{"tags":{"contains":"?"}}"#))
}

fn own_entry_with(topic: &str, condition: &str) -> Result<u64, Error> {
    registry::put(Whose::Own, topic, "k", 0, Some(condition), "{}")?;
    Ok(registry::entries(topic)?[0].id)
}

pub fn register_with_costly() -> Result<(), Error> {
    registry::put(Whose::Own, TOPIC, "k", 1, Some(&wide_pattern()), "{}")
}

pub fn prepare() -> Result<Stage, Error> {
    for number in 0..CROWD {
        spawn(&format!("cow{number}"), "cow", Vec3 { z: FIELD.z + 3.0 + f64::from(number) / 50.0, ..FIELD }, &[])?;
        rows::set(&format!("open/{number}"), Some(""))?;
    }
    for section in 0..64 {
        for step in 0..11 {
            let at = Cell {
                x: 2976 + section % 4 * 16 + step,
                y: 16 + section / 16 * 16 + step,
                z: 2976 + section / 4 % 4 * 16,
            };
            world::set_block(0, at, if step == 0 { "stone" } else { "snow" }, "")?;
            world::set_block(0, at, "snow", "")?;
        }
    }
    store::merge("large", &format!(r#"{{"a":{}}}"#, small_objects(250_000)))?;
    for number in 0..64 {
        registry::put(Whose::Own, "costly/many", &number.to_string(), 0, None, "0")?;
    }
    registry::put(Whose::Own, TOPIC, "k", 0, Some(&wide_pattern()), "{}")?;
    let entries = registry::entries(TOPIC)?;
    let hoard = [
        (attribute("name"), Value::Text("a".repeat(4000))),
        (attribute("tags"), Value::Words(words(400))),
        (attribute("inventory"), counts(200)),
        (attribute("costly:levels"), levels(1)),
    ];
    Ok(Stage {
        cow: spawn("cow", "cow", FIELD, &[])?,
        giant: spawn("giant", "ghast", UNDER_LATTICE, &[(attribute("scale"), Value::Number(1500.0))])?,
        hoarder: spawn("hoarder", "cow", FIELD, &hoard)?,
        player: entity::find("visitor")?.unwrap(),
        own_entry: entries[0].id,
        others_entry: entries.get(1).map_or(0, |entry| entry.id),
        shy_entry: own_entry_with("costly/shy", r#"{"any":[{"costly:shy":true},{"costly:shy":true}]}"#)?,
        keys_entry: own_entry_with("costly/keys", &nulls(&words(100)))?,
    })
}
