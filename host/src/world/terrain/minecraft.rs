//! Minecraft's blocks and items, which are known with no declaration. `.ci/minecraft-table.mjs` makes the table.

use std::sync::LazyLock;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};
use serde::Deserialize;

use crate::json::{Json, Object};
use crate::model::block::BlockForm;

static TABLE: LazyLock<Table> =
    LazyLock::new(|| serde_json::from_str(include_str!("minecraft.json")).expect("the table is as it was made"));
static FAMILIES: LazyLock<IndexMap<&str, &Family, FxBuildHasher>> = LazyLock::new(|| {
    TABLE.blocks.iter().flat_map(|family| family.names.split(' ').map(move |name| (name, family))).collect()
});

/// Each list of names is one text, with spaces between them.
#[derive(Deserialize)]
struct Table {
    blocks: Vec<Family>,
    /// Those that aren't blocks too.
    items: &'static str,
    foods: &'static str,
}

/// Blocks that have the same form in every state.
#[derive(Deserialize)]
struct Family {
    /// The keys of a state that matter, with their defaults.
    keys: IndexMap<&'static str, &'static str>,
    /// By the values of those keys, with spaces between them.
    forms: FxHashMap<&'static str, BlockForm>,
    names: &'static str,
}

/// A value that the game doesn't have counts as the default.
pub(super) fn form_of(kind: &str, state: &Object) -> Option<&'static BlockForm> {
    let Family { keys, forms, .. } = FAMILIES.get(kind)?;
    let value = |(key, default): (&&str, &&str)| match state.get(*key) {
        Some(Json::String(text)) => text.to_lowercase(),
        Some(other) => other.to_string(),
        None => (*default).into(),
    };
    let given = Vec::from_iter(keys.iter().map(value)).join(" ");
    forms.get(&*given).or_else(|| forms.get(&*Vec::from_iter(keys.values().copied()).join(" ")))
}

pub(super) fn opens_by_hand(kind: &str) -> bool {
    !kind.starts_with("iron_")
}

/// Parts a block as the game writes it, such as `oak_slab[type=top]`, into its name and its state.
pub(crate) fn split_state(text: &str) -> (&str, Object) {
    let Some((name, pairs)) = text.strip_suffix(']').and_then(|text| text.split_once('[')) else {
        return (text, Object::new());
    };
    (name, state_from_text(pairs.split(',').filter_map(|pair| pair.split_once('='))))
}

/// The game writes flags and numbers as text.
pub(crate) fn state_from_text<'a>(pairs: impl Iterator<Item = (&'a str, &'a str)>) -> Object {
    let typed = |text: &str| match (text.parse::<bool>(), text.parse::<i32>()) {
        (Ok(flag), _) => flag.into(),
        (_, Ok(number)) => number.into(),
        _ => Json::from(text),
    };
    pairs.map(|(key, value)| (key.trim().into(), typed(value.trim()))).collect()
}

pub(crate) fn is_block(kind: &str) -> bool {
    FAMILIES.contains_key(kind)
}

pub(crate) fn block_names<'a>() -> impl Iterator<Item = &'a str> {
    FAMILIES.keys().copied()
}

pub(crate) fn item_names() -> impl Iterator<Item = &'static str> {
    TABLE.items.split(' ')
}

pub(crate) fn foods() -> impl Iterator<Item = &'static str> {
    TABLE.foods.split(' ')
}
