//! Telling a guest what is wrong with a place, and finding one where an entity is safe and has room.

use glam::DVec3;

use super::routes::remember_search;
use super::searches::{LONGEST_DETOUR, Question};
use super::{footing, moves_directly};
use crate::error::Result;
use crate::model::space::HitBox;
use crate::model::species::Movement;
use crate::work;
use crate::world::entity::{AttributeId, Body, EntityId};
use crate::world::nav::{Danger, overlaps};
use crate::world::{GuestId, World};

/// How far it goes to get out of another's way, in blocks.
const LONGEST_SIDESTEP: f64 = 8.0;
/// How far off others are looked for: those that it could step into, and those on their way there.
const NEIGHBOURHOOD: f64 = 9.0;
/// How far off the middle of a body can be that another is inside.
const TOUCHING: f64 = 3.0;
/// Among more than this, there is no room to be had.
const CROWD: usize = 256;
const WORK_PER_NEIGHBOUR: usize = 5;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hazard {
    Swimming,
    Drowning,
    Buried,
    Fire,
    Harmful,
}

impl Hazard {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::Swimming => "swimming",
            Self::Drowning => "drowning",
            Self::Buried => "buried",
            Self::Fire => "fire",
            Self::Harmful => "harmful",
        }
    }
}

pub(crate) fn hazard(world: &World, id: EntityId, at: DVec3) -> Option<Hazard> {
    let species = world.entities.species_of(id);
    let footing = footing(world, id).needing_air(species.drowns);
    match footing.danger(at) {
        Danger::Fire | Danger::Lava if !species.fireproof => Some(Hazard::Fire),
        Danger::Harm => Some(Hazard::Harmful),
        Danger::Drowning => Some(Hazard::Drowning),
        _ if species.movement != Movement::Direct && footing.is_buried(at) => Some(Hazard::Buried),
        _ => (species.drowns && footing.is_swimming(at)).then_some(Hazard::Swimming),
    }
}

/// The place with the shortest path that has no hazard and, if that can be had close by, no one else in it.
/// Paid for from the guest's share.
pub(crate) fn nearest_safe(
    world: &mut World,
    guest: GuestId,
    id: EntityId,
    around: DVec3,
    range: f64,
    may_swim: bool,
) -> Result<Option<DVec3>> {
    let from = world.entities[id].at;
    let footing = footing(world, id);
    let is_safe = |at: DVec3| {
        at.distance(around) <= range
            && hazard(world, id, at).is_none_or(|hazard| may_swim && hazard == Hazard::Swimming)
    };
    let is_safe_already = is_safe(from);
    if moves_directly(world, id) || (is_safe_already && !is_in_the_way(world, id, from)) {
        return Ok(is_safe_already.then_some(from));
    }

    world.motions.searches.check_share(guest, Question::Safety)?;
    let surface = footing.is_submerged(from).then(|| footing.surface_above(from)).flatten().filter(|&at| is_safe(at));
    let (way_out, mut nodes) = match surface {
        _ if is_safe_already => (Some(Vec::new()), 0),
        Some(surface) => (Some(vec![surface]), 0),
        None => {
            let (path, nodes) = footing.flood(from, from.distance(around) + range + LONGEST_DETOUR, is_safe);
            (path.map(|path| path.waypoints), nodes)
        }
    };
    let route = way_out.map(|way_out| {
        let (sidestep, more_nodes) = sidestep(world, id, way_out.first().copied().unwrap_or(from), is_safe);
        nodes += more_nodes;
        [sidestep, way_out].concat()
    });
    world.motions.searches.charge(guest, Question::Safety, nodes);
    let Some(route) = route else { return Ok(None) };
    let Some(&goal) = route.first() else { return Ok(Some(from)) };
    // It is about to be sent there, most likely.
    remember_search(world, id, goal, 0.0, Some(route));
    Ok(Some(goal))
}

/// The way from a place that is taken to a free one, if there is one, and how many nodes it took to tell.
fn sidestep(world: &World, id: EntityId, from: DVec3, is_safe: impl Fn(DVec3) -> bool) -> (Vec<DVec3>, usize) {
    let (footing, size) = (footing(world, id), world.entities[id].size);
    let mut taken = Vec::new();
    let is_crowded = world.entities.any_within(world.entities[id].world, from, NEIGHBOURHOOD, |other| {
        if other.id != id && takes_up_room(world, other) {
            taken.extend(place_taken_by(world, other));
        }
        taken.len() == CROWD
    });
    let is_free = |at: DVec3| {
        work::spend(WORK_PER_NEIGHBOUR * taken.len());
        !taken.iter().any(|&(other, other_size)| overlaps(at, size, other, other_size))
    };
    if is_crowded || is_free(from) {
        return (Vec::new(), 0);
    }
    // One that flies, and has landed, doesn't make room by hovering.
    let has_landed = footing.is_held_up(from);
    let is_good = |at: DVec3| is_safe(at) && (!has_landed || footing.is_held_up(at)) && is_free(at);
    let (path, nodes) = footing.flood(from, LONGEST_SIDESTEP, is_good);
    (path.map(|path| path.waypoints).unwrap_or_default(), nodes)
}

/// Whether another has to be kept clear of. A hidden player hasn't, or that would give them away.
fn takes_up_room(world: &World, other: &Body) -> bool {
    let entities = &world.entities;
    let species = entities.species_of(other.id);
    let is_solid =
        if other.is_player() { entities.is_active(other.id) && !entities.is_hidden(other.id) } else { species.mob };
    is_solid && species.movement != Movement::Direct && entities.linked(other.id, AttributeId::RIDING).is_none()
}

fn is_in_the_way(world: &World, id: EntityId, at: DVec3) -> bool {
    let Body { size, world: world_id, .. } = world.entities[id];
    world.entities.any_within(world_id, at, TOUCHING + size.width / 2.0, |other| {
        overlaps(at, size, other.at, other.size)
            && other.id != id
            && takes_up_room(world, other)
            && !world.motions.is_moving(other.id)
    })
}

/// Where it stands, or else the very place that it is going to.
fn place_taken_by(world: &World, body: &Body) -> Option<(DVec3, HitBox)> {
    match &world.motions[body.id].journey {
        Some(journey) => (journey.within < 1.0).then_some((journey.goal, body.size)),
        None => Some((body.at, body.size)),
    }
}
