use std::collections::BTreeSet;

use super::{SavedEntity, SavedRealm, SavedTimers, SavedWorld};
use crate::action::WORLD_EDGE;
use crate::json::{self, Json};
use crate::world::entities::Presence;
use crate::world::{AttributeId as A, Body, GuestId, RealmId, Value, World};

impl World {
    pub(crate) fn save(&self) -> SavedWorld {
        let lasts = |body: &&Body| body.presence != Presence::Gone && self.lasts(body);
        let bodies = || self.entities.every_slot().filter(lasts);
        let kinds: BTreeSet<_> = bodies().map(|body| self.species[body.species].id.as_str()).collect();
        let from_guests = self.attributes.iter().filter(|(_, attribute)| attribute.is_from_guest());
        SavedWorld {
            clock: self.now,
            species: serde_json::json!(self.species.definitions_of(&kinds)),
            attributes: from_guests.map(|(_, attribute)| (attribute.name.clone(), attribute.kind.clone())).collect(),
            block_kinds: self.blocks.kinds().map(|(name, kind)| (name.clone(), kind.clone())).collect(),
            palette: self.blocks.palette().map(|block| (block.kind.to_string(), block.given.clone())).collect(),
            worlds: (0..self.realms.len()).map(|index| self.save_realm(RealmId(index as u16))).collect(),
            generations: self.entities.every_slot().map(|body| body.id.generation() as u32).collect(),
            entities: bodies().map(|body| self.save_entity(body)).collect(),
            last_serial: self.entities.labels.last_serial,
        }
    }

    fn save_realm(&self, id: RealmId) -> SavedRealm {
        let realm = &self[id];
        let unloaded: BTreeSet<_> = realm.terrain.unloaded.iter().map(|chunk| chunk.to_array()).collect();
        let fires = self.fires.iter().filter(|(_, realm, _)| *realm == id);
        let fills = realm.terrain.fills_by_section();
        SavedRealm {
            name: realm.name.clone(),
            ground: self.blocks[realm.terrain.ground()].kind.to_string(),
            time: realm.time,
            cycle: realm.cycle,
            moon: realm.moon,
            rain: realm.rain,
            difficulty: realm.difficulty,
            temperature: realm.temperature,
            lowest: realm.terrain.lowest,
            unloaded_chunks: unloaded.into_iter().collect(),
            fires: fires.map(|&(until, _, at)| (at.into(), until)).collect(),
            fills: fills.map(|(region, block)| (region.min.into(), region.max.into(), block.index())).collect(),
        }
    }

    fn save_entity(&self, body: &Body) -> SavedEntity {
        let name_of = |guest: Option<GuestId>| guest.map(|guest| self.guest_name(guest).to_string());
        // No session outlasts a host.
        let lasting = self.attributes.iter().filter(|&(id, _)| id != A::ONLINE);
        let values = lasting.map(|(id, attribute)| (attribute, self.entities.stored(body.id, id)));
        let written = values.filter(|(_, value)| **value != Value::None);
        let timers = &self.entities.urges[body.id.slot()];
        SavedEntity {
            id: body.label.as_str().into(),
            slot: body.id.slot(),
            kind: self.species[body.species].id.clone(),
            world: self[body.realm].name.clone(),
            // A rider, or something falling, can be just past the edge.
            at: body.at.to_array().map(|coordinate| coordinate.clamp(-WORLD_EDGE, WORLD_EDGE)),
            yaw: body.yaw,
            hovering: self.entities.motions[body.id.slot()].is_hovering,
            spawner: name_of(body.spawner),
            keeper: name_of(body.keeper),
            attributes: written.map(|(attribute, value)| (attribute.name.clone(), save_value(value))).collect(),
            fall: self.entities.motions[body.id.slot()].fall.as_deref().copied(),
            timers: SavedTimers {
                habits_due: timers.due.to_vec(),
                explodes_at: timers.explodes_at,
                changing_since: timers.changing_since,
                burns_until: timers.burns_until,
                spared_until: timers.spared_until,
                seconds_submerged: timers.seconds_submerged,
            },
        }
    }
}

/// A state line rounds a position, and a snapshot mustn't.
fn save_value(value: &Value) -> Json {
    match value {
        Value::Position(at) => at.to_array().map(json::number).into(),
        _ => value.to_json(),
    }
}
