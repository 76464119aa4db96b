//! Finding that a goal is shut in, by working back from it. The ground is endless, so a search from outside can't tell.

use std::collections::VecDeque;

use glam::{DVec3, IVec3, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};

use super::danger::Danger;
use super::footing::{Footing, SKIN};
use super::moves::MoveFinder;
use super::search::{LAST_STEP, WORK_PER_NODE};
use crate::model::space::{Region, cell_of};
use crate::work;

/// Most searches are over within this many nodes, and so pay nothing.
const FORWARD_HEAD_START: usize = 64;
/// A step back reads more blocks than a step forward, and counts as this many nodes.
const NODES_PER_STEP: usize = 2;
const FORWARD_NODES_PER_STEP: usize = 4;
/// Past this, the goal is taken to be in the open. It leaves room in a tick for two searches that both fail.
const MOST_NODES: usize = 1_150;
/// Goals that can be reached from more cells than this aren't worked back from.
const MOST_CELLS_BY_GOALS: f64 = 5_000.0;
const CELLS_PER_NODE: usize = 16;
const MOST_NODES_KEPT: usize = 20_000;

/// All that decides which moves a body has, besides the terrain.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Mover {
    size_bits: [u64; 2],
    is_airborne: bool,
    keeps_to_loaded: bool,
    needs_air: bool,
    accepted: Danger,
}

/// The nodes that have been found to be shut in: no move leads to one of them, except from another.
/// It holds only for as long as the terrain is unchanged.
#[derive(Default)]
pub(crate) struct Enclosures {
    by_mover: FxHashMap<Mover, FxHashSet<IVec3>>,
    count: usize,
}

impl Enclosures {
    fn add(&mut self, mover: Mover, nodes: FxHashSet<IVec3>) {
        // An empty set would take room and count for nothing.
        if nodes.is_empty() {
            return;
        }
        self.count += nodes.len();
        if self.count > MOST_NODES_KEPT {
            // The new nodes go too, since they may be shut in only together with the old.
            *self = Self::default();
        } else {
            self.by_mover.entry(mover).or_default().extend(nodes);
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    NotBegun,
    Underway,
    /// There is a way, or this can't tell.
    Dropped,
}

/// A walk back from the goals, which takes turns with the search that is heading for them.
pub(super) struct BackSearch<'a> {
    footing: Footing<'a>,
    goals: &'a [DVec3],
    within: f64,
    mover: Mover,
    known: &'a mut Enclosures,
    /// False if the body is itself in a known enclosure, which may be the goal's.
    trusts_known: bool,
    stage: Stage,
    found: FxHashSet<IVec3>,
    frontier: VecDeque<IVec3>,
    steps: usize,
    /// What it has cost.
    pub(super) nodes: usize,
}

impl<'a> BackSearch<'a> {
    pub(super) fn new(
        footing: Footing<'a>,
        goals: &'a [DVec3],
        within: f64,
        accepted: Danger,
        known: &'a mut Enclosures,
    ) -> Self {
        let Footing { size, is_airborne, keeps_to_loaded, needs_air, .. } = footing;
        let size_bits = [size.width, size.height].map(f64::to_bits);
        Self {
            footing,
            goals,
            within,
            mover: Mover { size_bits, is_airborne, keeps_to_loaded, needs_air, accepted },
            known,
            trusts_known: false,
            stage: Stage::NotBegun,
            found: FxHashSet::default(),
            frontier: VecDeque::new(),
            steps: 0,
            nodes: 0,
        }
    }

    /// Keeps pace with a search that has expanded so many nodes. Returns whether the goals have proved to be shut in.
    pub(super) fn keep_up(
        &mut self,
        moves: &MoveFinder,
        starts: &[IVec3],
        expanded: usize,
        is_reached: impl Fn(IVec3) -> bool,
    ) -> bool {
        if expanded < FORWARD_HEAD_START {
            return false;
        }
        if self.stage == Stage::NotBegun {
            self.stage = self.begin(moves, starts);
        }
        while self.stage == Stage::Underway && self.steps < self.goals.len() + expanded / FORWARD_NODES_PER_STEP {
            let Some(node) = self.frontier.pop_front() else {
                self.known.add(self.mover, std::mem::take(&mut self.found));
                return true;
            };
            if is_reached(node) || self.nodes >= MOST_NODES {
                self.stage = Stage::Dropped;
            } else {
                self.step_back_from(moves, node);
            }
        }
        false
    }

    fn begin(&mut self, moves: &MoveFinder, starts: &[IVec3]) -> Stage {
        let reach = self.within.max(LAST_STEP);
        let most_cells = (2.0 * reach + 2.0).floor().powi(3) * self.goals.len() as f64;
        // Working back finds only places to stand, so it would miss a body that starts on top of a fence.
        if most_cells > MOST_CELLS_BY_GOALS || !starts.iter().all(|&start| moves.can_stand(start)) {
            return Stage::Dropped;
        }
        let known = self.known.by_mover.get(&self.mover);
        self.trusts_known = known.is_some_and(|known| !starts.iter().any(|start| known.contains(start)));

        let mut cells_read = 0;
        for &goal in self.goals {
            let corner = goal - self.footing.cell_stance(IVec3::ZERO);
            for node in (Region { min: cell_of(corner - reach), max: cell_of(corner + reach) }).cells() {
                if node.as_dvec3().xz().distance(corner.xz()) > reach + SKIN || !self.is_new(node) {
                    continue;
                }
                cells_read += 1;
                if moves.can_stand(node) && self.footing.ends_path(moves.stance(node), goal, self.within) {
                    self.add(node);
                }
            }
        }
        self.pay(cells_read / CELLS_PER_NODE);
        Stage::Underway
    }

    fn step_back_from(&mut self, moves: &MoveFinder, node: IVec3) {
        self.steps += 1;
        self.pay(NODES_PER_STEP);
        moves.for_each_neighbour(node, |before| {
            if self.is_new(before) && moves.has_move(before, node) {
                self.add(before);
            }
        });
    }

    fn is_new(&self, node: IVec3) -> bool {
        let is_known = || self.trusts_known && self.known.by_mover[&self.mover].contains(&node);
        !self.found.contains(&node) && !is_known()
    }

    fn add(&mut self, node: IVec3) {
        self.found.insert(node);
        self.frontier.push_back(node);
    }

    fn pay(&mut self, nodes: usize) {
        self.nodes += nodes;
        work::spend(WORK_PER_NODE * nodes);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};
    use serde_json::json;

    use super::*;
    use crate::model::action::Action;
    use crate::model::space::HitBox;
    use crate::world::World;
    use crate::world::entity::SpeciesTable;
    use crate::world::nav::{Exploration, NODES_PER_SEARCH};

    const OUTSIDE: DVec3 = DVec3::new(-20.5, 0.0, 0.5);
    const DOG: HitBox = HitBox { width: 0.6, height: 0.85 };

    fn world_of(fills: impl IntoIterator<Item = (&'static str, [i32; 3], [i32; 3])>) -> World {
        let mut world = World::new(SpeciesTable::empty(), None);
        world.worlds.add("overworld", "grass").unwrap();
        for (block, at, to) in fills {
            let place = json!({"do": "place", "block": block, "at": at, "to": to});
            world.apply(&Action::from_json(place).unwrap()).unwrap();
        }
        world
    }

    fn footing(world: &World, size: HitBox, is_airborne: bool) -> Footing<'_> {
        Footing::new(world.worlds.terrain(world.worlds.find("overworld").unwrap()), size, is_airborne)
    }

    #[test]
    fn a_goal_in_a_pen_is_given_up_early_and_earlier_still_the_next_time() {
        let world = world_of([("glass", [0, 0, 0], [21, 2, 21]), ("air", [1, 0, 1], [20, 2, 20])]);
        let (footing, mut known) = (footing(&world, DOG, false), Enclosures::default());
        let mut search = |from, x| {
            footing.search(
                &mut Exploration::starting_at(from),
                &[DVec3::new(x, 0.0, 9.5)],
                0.0,
                NODES_PER_SEARCH,
                &mut known,
            )
        };
        for (x, most_nodes) in [(5.5, 3_000), (15.5, 70)] {
            let outcome = search(OUTSIDE, x);
            assert!(outcome.path.is_none() && !outcome.gave_up && outcome.nodes < most_nodes, "{}", outcome.nodes);
        }
    }

    #[test]
    fn working_back_from_a_goal_in_the_open_adds_little_to_a_search_that_fails() {
        let world = world_of([("glass", [0, 0, -2000], [0, 2, 2000])]);
        let (exploration, goal) = (&mut Exploration::starting_at(OUTSIDE), DVec3::new(5.5, 0.0, 0.5));
        let known = &mut Enclosures::default();
        let outcome = footing(&world, DOG, false).search(exploration, &[goal], 0.0, NODES_PER_SEARCH, known);
        // Short of both parts of a tick's share, so that a second search can begin.
        assert!(outcome.gave_up && outcome.nodes < 200 + 7_000, "{}", outcome.nodes);
    }

    #[test]
    fn what_is_known_of_a_pen_does_not_stop_one_who_is_inside_it() {
        let world = world_of([
            ("glass", [0, 0, 0], [21, 2, 21]),
            ("air", [1, 0, 1], [20, 2, 20]),
            ("glass", [10, 0, 1], [10, 2, 19]),
        ]);
        let (footing, mut known) = (footing(&world, DOG, false), Enclosures::default());
        let mut search = |from| {
            footing.search(
                &mut Exploration::starting_at(from),
                &[DVec3::new(12.5, 0.0, 1.5)],
                0.0,
                NODES_PER_SEARCH,
                &mut known,
            )
        };
        assert!(search(OUTSIDE).path.is_none());
        assert!(search(DVec3::new(8.5, 0.0, 1.5)).path.is_some());
    }

    fn block() -> impl Strategy<Value = &'static str> {
        let blocks = &["stone", "stone", "air", "air", "fence", "oak_slab", "dirt_path", "water", "lava", "cactus"];
        prop::sample::select(&blocks[..])
    }

    fn fill() -> impl Strategy<Value = (&'static str, [i32; 3], [i32; 3])> {
        (block(), [0..7, -2..6, 0..7], [0..3, 0..5, 0..3])
            .prop_map(|(block, at, size)| (block, at, (IVec3::from(at) + IVec3::from(size)).into()))
    }

    proptest! {
        #![proptest_config(Config { cases: 60, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        /// A move that working back missed would have it take an open goal for one that is shut in.
        #[test]
        fn every_move_is_found_from_its_far_end(
            fills in prop::collection::vec(fill(), 10..40),
            (width, height) in prop::sample::select(&[(0.6, 0.85), (0.6, 1.8), (1.4, 0.9)][..]),
            is_airborne in prop::bool::weighted(0.2),
        ) {
            let world = world_of(fills);
            let moves = MoveFinder::of(footing(&world, HitBox { width, height }, is_airborne), Danger::None);
            let nodes = Region { min: IVec3::new(-1, -2, -1), max: IVec3::new(9, 10, 9) }.cells();
            for from in nodes.filter(|&node| moves.can_stand(node)) {
                moves.for_each_move(from, |to, _| {
                    let mut is_found = false;
                    moves.for_each_neighbour(to, |before| is_found |= before == from);
                    assert!(is_found, "from {from} to {to}");
                });
            }
        }
    }
}
