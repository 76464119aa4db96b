//! Sharing out each tick's path searches: those that journeys wait for, and those that guests ask for.

use std::collections::{BTreeMap, VecDeque};
use std::mem::{replace, take};

use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;

use super::journey::reachable_goal;
use super::routes::{Turn, remember_search, run_queued_search};
use super::shares::Spending;
use super::state::Motion;
use super::{footing, moves_directly, terrain_revision};
use crate::error::{Error, Result, error};
use crate::model::space::cell_of;
use crate::work;
use crate::world::entity::{Body, EntityId};
use crate::world::nav::{Enclosures, Exploration, NODES_PER_SEARCH, SearchOutcome, level_under};
use crate::world::terrain::{BlockFilter, WorldId};
use crate::world::{GuestId, World};

/// How far past its range the way to a place may lead, as it does through a door on the far side.
pub(super) const LONGEST_DETOUR: f64 = 8.0;

/// All of it is kept by guest, so that how busy one is never changes when another's pet sets off.
#[derive(Default)]
pub(super) struct SearchQueues {
    waiting: BTreeMap<Option<GuestId>, Queue>,
    /// What each guest's own questions have taken in this tick.
    asked: BTreeMap<(GuestId, Question), Spending>,
    /// Each with the revision of the terrain that it holds for.
    enclosures: FxHashMap<(Option<GuestId>, WorldId), (u64, Enclosures)>,
}

#[derive(Default)]
struct Queue {
    untried: VecDeque<EntityId>,
    /// Those for whom a short search wasn't enough.
    long: VecDeque<EntityId>,
}

impl Queue {
    fn give_turn(&mut self, world: &mut World, id: EntityId, driver: Option<GuestId>, spending: &mut Spending) {
        if world.entities[id].driver != driver {
            return;
        }
        let turn = run_queued_search(world, id, spending);
        if matches!(turn, Turn::Over) {
            return;
        }
        let motion = &mut world.motions[id];
        if let Some(journey) = &mut motion.journey {
            journey.needs_long_search = true;
        }
        if replace(&mut motion.is_queued_for_long_search, true) {
            return;
        }
        if matches!(turn, Turn::Paused) {
            // At the front, so that few searches are holding their memory at once.
            self.long.push_front(id);
        } else {
            self.long.push_back(id);
        }
    }
}

/// Lets an entity that has a new driver join that guest's queue. Its place in the old one is passed over.
pub(crate) fn leave_search_queue(world: &mut World, id: EntityId) {
    let motion = &mut world.motions[id];
    motion.is_queued_for_search = false;
    motion.is_queued_for_long_search = false;
}

/// An entity's motion, even while it is away with its chunk, unless another has taken its slot.
fn own_motion(world: &mut World, id: EntityId) -> Option<&mut Motion> {
    (world.entities[id].id == id).then(|| &mut world.motions[id])
}

/// Each has shares of its own, so that no hunt for a bowl holds up the way out of a fire.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Question {
    Errand,
    Safety,
}

impl SearchQueues {
    pub(super) fn enqueue(&mut self, id: EntityId, driver: Option<GuestId>) {
        self.waiting.entry(driver).or_default().untried.push_back(id);
    }

    fn spending(&self, guest: GuestId, question: Question) -> Spending {
        self.asked.get(&(guest, question)).copied().unwrap_or_default()
    }

    /// Fails unless there is room for a search of any length.
    pub(super) fn check_share(&self, guest: GuestId, question: Question) -> Result<()> {
        if self.spending(guest, question).allows_long_search() { Ok(()) } else { Err(share_is_spent()) }
    }

    pub(super) fn charge(&mut self, guest: GuestId, question: Question, nodes: usize) {
        self.asked.entry((guest, question)).or_default().add(nodes);
    }
}

fn share_is_spent() -> Error {
    error!(Limit, "this tick's share of path searches is spent")
}

pub(crate) fn run_searches(world: &mut World) {
    let searches = &mut world.motions.searches;
    searches.asked.clear();
    searches.enclosures.retain(|&(_, world_id), (revision, _)| *revision == world.worlds[world_id].map.revision());
    let mut waiting = take(&mut searches.waiting);
    for (&driver, queue) in &mut waiting {
        let mut spending = Spending::default();
        while spending.allows_long_search()
            && let Some(id) = queue.long.pop_front()
        {
            if let Some(motion) = own_motion(world, id) {
                motion.is_queued_for_long_search = false;
            }
            queue.give_turn(world, id, driver, &mut spending);
        }
        while spending.allows_short_search()
            && let Some(id) = queue.untried.pop_front()
        {
            if let Some(motion) = own_motion(world, id) {
                motion.is_queued_for_search = false;
            }
            queue.give_turn(world, id, driver, &mut spending);
        }
    }
    waiting.retain(|_, queue| !(queue.untried.is_empty() && queue.long.is_empty()));
    world.motions.searches.waiting = waiting;
}

/// Searches for an entity, with what its driver's earlier searches found to be shut in.
pub(super) fn search(
    world: &mut World,
    id: EntityId,
    exploration: &mut Exploration,
    goals: &[DVec3],
    within: f64,
    max_nodes: usize,
) -> SearchOutcome {
    let Body { driver, world: world_id, .. } = world.entities[id];
    let revision = terrain_revision(world, id);
    let kept = world.motions.searches.enclosures.remove(&(driver, world_id));
    let mut known = kept.filter(|(kept_at, _)| *kept_at == revision).unwrap_or_default().1;
    let outcome = footing(world, id).search(exploration, goals, within, max_nodes, &mut known);
    world.motions.searches.enclosures.insert((driver, world_id), (revision, known));
    outcome
}

/// Which goal has the shortest path, asked by a guest and paid for from its share.
pub(crate) fn nearest_reachable(
    world: &mut World,
    guest: GuestId,
    id: EntityId,
    goals: &[DVec3],
    within: f64,
) -> Result<Option<usize>> {
    let spending = world.motions.searches.spending(guest, Question::Errand);
    if !spending.allows_short_search() {
        return Err(share_is_spent());
    }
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

    let exploration = &mut Exploration::starting_at(from);
    let SearchOutcome { path, nodes, gave_up } =
        search(world, id, exploration, &usable, within, spending.cap(NODES_PER_SEARCH));
    world.motions.searches.charge(guest, Question::Errand, nodes);
    if gave_up && !spending.allows_long_search() {
        return Err(share_is_spent());
    }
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
