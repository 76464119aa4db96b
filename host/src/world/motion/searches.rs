//! Sharing out each tick's path searches: those that journeys wait for, and those that guests ask for.

use std::collections::{BTreeMap, VecDeque};

use glam::{DVec3, IVec3};

use super::journey::reachable_goal;
use super::routes::{remember_search, run_queued_search};
use super::{footing, moves_directly};
use crate::error::{Result, bail};
use crate::model::space::cell_of;
use crate::work;
use crate::world::entity::EntityId;
use crate::world::nav::{NODES_PER_SEARCH, level_under};
use crate::world::terrain::BlockFilter;
use crate::world::{GuestId, World};

/// For each guest, so that how busy one is never changes when another's pet sets off.
const NODES_PER_TICK: usize = 7_000;
/// How far past its range the way to a place may lead, as it does through a door on the far side.
pub(super) const LONGEST_DETOUR: f64 = 8.0;

#[derive(Default)]
pub(super) struct SearchQueues {
    /// By driver, so that one guest's crowd can't keep another's pet waiting.
    waiting: BTreeMap<Option<GuestId>, VecDeque<EntityId>>,
    /// How many nodes each guest's own questions have taken in this tick.
    nodes_asked_for: BTreeMap<(GuestId, Question), usize>,
}

/// Each has a share of its own, so that no hunt for a bowl holds up the way out of a fire.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Question {
    Errand,
    Safety,
}

impl SearchQueues {
    pub(super) fn enqueue(&mut self, id: EntityId, driver: Option<GuestId>) {
        self.waiting.entry(driver).or_default().push_back(id);
    }

    pub(super) fn check_share(&self, guest: GuestId, question: Question) -> Result<()> {
        if self.nodes_asked_for.get(&(guest, question)).is_some_and(|&spent| spent >= NODES_PER_TICK) {
            bail!(Limit, "this tick's share of path searches is spent");
        }
        Ok(())
    }

    pub(super) fn charge(&mut self, guest: GuestId, question: Question, nodes: usize) {
        *self.nodes_asked_for.entry((guest, question)).or_default() += nodes + 1;
    }
}

pub(crate) fn run_searches(world: &mut World) {
    world.motions.searches.nodes_asked_for.clear();
    let mut waiting = std::mem::take(&mut world.motions.searches.waiting);
    for queue in waiting.values_mut() {
        let mut spent = 0;
        while spent < NODES_PER_TICK
            && let Some(id) = queue.pop_front()
        {
            spent += run_queued_search(world, id);
        }
    }
    waiting.retain(|_, queue| !queue.is_empty());
    world.motions.searches.waiting = waiting;
}

/// Which goal has the shortest path, asked by a guest and paid for from its share.
pub(crate) fn nearest_reachable(
    world: &mut World,
    guest: GuestId,
    id: EntityId,
    goals: &[DVec3],
    within: f64,
) -> Result<Option<usize>> {
    world.motions.searches.check_share(guest, Question::Errand)?;
    let mut indexes = Vec::new();
    let mut usable = Vec::new();
    for (index, &goal) in goals.iter().enumerate() {
        if let Some(goal) = reachable_goal(world, id, goal, within) {
            indexes.push(index);
            usable.push(goal);
        }
    }
    let from = world.entities[id].at;
    let closest = (0..usable.len()).min_by(|&a, &b| from.distance(usable[a]).total_cmp(&from.distance(usable[b])));
    let Some(closest) = closest else { return Ok(None) };
    let footing = footing(world, id);
    if moves_directly(world, id) || from.distance(usable[closest]) <= within || footing.is_clear(from, usable[closest])
    {
        return Ok(Some(indexes[closest]));
    }

    let (path, nodes) = footing.search(from, &usable, within, NODES_PER_SEARCH);
    world.motions.searches.charge(guest, Question::Errand, nodes);
    let Some(path) = path else { return Ok(None) };
    // It is about to be sent there, most likely.
    remember_search(world, id, usable[path.goal], within, Some(path.waypoints));
    Ok(Some(indexes[path.goal]))
}

/// The empty cell under the sky, on one of these floors, with the shortest path. Paid for likewise.
pub(crate) fn nearest_outdoors(
    world: &mut World,
    guest: GuestId,
    id: EntityId,
    floors: &BlockFilter,
    around: DVec3,
    range: f64,
) -> Result<Option<DVec3>> {
    world.motions.searches.check_share(guest, Question::Errand)?;
    let body = &world.entities[id];
    let terrain = world.worlds.terrain(body.world);
    let is_outdoors = |at: DVec3| {
        let floor = cell_of(at).with_y(level_under(at));
        at.distance(around) <= range
            && !work::is_overspent()
            && floors.admits(terrain.entry_at(floor))
            && terrain.entry_at(floor + IVec3::Y).is_vacant
            && terrain.is_under_sky(floor + IVec3::Y)
    };
    let radius = body.at.distance(around) + range + LONGEST_DETOUR;
    let (found, nodes) = footing(world, id).flood(body.at, radius, is_outdoors);
    world.motions.searches.charge(guest, Question::Errand, nodes);
    Ok(found.map(|path| path.end()))
}
