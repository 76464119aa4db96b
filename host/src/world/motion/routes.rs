//! Finding a journey its route: a straight line if that will do, and otherwise a search.

use glam::DVec3;
use smallvec::smallvec;

use super::journey::{ARRIVAL_TOLERANCE, Journey, JourneyEnd, Route, end_journey};
use super::searches::search;
use super::shares::Spending;
use super::state::Motion;
use super::travel::is_upright;
use super::{footing, moves_directly, terrain_revision};
use crate::model::time::seconds;
use crate::world::World;
use crate::world::entity::EntityId;
use crate::world::nav::{Enclosures, Exploration, LONGEST_STRAIGHT_LINE, NODES_PER_SEARCH};

/// A scenario's `walk` is rare, and may be a long way round.
const NODES_FOR_A_WALK_STEP: usize = 200_000;
/// About as many as there are within the distance at which a lead slips.
const NODES_FOR_A_PULL: usize = 500;
/// In blocks. A follower that is keeping up goes no farther at a time.
const LONGEST_HOP: f64 = 8.0;
const SEARCH_REMEMBERED_FOR: u64 = seconds(2);

/// A search that needn't be made again just yet.
#[derive(Debug)]
pub(super) struct RecentSearch {
    from: DVec3,
    goal: DVec3,
    within: f64,
    revision: u64,
    until: u64,
    found: Option<Vec<DVec3>>,
}

/// Drops a route that the terrain no longer allows. One that it still allows is walked as if nothing had changed.
pub(super) fn recheck_route(world: &mut World, id: EntityId) {
    let is_open = moves_directly(world, id) || is_route_open(world, id);
    let revision = terrain_revision(world, id);
    if let Some(journey) = &mut world.motions[id].journey {
        journey.planned_at = Some(revision);
        if !is_open {
            journey.route.clear();
        }
    }
}

fn is_route_open(world: &World, id: EntityId) -> bool {
    let footing = footing(world, id);
    let mut from = world.entities[id].at;
    for to in world.motions.waypoints(id) {
        let is_open = if is_upright(from, to) { footing.can_sweep(from, to) } else { footing.is_clear(from, to) };
        if !is_open {
            return false;
        }
        from = to;
    }
    true
}

/// Finds a new route if one is needed and a straight line will do, or else queues for a search.
pub(super) fn plan_route(world: &mut World, id: EntityId) {
    let Some(journey) = world.motions[id].journey.as_ref().filter(|journey| journey.needs_route()) else { return };
    if let Some(route) = straight_route(world, id, journey) {
        set_route(world, id, route);
    } else if journey.is_pulled && world.motions.snagged_until.contains_key(&id) {
        end_journey(world, id, JourneyEnd::Blocked);
    } else if has_just_searched(world, id, journey) {
        if !take_remembered_route(world, id) {
            end_journey(world, id, JourneyEnd::Blocked);
        }
    } else if !is_waiting_for_search(&world.motions[id], journey) {
        world.motions[id].is_queued_for_search = true;
        world.motions.searches.enqueue(id, world.entities[id].driver);
    }
}

fn is_waiting_for_search(motion: &Motion, journey: &Journey) -> bool {
    motion.is_queued_for_search || (motion.is_queued_for_long_search && journey.needs_long_search)
}

/// Sets out on the route that a search has just found for this journey. Returns whether there was one.
pub(super) fn take_remembered_route(world: &mut World, id: EntityId) -> bool {
    if !world.motions[id].journey.as_ref().is_some_and(|journey| has_just_searched(world, id, journey)) {
        return false;
    }
    let route = world.motions[id].last_search.take_if(|search| search.found.is_some()).and_then(|search| search.found);
    route.map(|route| set_route(world, id, route.into())).is_some()
}

pub(super) fn straight_route(world: &World, id: EntityId, journey: &Journey) -> Option<Route> {
    if moves_directly(world, id) {
        return Some(smallvec![journey.goal]);
    }
    let footing = footing(world, id);
    let from = world.entities[id].at;
    let level_goal = if footing.is_airborne { journey.goal } else { journey.goal.with_y(from.y) };
    let end = if from.distance(level_goal) > LONGEST_STRAIGHT_LINE {
        from.move_towards(level_goal, LONGEST_STRAIGHT_LINE)
    } else {
        // It may stop short by as much of `within` as the difference in height leaves over.
        let slack_squared = journey.within * journey.within - level_goal.distance_squared(journey.goal);
        if slack_squared < 0.0 {
            return None;
        }
        level_goal.move_towards(from, (slack_squared.sqrt() - ARRIVAL_TOLERANCE).max(0.0))
    };
    footing.is_clear(from, end).then(|| smallvec![end])
}

/// How near its goal one search must get. A long way is found a stretch at a time.
fn end_of_stretch(from: DVec3, journey: &Journey) -> f64 {
    let distance = from.distance(journey.goal);
    if distance > 2.0 * LONGEST_STRAIGHT_LINE {
        (distance - LONGEST_STRAIGHT_LINE).max(journey.within)
    } else {
        journey.within
    }
}

/// There is little to gain from the very shortest way a few blocks, or to the end of a stretch, which is no place in
/// particular.
fn begin_search(from: DVec3, journey: &Journey) -> Exploration {
    let exploration = Exploration::starting_at(from);
    let is_hop = from.distance(journey.goal) <= LONGEST_HOP;
    if is_hop || end_of_stretch(from, journey) > journey.within { exploration.in_haste() } else { exploration }
}

/// The search that a `walk` step makes at once, outside any tick.
pub(super) fn searched_route(world: &World, id: EntityId, journey: &Journey) -> Option<Route> {
    let from = world.entities[id].at;
    let max_nodes = if world.motions.is_live { NODES_PER_SEARCH } else { NODES_FOR_A_WALK_STEP };
    // A step that fails must leave no trace, so what it learns isn't kept.
    let known = &mut Enclosures::default();
    let exploration = &mut begin_search(from, journey);
    let outcome =
        footing(world, id).search(exploration, &[journey.goal], end_of_stretch(from, journey), max_nodes, known);
    outcome.path.map(|path| path.waypoints.into())
}

/// What became of an entity's turn in the queue.
pub(super) enum Turn {
    Over,
    NeedsLongSearch,
    /// Its search is too long for one tick.
    Paused,
}

/// A search that goes on at its entity's next turn.
#[derive(Debug)]
pub(super) struct PausedSearch {
    exploration: Exploration,
    /// The terrain's revision when it began.
    revision: u64,
    /// What it had spent when its entity was last moved, which made it begin again.
    nodes_lost: usize,
    is_second_try: bool,
}

/// Runs the search that an entity was queued for.
pub(super) fn run_queued_search(world: &mut World, id: EntityId, spending: &mut Spending) -> Turn {
    if !world.entities.is_here(id) {
        return Turn::Over;
    }
    let footing = footing(world, id);
    if !footing.is_airborne && !footing.is_held_up(world.entities[id].at) {
        // It has since begun a step up or down, and queues again when that is over.
        return Turn::Over;
    }
    search_for_journey(world, id, spending)
}

fn search_for_journey(world: &mut World, id: EntityId, spending: &mut Spending) -> Turn {
    let from = world.entities[id].at;
    let revision_now = terrain_revision(world, id);
    let Some(journey) = world.motions[id].journey.as_mut().filter(|journey| journey.needs_route()) else {
        return Turn::Over;
    };
    let afresh = |journey: &Journey, nodes_lost, is_second_try| PausedSearch {
        exploration: begin_search(from, journey),
        revision: revision_now,
        nodes_lost,
        is_second_try,
    };
    let PausedSearch { mut exploration, revision, nodes_lost, is_second_try } = match journey.paused.take() {
        Some(paused) if paused.exploration.from == from => *paused,
        Some(paused) => afresh(journey, paused.nodes_lost + paused.exploration.expanded, paused.is_second_try),
        None => afresh(journey, 0, false),
    };
    let Journey { goal, within, .. } = *journey;
    let (stretch, max_nodes) = (end_of_stretch(from, journey), max_nodes(journey).saturating_sub(nodes_lost));
    let may_go_far = spending.allows_long_search();
    let nodes_now = spending.cap(NODES_PER_SEARCH.min(max_nodes - exploration.expanded));
    let outcome = search(world, id, &mut exploration, &[goal], stretch, nodes_now);
    spending.add(outcome.nodes);

    let Some(journey) = &mut world.motions[id].journey else { return Turn::Over };
    let has_more_to_try = outcome.gave_up && exploration.expanded < max_nodes;
    if let Some(path) = outcome.path {
        // If the terrain has changed since the search began, the route is checked before it is walked.
        journey.set_route(path.waypoints.into(), revision);
    } else if has_more_to_try && may_go_far {
        journey.paused = Some(Box::new(PausedSearch { exploration, revision, nodes_lost, is_second_try }));
        return Turn::Paused;
    } else if has_more_to_try {
        return Turn::NeedsLongSearch;
    } else if revision != revision_now && !is_second_try {
        // A way may have opened where it had already looked. Only once, since a game's terrain may never stop changing.
        journey.paused = Some(Box::new(afresh(journey, 0, true)));
        return Turn::NeedsLongSearch;
    } else {
        remember_search(world, id, goal, within, None);
        end_journey(world, id, JourneyEnd::Blocked);
    }
    Turn::Over
}

fn max_nodes(journey: &Journey) -> usize {
    match journey.sender {
        _ if journey.is_pulled => NODES_FOR_A_PULL,
        Some(_) => NODES_PER_SEARCH,
        None => NODES_FOR_A_WALK_STEP,
    }
}

pub(super) fn remember_search(world: &mut World, id: EntityId, goal: DVec3, within: f64, found: Option<Vec<DVec3>>) {
    let from = world.entities[id].at;
    let revision = terrain_revision(world, id);
    let until = world.now() + SEARCH_REMEMBERED_FOR;
    world.motions[id].last_search = Some(Box::new(RecentSearch { from, goal, within, revision, until, found }));
}

fn has_just_searched(world: &World, id: EntityId, journey: &Journey) -> bool {
    let Some(search) = &world.motions[id].last_search else { return false };
    let is_same_end = match search.found {
        Some(_) => search.goal == journey.goal && search.within.max(ARRIVAL_TOLERANCE) == journey.within,
        None => search.goal.distance(journey.goal) < 0.5 && search.within >= journey.within,
    };
    let is_fresh = search.until > world.now() && search.revision == terrain_revision(world, id);
    is_same_end && is_fresh && search.from == world.entities[id].at
}

pub(super) fn set_route(world: &mut World, id: EntityId, route: Route) {
    let revision = terrain_revision(world, id);
    if let Some(journey) = &mut world.motions[id].journey {
        journey.set_route(route, revision);
    }
}
