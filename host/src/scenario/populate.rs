//! Builds a scenario's worlds and spawns its entities, as a saved game would be found before its guests start.

use std::collections::BTreeSet;

use super::format::Scenario;
use crate::error::{At, Result};
use crate::world::World;
use crate::{Action, Snapshot, name};

/// What a snapshot has already is left as it was saved, except that a player who is listed joins.
pub(super) fn populate(world: &mut World, scenario: &mut Scenario, snapshot: Option<&Snapshot>) -> Result<()> {
    let saved = snapshot.map(|snapshot| &snapshot.contents.world);
    let saved_ids: BTreeSet<_> = saved.iter().flat_map(|saved| saved.ids()).collect();
    let mut passed_over = Vec::new();

    for (name, start) in std::mem::take(&mut scenario.worlds) {
        if saved.is_some_and(|saved| saved.has_world(&name)) {
            passed_over.push(name);
            continue;
        }
        world.apply(&Action::World(start.sky(&name))).at(&name).at("worlds")?;
        for (index, place) in start.places(&name).enumerate() {
            world.apply(&Action::Place(place)).at(index).at("blocks").at(&name).at("worlds")?;
        }
    }
    for (index, spawn) in std::mem::take(&mut scenario.entities).into_iter().enumerate() {
        if !saved_ids.contains(&*spawn.id) {
            world.apply(&Action::Spawn(spawn)).at(index).at("entities")?;
            continue;
        }
        let stays_away = spawn.attributes.iter().any(|(key, value)| name::same(key, "online") && *value == false);
        if world.player(&spawn.id).is_ok() && !stays_away {
            world.apply(&Action::Join { who: spawn.id.clone() })?;
        }
        passed_over.push(spawn.id);
    }
    if !passed_over.is_empty() {
        let names = passed_over.join(", ");
        world.log(None, "info", &format!("as the snapshot has them, not the scenario: {}", name::shorten(&names, 200)));
    }
    Ok(())
}
