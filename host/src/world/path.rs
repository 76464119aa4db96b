//! A* over the cells that a body fits in, and the sharing of each tick's searches.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, VecDeque};

use glam::{DVec3, IVec3};
use rustc_hash::{FxHashMap, FxHashSet};

use super::blocks::BlockId;
use super::footing::{Footing, SKIN};
use super::survey::{STRAIGHT, Survey};
use super::{EntityId, GuestId, World, cell_of};
use crate::error::{Result, bail};

/// The ground is endless, so a search for what can't be reached has to give up.
pub(super) const NODES_PER_SEARCH: usize = 6_000;
/// For each guest, so that how busy one is never changes when another's pet sets off.
const NODES_PER_TICK: usize = 7_000;
/// Enough for a way round a wall, so that most searches allocate once.
const USUAL_NODES: usize = 100;
/// How far past its range the way outdoors may lead, as it does through a door on the far side.
const DETOUR: f64 = 8.0;

pub(super) struct Path {
    /// The points to pass through, the last first.
    pub(super) waypoints: Vec<DVec3>,
    pub(super) goal: usize,
}

struct Visit {
    cost: u32,
    from: Option<IVec3>,
}

impl Footing<'_> {
    /// The shortest path to within `within` of any goal, and how many nodes it took to tell.
    pub(super) fn search(&self, from: DVec3, goals: &[DVec3], within: f64, max_nodes: usize) -> (Option<Path>, usize) {
        let estimate = |node: IVec3| {
            let here = self.stance(node);
            let left = goals.iter().map(|goal| self.distance_by_grid(here, *goal)).fold(f64::MAX, f64::min);
            (left * f64::from(STRAIGHT)) as u32
        };
        let mut visits = FxHashMap::with_capacity_and_hasher(USUAL_NODES, Default::default());
        let mut frontier = BinaryHeap::with_capacity(USUAL_NODES);
        // Ties go to the node that is nearer the goal, which keeps open ground from being flooded.
        let entry =
            |node: IVec3, cost: u32| Reverse((cost.saturating_add(estimate(node)), Reverse(cost), node.to_array()));
        for node in self.first_nodes(from) {
            let cost = (self.stance(node).distance(from) * f64::from(STRAIGHT)) as u32;
            visits.insert(node, Visit { cost, from: None });
            frontier.push(entry(node, cost));
        }
        let (survey, mut expanded) = (Survey::of(*self), 0);
        while let Some(Reverse((_, Reverse(cost), node))) = frontier.pop().filter(|_| expanded < max_nodes) {
            let node = IVec3::from(node);
            if visits[&node].cost < cost {
                continue;
            }
            expanded += 1;
            let here = self.stance(node);
            let is_last_step = |goal: DVec3| here.distance(goal) <= 1.0 && self.is_clear(here, goal);
            if let Some(goal) = goals.iter().position(|&goal| here.distance(goal) <= within || is_last_step(goal)) {
                let last = (here.distance(goals[goal]) > within).then_some(goals[goal]);
                return (Some(Path { waypoints: self.waypoints(last, node, &visits), goal }), expanded);
            }
            survey.for_each_move(node, |next, price| {
                let cost = cost + price;
                if visits.get(&next).is_none_or(|visit| cost < visit.cost) {
                    visits.insert(next, Visit { cost, from: Some(node) });
                    frontier.push(entry(next, cost));
                }
            });
        }
        (None, expanded)
    }

    /// The place with the shortest path that passes a test, and how many nodes it took to tell.
    fn flood(&self, from: DVec3, radius: f64, is_goal: impl Fn(DVec3) -> bool) -> (Option<DVec3>, usize) {
        let start = |node: IVec3| ((self.stance(node).distance(from) * f64::from(STRAIGHT)) as u32, node.to_array());
        let mut frontier: BinaryHeap<_> = self.first_nodes(from).into_iter().map(start).map(Reverse).collect();
        let (survey, mut seen) = (Survey::of(*self), FxHashSet::default());
        while let Some(Reverse((cost, node))) = frontier.pop().filter(|_| seen.len() < NODES_PER_SEARCH) {
            let here = self.stance(node.into());
            if here.distance(from) > radius || !seen.insert(node) {
                continue;
            }
            if is_goal(here) {
                return (Some(here), seen.len());
            }
            survey.for_each_move(node.into(), |next, price| frontier.push(Reverse((cost + price, next.to_array()))));
        }
        (None, seen.len())
    }

    fn distance_by_grid(&self, a: DVec3, b: DVec3) -> f64 {
        let apart = (a - b).abs();
        apart.x.max(apart.z) + 0.42 * apart.x.min(apart.z) + apart.y * if self.is_airborne { 1.0 } else { 0.2 }
    }

    /// The nodes that the body can step to from where it is. One that is stuck in a block may climb out.
    fn first_nodes(&self, from: DVec3) -> Vec<IVec3> {
        let is_stuck = !self.fits(from);
        let nearest = self.node_at(from);
        let around =
            super::Region { min: nearest - IVec3::new(1, 0, 1), max: nearest + IVec3::new(1, i32::from(is_stuck), 1) };
        let can_start = |&node: &IVec3| {
            let stance = self.stance(node);
            let is_atop = || node == nearest && self.can_sweep(from, stance);
            if is_stuck { self.can_stand(stance) } else { self.is_clear(from, stance) || is_atop() }
        };
        around.cells().filter(can_start).collect()
    }

    /// Walks back from the last node. A step up or down is taken upright, at the edge of the block.
    fn waypoints(&self, last: Option<DVec3>, mut node: IVec3, visits: &FxHashMap<IVec3, Visit>) -> Vec<DVec3> {
        let slack = (self.size.width.ceil() - self.size.width) / 2.0;
        let mut waypoints: Vec<_> = last.into_iter().chain([self.stance(node)]).collect();
        while let Some(before) = visits[&node].from {
            let (from, to) = (self.stance(before), self.stance(node));
            let heading = (to - from).with_y(0.0);
            if from.y != to.y && heading != DVec3::ZERO {
                let edge = if to.y > from.y { from + heading * slack } else { to - heading * (slack - SKIN / 2.0) };
                waypoints.extend([edge.with_y(to.y), edge.with_y(from.y)]);
            }
            waypoints.push(from);
            node = before;
        }
        waypoints
    }
}

/// The searches that entities are waiting for, and what has been spent this tick.
#[derive(Default)]
pub(super) struct Searches {
    /// By driver, so that one guest's crowd can't keep another's pet waiting.
    waiting: BTreeMap<Option<GuestId>, VecDeque<EntityId>>,
    /// Nodes that each guest's own questions have taken.
    asked: BTreeMap<GuestId, usize>,
}

impl Searches {
    pub(super) fn enqueue(&mut self, id: EntityId, driver: Option<GuestId>) {
        self.waiting.entry(driver).or_default().push_back(id);
    }

    fn check_share(&self, guest: GuestId) -> Result<()> {
        if self.asked.get(&guest).is_some_and(|&spent| spent >= NODES_PER_TICK) {
            bail!(Limit, "this tick's share of path searches is spent");
        }
        Ok(())
    }
}

impl World {
    pub(super) fn run_searches(&mut self) {
        self.searches.asked.clear();
        let mut waiting = std::mem::take(&mut self.searches.waiting);
        for queue in waiting.values_mut() {
            let mut spent = 0;
            while spent < NODES_PER_TICK
                && let Some(id) = queue.pop_front()
            {
                spent += self.search_for_journey(id);
            }
        }
        waiting.retain(|_, queue| !queue.is_empty());
        self.searches.waiting = waiting;
    }

    /// Which goal has the shortest path, asked by a guest and paid for from its share.
    pub(crate) fn nearest_reachable(
        &mut self,
        guest: GuestId,
        id: EntityId,
        goals: &[DVec3],
        within: f64,
    ) -> Result<Option<usize>> {
        self.searches.check_share(guest)?;
        let (footing, from) = (self.footing(id), self.entities[id].at);
        let usable = goals.iter().enumerate().filter_map(|(index, &goal)| Some((index, self.aim(id, goal, within)?)));
        let (indexes, goals): (Vec<_>, Vec<_>) = usable.unzip();
        let Some(closest) =
            (0..goals.len()).min_by(|&a, &b| from.distance(goals[a]).total_cmp(&from.distance(goals[b])))
        else {
            return Ok(None);
        };
        if self.moves_directly(id) || from.distance(goals[closest]) <= within || footing.is_clear(from, goals[closest])
        {
            return Ok(Some(indexes[closest]));
        }
        let (path, nodes) = footing.search(from, &goals, within, NODES_PER_SEARCH);
        *self.searches.asked.entry(guest).or_default() += nodes + 1;
        Ok(path.map(|path| {
            // It is about to be sent there, most likely.
            self.remember_search(id, goals[path.goal], within, Some(path.waypoints));
            indexes[path.goal]
        }))
    }

    /// The empty cell under the sky, on one of these floors, with the shortest path. Paid for likewise.
    pub(crate) fn nearest_outdoors(
        &mut self,
        guest: GuestId,
        id: EntityId,
        floors: &[impl AsRef<str>],
        around: DVec3,
        range: f64,
    ) -> Result<Option<DVec3>> {
        self.searches.check_share(guest)?;
        let (realm, from) = (self.entities[id].realm, self.entities[id].at);
        let is_outdoors = |at: DVec3| {
            let floor = &*self.blocks[self.block_at(realm, cell_of(at) - IVec3::Y)].kind;
            at.distance(around) <= range
                && floors.iter().any(|wanted| wanted.as_ref() == floor)
                && self.block_at(realm, cell_of(at)) == BlockId::AIR
                && self.is_under_sky(realm, cell_of(at))
        };
        let (found, nodes) = self.footing(id).flood(from, from.distance(around) + range + DETOUR, is_outdoors);
        *self.searches.asked.entry(guest).or_default() += nodes + 1;
        Ok(found)
    }
}
