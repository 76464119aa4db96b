//! A file may have been damaged or edited, so everything is checked as an action would be.

use glam::IVec3;

use super::{SavedEntity, SavedNamedWorld, SavedWorld};
use crate::error::{At, Result, bail};
use crate::json;
use crate::model::action::{Sky, Time};
use crate::model::event::LogLevel;
use crate::model::name;
use crate::model::space::{Region, checked_position, wrap_degrees};
use crate::model::species::SpeciesDefinitions;
use crate::model::time::LATEST_CLOCK;
use crate::world::entity::{AttributeId, EntityId, NewBody};
use crate::world::motion::Fall;
use crate::world::sim::{self, Fire};
use crate::world::terrain::{self, BlockId};
use crate::world::{World, declarations, lifetime, state};

/// The first half, for an empty world: what guests' declarations may override.
pub(crate) fn restore_terrain(world: &mut World, saved: &SavedWorld) -> Result<()> {
    world.clock = json::in_range(saved.clock as f64, 0.0, LATEST_CLOCK as f64).at("clock")? as u64;
    declarations::restore_authors(world, &saved.authors, &saved.attributes);
    declarations::items::check_games(world, &saved.item_traits)?;
    declarations::items::add_games(world, &saved.item_traits);
    let blocks = &mut world.worlds.blocks;
    for (name, kind) in &saved.block_kinds {
        kind.form().check().at(name).at("block_kinds")?;
        match blocks.check_reshape(name) {
            Ok(true) => blocks.declare(name, kind),
            Ok(false) => blocks.reshape(name, kind.form()),
            Err(_) => {}
        }
    }
    let mut palette = Vec::new();
    for (kind, state) in &saved.palette {
        palette.push(blocks.intern_as_given(kind, state.clone()).at("palette")?);
    }
    let mut fires = Vec::new();
    for named in &saved.worlds {
        restore_named_world(world, named, &palette, &mut fires).at(&named.name).at("worlds")?;
    }
    world.sim.replace_fires(fires);
    Ok(())
}

fn restore_named_world(
    world: &mut World,
    saved: &SavedNamedWorld,
    palette: &[BlockId],
    fires: &mut Vec<Fire>,
) -> Result<()> {
    let id = world.worlds.add(&saved.name, &saved.ground)?;
    let sky = Sky {
        world: Some(saved.name.clone()),
        time: Some(Time::Tick(saved.time)),
        cycle: Some(saved.cycle),
        moon: Some(saved.moon),
        rain: Some(saved.rain),
        difficulty: Some(saved.difficulty),
        temperature: Some(saved.temperature),
    };
    terrain::change_sky(world, &sky)?;

    let map = world.worlds.map_to_restore(id);
    for &(from, to, block) in &saved.fills {
        let region = Region::between(checked_cell(from)?, checked_cell(to)?);
        match palette.get(block) {
            Some(&block) if terrain::is_in_one_section(region) => map.fill(region, block),
            _ => bail!(Invalid, "the fill at {from:?} makes no sense"),
        }
    }
    map.reach_down_to(checked_cell([0, saved.lowest, 0]).at("lowest")?.y);
    for &(at, goes_out_at) in &saved.fires {
        fires.push(Fire { world: id, at: checked_cell(at)?, goes_out_at });
    }
    for &chunk in &saved.unloaded_chunks {
        world.worlds.set_chunk_loaded(id, chunk.into(), false);
    }
    Ok(())
}

/// A mob at the very edge can leave a block just past it, so this allows twice as far.
fn checked_cell(at: [i32; 3]) -> Result<IVec3> {
    checked_position(IVec3::from(at).as_dvec3() / 2.0)?;
    Ok(at.into())
}

/// The second half, once guests have made their declarations. The snapshot's own meanings fill the gaps.
pub(crate) fn restore_entities(world: &mut World, saved: &SavedWorld) -> Result<()> {
    let mut species: SpeciesDefinitions = json::read(saved.species.clone()).at("species")?;
    species.retain(|id, _| world.entities.species.get(id).is_none());
    world.entities.species.extend(&species).at("species")?;
    let attributes = &mut world.entities.attributes;
    for (name, kind) in &saved.attributes {
        if attributes.get(name).is_none() {
            attributes.check(name, kind).at("attributes")?;
            attributes.declare(name, kind).at("attributes")?;
        }
    }

    let mut entities = saved.entities.iter().peekable();
    for (slot, &generation) in saved.generations.iter().enumerate() {
        lifetime::reset_slot(world, slot);
        match entities.next_if(|entity| entity.slot == slot) {
            Some(entity) => restore_entity(world, entity, generation).at(&entity.id).at("entities")?,
            None => world.entities.push_vacancy(generation)?,
        }
    }
    if let Some(entity) = entities.next() {
        bail!(Invalid, "the slot of `{}` is out of order", entity.id);
    }
    world.entities.labels.restore_last_serial(saved.last_serial.min(LATEST_CLOCK));
    declarations::finish_restoring_authors(world);
    sim::learn_changed_habits(world);
    for id in world.entities.ids() {
        lifetime::appear(world, id, false);
    }
    Ok(())
}

fn restore_entity(world: &mut World, saved: &SavedEntity, generation: u32) -> Result<()> {
    if world.entities.labels.bearer(name::check("id", &saved.id)?).is_some() {
        bail!(Conflict, "the id is repeated");
    }
    let body = NewBody {
        label: saved.id.clone(),
        species: world.entities.species.find(&saved.kind)?,
        world: world.worlds.find(&saved.world)?,
        at: checked_position(saved.at.into())?,
        yaw: wrap_degrees(saved.yaw),
        fixed_claimant: saved.keeper.as_ref().map(|guest| world.guest_names.intern(guest)),
        bound_to: None,
    };
    let is_in_loaded_chunk = world.worlds.terrain(body.world).is_loaded(body.at);
    let id = world.entities.push(generation, body)?;
    restore_attributes(world, id, saved)?;
    world.entities.set_drops_nothing(id, saved.drops_nothing);
    if let Some(guest) = &saved.spawner {
        world.entities.set_spawner(id, world.guest_names.intern(guest));
    }
    if world.entities[id].is_player() {
        world.entities.write(id, AttributeId::ONLINE, false.into(), None);
    } else if !is_in_loaded_chunk {
        world.entities.set_dormant(id, true);
    }
    let fall = saved.fall.map(|(from_height, speed)| Fall::checked(from_height, speed)).transpose().at("fall")?;
    world.motions.restore(id.slot(), saved.hovering, fall);
    world.sim.restore_timers(id, &saved.timers);
    state::resize(world, id);
    Ok(())
}

fn restore_attributes(world: &mut World, id: EntityId, saved: &SavedEntity) -> Result<()> {
    for (key, value) in saved.attributes.iter() {
        let attribute = world.entities.attributes.find(key, &[])?;
        let declared = &world.entities.attributes[attribute];
        match declared.read(&value, &mut world.entities.labels) {
            Ok(value) => world.entities.store(id, attribute, value),
            // Its guest has declared it differently since.
            Err(misfit) if declared.is_from_guest() => {
                world.log(None, LogLevel::Warn, &format!("`{}` goes back to its default `{key}`: {misfit}", saved.id));
            }
            Err(misfit) => return Err(misfit),
        }
    }
    Ok(())
}
