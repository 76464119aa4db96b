//! What the registered entries say: who is pettable, and with what in hand.

use std::cmp::Reverse;

use petwright_sdk::petting::protocol::{Terms, kind_topic};
use petwright_sdk::petting::{Definition, Party, RANGE, Rule, TargetKind};
use petwright_sdk::service::{Entry, entries};
use petwright_sdk::world::Species;
use petwright_sdk::{Entity, Result, fold_name, json};

use crate::target;

/// Whether a target meets an entry's pattern and its callback. The only error is that the callback trapped.
pub fn test(entry: &Entry<Terms>, target: &Party) -> Result<bool> {
    match &entry.data.predicate {
        _ if entry.holds_for(Entity::from_bits(target.id)) != Ok(true) => Ok(false),
        Some(callback) => Ok(entry.try_ask(callback, target)? == Some(true)),
        None => Ok(true),
    }
}

/// A predicate that fails or traps counts as false.
fn passes(entry: &Entry<Terms>, target: &Party) -> bool {
    test(entry, target) == Ok(true)
}

/// The lower priority number first, then the newest.
fn ranked(topic: &str) -> Result<Vec<Entry<Terms>>> {
    let mut layers = entries(topic)?;
    layers.sort_by_key(|entry| (entry.priority, Reverse(entry.id)));
    Ok(layers)
}

/// The definition that wins for a target, or `None` if it isn't pettable.
pub fn definition(entity: Entity, party: &Party, table: &[Species]) -> Result<Option<Definition>> {
    let winner = match party.kind {
        TargetKind::Player => is_pettable_player(entity, party)?.then(Definition::default),
        _ => npc_entry(entity, party, table)?.map(|entry| entry.data.definition.unwrap_or_default()),
    };
    let Some(mut definition) = winner else { return Ok(None) };
    if definition.display_name.as_ref().is_none_or(|name| name.trim().is_empty()) {
        definition.display_name = Some(target::display_name(entity, party, table)?);
    }
    if definition.button_text.trim().is_empty() {
        definition.button_text = Definition::default().button_text;
    }
    Ok(Some(definition))
}

fn is_pettable_player(player: Entity, party: &Party) -> Result<bool> {
    let all_pass = |rule: Rule| entries(&rule.topic()).map(|rules| rules.iter().all(|entry| passes(entry, party)));
    Ok(target::is_alive(player) && all_pass(Rule::Player)? && all_pass(Rule::PlayerRequirement)?)
}

/// Any matching rule beats every kind, and a species' own kind beats the one that it is like.
fn npc_entry(npc: Entity, party: &Party, table: &[Species]) -> Result<Option<Entry<Terms>>> {
    if let Some(rule) = ranked(&Rule::Npc.topic())?.into_iter().find(|rule| passes(rule, party)) {
        return Ok(Some(rule));
    }
    for kind in target::species_of(npc, table)?
        .into_iter()
        .flat_map(|species| [Some(&species.id), species.like.as_ref()])
        .flatten()
    {
        if let Some(top) = ranked(&kind_topic(kind))?.into_iter().next() {
            return Ok(Some(top));
        }
    }
    Ok(None)
}

/// An empty hand can always pet.
pub fn allows_item(item: Option<&str>) -> Result<bool> {
    let Some(item) = item.map(fold_name).filter(|item| !item.is_empty()) else { return Ok(true) };
    let held = json!({"item": item});
    let allows = |rule: &Entry<Terms>| {
        rule.holds_for_value(&held) == Ok(true)
            && rule.data.predicate.as_ref().is_none_or(|callback| rule.ask(callback, &held) == Some(true))
    };
    Ok(entries(&Rule::Hand.topic())?.iter().any(allows))
}

/// The pettable entity under the patter's cursor, players before NPCs.
pub fn find_target(patter: Entity, table: &[Species]) -> Result<Option<String>> {
    let mut seen = patter
        .in_line_of_sight(RANGE)?
        .into_iter()
        .map(|entity| Ok((entity, Party::of(entity)?)))
        .collect::<Result<Vec<_>>>()?;
    seen.sort_by_key(|(_, party)| party.kind != TargetKind::Player);
    for (entity, party) in seen {
        if !entity.is_hidden()? && definition(entity, &party, table)?.is_some() {
            return Ok(Some(party.label));
        }
    }
    Ok(None)
}
