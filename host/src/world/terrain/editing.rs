//! Changing blocks and weather, and telling the trace and the guests.

use glam::IVec3;

use super::blocks::BlockId;
use super::fills::{boxes_of_runs, fills_of_runs};
use super::worlds::{WorldId, Worlds};
use crate::error::Result;
use crate::json::{Json, Object};
use crate::model::action::{Sky, Terrain};
use crate::model::block::BlockTrait;
use crate::model::shape::Shape;
use crate::model::space::Region;
use crate::world::entity::EntityId;
use crate::world::{Details, GuestId, SubscriptionEvent, SubscriptionKind, World};

pub(crate) fn place(world: &mut World, world_id: WorldId, region: Region, block: BlockId, who: Option<EntityId>) {
    let was = world.worlds.terrain(world_id).block_at(region.min);
    let blocks = &world.worlds.blocks;
    if region.min != region.max || !blocks[was].is_shaped_like(&blocks[block]) {
        world.worlds.world_mut(world_id).map.note_change();
    }
    world.worlds.world_mut(world_id).map.fill(region, block);
    world.emit(world.worlds.fill_event(world_id, region, block));
    tell_guests(world, world_id, region, was, who);
}

fn tell_guests(world: &mut World, world_id: WorldId, region: Region, was: BlockId, who: Option<EntityId>) {
    let details = Details::Block { world: world_id, region, was: world.worlds.blocks.summary(was) };
    world.journal.publish(SubscriptionEvent::general(SubscriptionKind::Block).involving(who).with(details));
}

/// Places a block in its default state, unless the palette is full.
pub(crate) fn place_default(world: &mut World, world_id: WorldId, at: IVec3, kind: &str, who: Option<EntityId>) {
    if let Ok(block) = world.worlds.blocks.intern(kind, &Object::new()) {
        place(world, world_id, Region::cell(at), block, who);
    }
}

pub(crate) fn break_block(world: &mut World, world_id: WorldId, at: IVec3, who: Option<EntityId>) {
    if !world.worlds.terrain(world_id).is_air(at) {
        place(world, world_id, Region::cell(at), BlockId::AIR, who);
    }
}

/// Swings a door, with its other half. Any other block is left alone.
pub(crate) fn swing_door(world: &mut World, world_id: WorldId, at: IVec3, who: EntityId) -> Result<()> {
    let terrain = world.worlds.terrain(world_id);
    let door = terrain.entry_at(at);
    if !door.swings {
        return Ok(());
    }
    let sides = match door.given.get("half").and_then(Json::as_str) {
        _ if !door.traits.has(BlockTrait::Door) => &[][..],
        Some("lower") => &[IVec3::Y],
        Some("upper") => &[IVec3::NEG_Y],
        _ => &[IVec3::NEG_Y, IVec3::Y],
    };
    let other = sides.iter().map(|&side| at + side).find(|&cell| terrain.kind_at(cell) == &*door.kind).unwrap_or(at);
    let is_open = door.shape == Shape::Door;
    let [this_half, other_half] = [at, other].map(|cell| terrain.block_at(cell));
    let this_half = world.worlds.blocks.swung(this_half, is_open)?;
    let other_half = world.worlds.blocks.swung(other_half, is_open)?;
    if this_half == other_half {
        place(world, world_id, Region::between(at, other), this_half, Some(who));
    } else {
        place(world, world_id, Region::cell(at), this_half, Some(who));
        place(world, world_id, Region::cell(other), other_half, Some(who));
    }
    Ok(())
}

/// Checks a `terrain` action. Returns its world, its box, and the blocks of its palette.
pub(crate) fn read_runs(worlds: &mut Worlds, action: &Terrain) -> Result<(WorldId, Region, Vec<BlockId>)> {
    let world_id = worlds.find_or(action.world.as_deref(), None)?;
    let region = action.checked_region()?;
    let states_before = worlds.blocks.state_count();
    let mut palette = Vec::new();
    for (index, entry) in action.palette.iter().enumerate() {
        let (kind, state) = entry.parts();
        match worlds.blocks.intern(kind, state.unwrap_or(&Object::new())) {
            Ok(block) => palette.push(block),
            Err(error) => {
                worlds.blocks.keep_first(states_before);
                return Err(error.at(index).at("palette"));
            }
        }
    }
    Ok((world_id, region, palette))
}

/// Does a `terrain` action. Guests hear of it as one fill.
pub(crate) fn fill_runs(world: &mut World, action: &Terrain) -> Result<()> {
    let (world_id, region, palette) = read_runs(&mut world.worlds, action)?;
    let was = world.worlds.terrain(world_id).block_at(region.min);
    let runs = action.runs.iter().map(|&[count, index]| (count, palette[index as usize]));
    let map = &mut world.worlds.world_mut(world_id).map;
    for (part, block) in boxes_of_runs(region, runs.clone()) {
        map.fill(part, block);
    }
    map.note_change();
    if !world.journal.omits_terrain {
        for (part, block) in fills_of_runs(region, runs) {
            world.emit(world.worlds.fill_event(world_id, part, block));
        }
    }
    tell_guests(world, world_id, region, was, None);
    Ok(())
}

/// Returns the world whose weather it was.
pub(crate) fn change_sky(world: &mut World, sky: &Sky) -> Result<WorldId> {
    let world_id = world.worlds.find_or(sky.world.as_deref(), None)?;
    let weather = &mut world.worlds.world_mut(world_id).weather;
    *weather = weather.changed_by(sky)?;
    world.journal.publish(SubscriptionEvent::general(SubscriptionKind::Sky).with(Details::Sky { world: world_id }));
    Ok(world_id)
}

/// Does something for a guest, and counts the sections and block states that it adds.
pub(crate) fn build_for_guest<T>(
    world: &mut World,
    guest: GuestId,
    world_id: WorldId,
    work: impl FnOnce(&mut World) -> T,
) -> T {
    let sections_before = world.worlds[world_id].map.section_count();
    let states_before = world.worlds.blocks.state_count();
    let result = work(world);
    let sections = world.worlds[world_id].map.section_count();
    let states = world.worlds.blocks.state_count();

    let built = world.worlds.built.entry(guest).or_default();
    built.sections = (built.sections + sections).saturating_sub(sections_before);
    built.block_states += states - states_before;
    result
}
