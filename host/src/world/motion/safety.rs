//! Telling a guest what is wrong with a place, and finding one where an entity is safe and has room.

use glam::DVec3;

use super::routes::remember_search;
use super::searches::{LONGEST_DETOUR, Question};
use super::{footing, moves_directly};
use crate::error::Result;
use crate::model::space::HitBox;
use crate::model::species::Movement;
use crate::world::entity::{AttributeId, Body, EntityId};
use crate::world::nav::{Danger, FoundPath, overlaps};
use crate::world::{GuestId, World};

/// How far it goes to get out of another's way, in blocks.
const LONGEST_SIDESTEP: f64 = 3.0;
/// How far off others are looked for: those that it could step into, and those on their way there.
const NEIGHBOURHOOD: f64 = 6.0;
/// Among more than this, there is no room to be had.
const CROWD: usize = 64;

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
    let Body { at: from, size, .. } = world.entities[id];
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
        let refuge = way_out.first().copied().unwrap_or(from);
        let taken: Vec<_> =
            neighbours(world, id, refuge).filter_map(|other| place_taken_by(world, other)).take(CROWD).collect();
        let is_free = |at: DVec3| !taken.iter().any(|&(other, other_size)| overlaps(at, size, other, other_size));
        if is_free(refuge) || taken.len() == CROWD {
            return way_out;
        }
        // One that flies, and has landed, doesn't make room by hovering.
        let has_landed = footing.is_held_up(refuge);
        let is_good = |at: DVec3| is_free(at) && is_safe(at) && (!has_landed || footing.is_held_up(at));
        let (sidestep, more_nodes) = footing.flood(refuge, LONGEST_SIDESTEP, is_good);
        nodes += more_nodes;
        [sidestep.map_or(Vec::new(), |path: FoundPath| path.waypoints), way_out].concat()
    });
    world.motions.searches.charge(guest, Question::Safety, nodes);
    let Some(route) = route else { return Ok(None) };
    let Some(&goal) = route.first() else { return Ok(Some(from)) };
    // It is about to be sent there, most likely.
    remember_search(world, id, goal, 0.0, Some(route));
    Ok(Some(goal))
}

/// The others that take up room near a point. A hidden player takes none, or that would give them away.
fn neighbours(world: &World, id: EntityId, near: DVec3) -> impl Iterator<Item = &Body> {
    let entities = &world.entities;
    entities.around(entities[id].world, near, NEIGHBOURHOOD).filter(move |other| {
        let species = entities.species_of(other.id);
        other.at.distance_squared(near) <= NEIGHBOURHOOD * NEIGHBOURHOOD
            && other.id != id
            && if other.is_player() {
                entities.is_active(other.id) && !entities.is_hidden(other.id)
            } else {
                species.mob
            }
            && species.movement != Movement::Direct
            && entities.linked(other.id, AttributeId::RIDING).is_none()
    })
}

fn is_in_the_way(world: &World, id: EntityId, at: DVec3) -> bool {
    let size = world.entities[id].size;
    neighbours(world, id, at)
        .any(|other| overlaps(at, size, other.at, other.size) && !world.motions.is_moving(other.id))
}

/// Where it stands, or else the very place that it is going to.
fn place_taken_by(world: &World, body: &Body) -> Option<(DVec3, HitBox)> {
    match &world.motions[body.id].journey {
        Some(journey) => (journey.within < 1.0).then_some((journey.goal, body.size)),
        None => Some((body.at, body.size)),
    }
}
