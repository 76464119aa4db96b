//! Copying all that lasts out of the world.

use std::collections::BTreeSet;

use super::{SavedAttributes, SavedEntity, SavedNamedWorld, SavedWorld};
use crate::json::{self, Json, Object};
use crate::model::space::WORLD_EDGE;
use crate::world::entity::{AttributeId, AttributeValue, Body, Entities};
use crate::world::terrain::WorldId;
use crate::world::{GuestId, World, declarations};

pub(crate) fn save(world: &World) -> SavedWorld {
    let entities = &world.entities;
    let blocks = &world.worlds.blocks;
    let bodies = || entities.iter_with_dormant().filter(|body| entities.is_worth_saving(body));
    let kinds: BTreeSet<_> = bodies().map(|body| &*entities.species[body.species].id).collect();
    let from_guests = entities.attributes.iter().filter(|(_, attribute)| attribute.is_from_guest());
    SavedWorld {
        clock: world.now(),
        species: serde_json::json!(entities.species.definitions_of(&kinds)),
        attributes: from_guests.map(|(_, attribute)| (attribute.name.clone(), attribute.kind.clone())).collect(),
        block_kinds: blocks.kinds().map(|(name, kind)| (name.clone(), kind.clone())).collect(),
        item_traits: declarations::items::games(world),
        authors: declarations::save_authors(world),
        palette: blocks.palette().map(|block| (block.kind.to_string(), Object::clone(&block.given))).collect(),
        worlds: world.worlds.ids().map(|id| save_named_world(world, id)).collect(),
        generations: entities.generations().map(|generation| generation as u32).collect(),
        entities: bodies().map(|body| save_entity(world, body)).collect(),
        last_serial: entities.labels.last_serial(),
        is_mirror: world.mirror_mode().is_some(),
    }
}

fn save_named_world(world: &World, id: WorldId) -> SavedNamedWorld {
    let map = &world.worlds[id].map;
    let weather = world.worlds[id].weather;
    let unloaded: BTreeSet<_> = map.unloaded_chunks().iter().map(|chunk| chunk.to_array()).collect();
    let fires = world.sim.fires().filter(|fire| fire.world == id);
    let fills = map.fills_by_section();
    SavedNamedWorld {
        name: world.worlds[id].name.to_string(),
        ground: world.worlds.blocks[map.ground()].kind.to_string(),
        time: weather.time,
        cycle: weather.cycle,
        moon: weather.moon,
        rain: weather.rain,
        difficulty: weather.difficulty,
        temperature: weather.temperature,
        lowest: map.lowest(),
        unloaded_chunks: unloaded.into_iter().collect(),
        fires: fires.map(|fire| (fire.at.into(), fire.goes_out_at)).collect(),
        fills: fills.map(|(region, block)| (region.min.into(), region.max.into(), block.index())).collect(),
    }
}

fn save_entity(world: &World, body: &Body) -> SavedEntity {
    let name_of = |guest: GuestId| world.guest_name(guest).to_string();
    SavedEntity {
        id: body.label.as_str().into(),
        slot: body.id.slot(),
        kind: world.entities.species[body.species].id.to_string(),
        world: world.worlds[body.world].name.to_string(),
        // A rider, or something falling, can be just past the edge.
        at: body.at.to_array().map(|coordinate| coordinate.clamp(-WORLD_EDGE, WORLD_EDGE)),
        yaw: body.yaw,
        hovering: world.motions.is_hovering(body.id),
        spawner: body.spawner.map(name_of),
        keeper: body.fixed_claimant.map(name_of),
        drops_nothing: body.drops_nothing,
        attributes: save_attributes(&world.entities, body),
        fall: world.motions.fall_of(body.id).map(|fall| (fall.from_height, fall.speed)),
        timers: world.sim.save_timers(body.id),
    }
}

fn save_attributes(entities: &Entities, body: &Body) -> SavedAttributes {
    let mut saved = SavedAttributes::new();
    // No session outlasts a host.
    for (id, attribute) in entities.attributes.iter().filter(|&(id, _)| id != AttributeId::ONLINE) {
        let value: Json = match entities.stored(body.id, id) {
            AttributeValue::None => continue,
            // A state line rounds a position, and a snapshot mustn't.
            AttributeValue::Position(at) => at.to_array().map(json::number).into(),
            value => value.to_json(),
        };
        saved.push(attribute.name.as_str(), value);
    }
    saved
}
