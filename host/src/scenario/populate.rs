//! Builds a scenario's worlds and spawns its entities, before its guests start.

use std::collections::BTreeSet;

use super::format::Scenario;
use crate::error::{At, Result};
use crate::host::UnstartedHost;
use crate::model::event::LogLevel;
use crate::model::name;
use crate::{Action, Snapshot};

/// What a snapshot has already is left as it was saved, except that a player who is listed joins.
pub(super) fn populate(host: &mut UnstartedHost, scenario: &Scenario, snapshot: Option<&Snapshot>) -> Result<()> {
    let saved = snapshot.map(Snapshot::world);
    let saved_ids: BTreeSet<_> = saved.map(|saved| saved.ids().collect()).unwrap_or_default();
    let mut kept_from_snapshot = Vec::new();

    for (name, setup) in &scenario.worlds {
        if saved.is_some_and(|saved| saved.has_world(name)) {
            kept_from_snapshot.push(name.as_str());
            continue;
        }
        host.apply(&Action::World(setup.sky(name))).at(name).at("worlds")?;
        for (index, build) in setup.builds.iter().enumerate() {
            for place in build.places(name) {
                let placed = host.apply(&Action::Place(place)).map_err(|error| build.explain(error));
                placed.at(index).at("builds").at(name).at("worlds")?;
            }
        }
        for (index, place) in setup.places(name).enumerate() {
            host.apply(&Action::Place(place)).at(index).at("blocks").at(name).at("worlds")?;
        }
    }
    for (index, spawn) in scenario.entities.iter().enumerate() {
        if !saved_ids.contains(&*spawn.id) {
            host.apply(&Action::Spawn(spawn.clone())).at(index).at("entities")?;
            continue;
        }
        let stays_offline = spawn.attributes.iter().any(|(key, value)| name::same(key, "online") && *value == false);
        if host.world().entities.find_player(&spawn.id).is_ok() && !stays_offline {
            host.apply(&Action::Join { who: spawn.id.clone() })?;
        }
        kept_from_snapshot.push(&spawn.id);
    }
    if !kept_from_snapshot.is_empty() {
        let names = kept_from_snapshot.join(", ");
        host.log(
            LogLevel::Info,
            &format!("as the snapshot has them, not the scenario: {}", name::shorten(&names, 200)),
        );
    }
    Ok(())
}
