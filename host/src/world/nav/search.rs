//! A* over the cells that a body fits in.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::{DVec3, IVec3};
use rustc_hash::FxHashMap;

use super::danger::Danger;
use super::enclosure::{BackSearch, Enclosures};
use super::footing::{Footing, SKIN};
use super::moves::{MoveFinder, STRAIGHT};
use crate::model::space::Region;
use crate::work;

/// The ground is endless, so a search for what can't be reached has to give up.
pub(crate) const NODES_PER_SEARCH: usize = 6_000;
/// Enough for a way round a wall, so that most searches allocate once.
const USUAL_NODES: usize = 100;
/// How much a hasty search overrates the way that is left.
const HASTE: f64 = 2.0;
/// Besides reading the terrain.
pub(super) const WORK_PER_NODE: usize = 600;
const WORK_PER_NODE_AND_GOAL: usize = 30;
/// How far a path may go on from its last node, off the grid.
pub(super) const LAST_STEP: f64 = 1.0;

pub(crate) struct SearchOutcome {
    pub(crate) path: Option<FoundPath>,
    /// How many it took to tell.
    pub(crate) nodes: usize,
    /// Whether it ran out of nodes, so that there may be a path after all.
    pub(crate) gave_up: bool,
}

pub(crate) struct FoundPath {
    /// The points to pass through, the last first.
    pub(crate) waypoints: Vec<DVec3>,
    /// Which of the goals it leads to.
    pub(crate) goal: usize,
}

impl FoundPath {
    pub(crate) fn end(&self) -> DVec3 {
        self.waypoints[0]
    }
}

/// What a search makes of a place.
enum Verdict {
    /// `last` is a point to go on to, off the grid.
    Found {
        goal: usize,
        last: Option<DVec3>,
    },
    GoOn,
    TooFar,
}

#[derive(Debug)]
struct Visit {
    cost: u32,
    from: Option<IVec3>,
    is_expanded: bool,
}

/// How far a search has got. One that gave up can be taken further.
#[derive(Debug)]
pub(crate) struct Exploration {
    pub(crate) from: DVec3,
    pub(crate) expanded: usize,
    is_hasty: bool,
    starts: Vec<IVec3>,
    visits: FxHashMap<IVec3, Visit>,
    frontier: BinaryHeap<Reverse<Candidate>>,
}

/// The estimate of a whole path through a node, the cost so far, and the node. Ties go to the one that is nearer the
/// goal, which keeps open ground from being flooded.
type Candidate = (u64, Reverse<u32>, [i32; 3]);

impl Exploration {
    pub(crate) fn starting_at(from: DVec3) -> Self {
        let visits = FxHashMap::with_capacity_and_hasher(USUAL_NODES, Default::default());
        Self {
            from,
            expanded: 0,
            is_hasty: false,
            starts: Vec::new(),
            visits,
            frontier: BinaryHeap::with_capacity(USUAL_NODES),
        }
    }

    /// Has it settle for a good path rather than the shortest. Over rough ground that takes far fewer nodes.
    pub(crate) fn in_haste(self) -> Self {
        Self { is_hasty: true, ..self }
    }
}

impl Footing<'_> {
    /// The shortest path to within `within` of any goal. It uses, and adds to, what is known to be shut in.
    pub(crate) fn search(
        &self,
        exploration: &mut Exploration,
        goals: &[DVec3],
        within: f64,
        max_nodes: usize,
        known: &mut Enclosures,
    ) -> SearchOutcome {
        let weight = if exploration.is_hasty { HASTE } else { 1.0 };
        let estimate = |node: IVec3| {
            let here = self.cell_stance(node);
            let left = goals.iter().map(|goal| self.distance_by_grid(here, *goal)).fold(f64::MAX, f64::min);
            (left * weight * f64::from(STRAIGHT)) as u64
        };
        let judge = |here: DVec3| {
            work::spend(WORK_PER_NODE_AND_GOAL * goals.len());
            match goals.iter().position(|&goal| self.ends_path(here, goal, within)) {
                Some(goal) => {
                    Verdict::Found { goal, last: (here.distance(goals[goal]) > within).then_some(goals[goal]) }
                }
                None => Verdict::GoOn,
            }
        };
        let must_dive = goals.iter().any(|&goal| self.is_submerged(goal));
        let accepted = if must_dive { Danger::Drowning } else { Danger::None };
        let mut back = BackSearch::new(*self, goals, within, accepted, known);
        let outcome = self.explore(exploration, accepted, max_nodes, estimate, judge, Some(&mut back));
        SearchOutcome { nodes: outcome.nodes + back.nodes, ..outcome }
    }

    pub(super) fn ends_path(&self, here: DVec3, goal: DVec3, within: f64) -> bool {
        let distance = here.distance(goal);
        distance <= within || (distance <= LAST_STEP && self.is_clear(here, goal))
    }

    /// The shortest path to a place that passes a test, and how many nodes it took to tell.
    pub(crate) fn flood(
        &self,
        from: DVec3,
        radius: f64,
        is_goal: impl Fn(DVec3) -> bool,
    ) -> (Option<FoundPath>, usize) {
        let judge = |here: DVec3| match here.distance(from) <= radius {
            true if is_goal(here) => Verdict::Found { goal: 0, last: None },
            true => Verdict::GoOn,
            false => Verdict::TooFar,
        };
        let outcome =
            self.explore(&mut Exploration::starting_at(from), Danger::None, NODES_PER_SEARCH, |_| 0, judge, None);
        (outcome.path, outcome.nodes)
    }

    fn explore(
        &self,
        exploration: &mut Exploration,
        accepted: Danger,
        max_nodes: usize,
        estimate: impl Fn(IVec3) -> u64,
        judge: impl Fn(DVec3) -> Verdict,
        mut back: Option<&mut BackSearch>,
    ) -> SearchOutcome {
        let Exploration { from, expanded: expanded_in_all, is_hasty, starts, visits, frontier } = exploration;
        let entry = |node: IVec3, cost: u32| {
            Reverse((estimate(node).saturating_add(cost.into()), Reverse(cost), node.to_array()))
        };
        if visits.is_empty() {
            *starts = self.first_nodes(*from, accepted);
            for &node in &*starts {
                let cost = (self.stance(node).distance(*from) * f64::from(STRAIGHT)) as u32;
                visits.insert(node, Visit { cost, from: None, is_expanded: false });
                frontier.push(entry(node, cost));
            }
        }
        let moves = MoveFinder::of(*self, accepted);
        let mut expanded = 0;
        while expanded < max_nodes
            && let Some(Reverse((_, Reverse(cost), node))) = frontier.pop()
        {
            let node = IVec3::from(node);
            let Some(visit) = visits.get_mut(&node).filter(|visit| visit.cost == cost) else { continue };
            visit.is_expanded = true;
            expanded += 1;
            *expanded_in_all += 1;
            work::spend(WORK_PER_NODE);
            match judge(moves.stance(node)) {
                Verdict::Found { goal, last } => {
                    let path = Some(FoundPath { waypoints: self.waypoints(last, node, visits), goal });
                    return SearchOutcome { path, nodes: expanded, gave_up: false };
                }
                Verdict::TooFar => {}
                Verdict::GoOn => moves.for_each_move(node, |next, price| {
                    let cost = cost + price;
                    if visits.get(&next).is_none_or(|visit| cost < visit.cost && !(*is_hasty && visit.is_expanded)) {
                        visits.insert(next, Visit { cost, from: Some(node), is_expanded: false });
                        frontier.push(entry(next, cost));
                    }
                }),
            }
            if let Some(back) = &mut back
                && back.keep_up(&moves, starts, expanded, |node| visits.contains_key(&node))
            {
                frontier.clear();
            }
        }
        SearchOutcome { path: None, nodes: expanded, gave_up: !frontier.is_empty() }
    }

    fn distance_by_grid(&self, a: DVec3, b: DVec3) -> f64 {
        let apart = (a - b).abs();
        apart.x.max(apart.z) + 0.42 * apart.x.min(apart.z) + apart.y * if self.is_airborne { 1.0 } else { 0.2 }
    }

    /// The nodes that the body can step to from where it is. One that is stuck in a block may climb out.
    fn first_nodes(&self, from: DVec3, accepted: Danger) -> Vec<IVec3> {
        let danger = self.danger(from);
        let footing = if danger >= Danger::Harm { self.braving_harm() } else { *self };
        let is_stuck = !footing.fits(from);
        let nearest = self.node_at(from);
        let around =
            Region { min: nearest - IVec3::new(1, 0, 1), max: nearest + IVec3::new(1, i32::from(is_stuck), 1) };
        let can_start = |&node: &IVec3| {
            let stance = self.stance(node);
            let is_atop = || node == nearest && footing.can_sweep(from, stance);
            let can_get_there =
                if is_stuck { footing.can_stand(stance) } else { footing.is_clear(from, stance) || is_atop() };
            can_get_there && self.danger(stance) <= danger.max(accepted)
        };
        around.cells().filter(can_start).collect()
    }

    /// Walks back from the last node. A step up or down is taken upright, at the edge of the block.
    fn waypoints(&self, last: Option<DVec3>, mut node: IVec3, visits: &FxHashMap<IVec3, Visit>) -> Vec<DVec3> {
        let slack = (self.size.width.ceil() - self.size.width) / 2.0;
        let mut waypoints: Vec<_> = last.into_iter().chain([self.stance(node)]).collect();
        while let Some(before) = visits[&node].from {
            let from = self.stance(before);
            let to = self.stance(node);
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
