//! The simulation's state, and the pass that acts on each entity whose time has come.

use std::collections::VecDeque;

use smallvec::SmallVec;

use super::effects::attempt;
use super::fire::Fire;
use super::habits::{LOOK_EVERY, PAUSE_AFTER_REFUSAL, follow_habit, ticks_until_next_drop};
use super::surroundings::suffer_surroundings;
use crate::model::action::Deed;
use crate::model::species::Habit;
use crate::model::time::seconds;
use crate::random::Random;
use crate::world::World;
use crate::world::control::ResolvedAttempt;
use crate::world::entity::{Body, EntityId, NotedColumn};
use crate::world::snapshot::SavedTimers;

/// One entity's timers. Most are readings of the clock.
#[derive(Debug, Default)]
pub(super) struct Timers {
    /// When each habit of its species is next considered.
    habits_due: SmallVec<[u64; 2]>,
    /// The player that it last targeted.
    pub(super) prey: Option<EntityId>,
    pub(super) explodes_at: Option<u64>,
    /// Since when the condition for transforming has held.
    pub(super) changing_since: Option<u64>,
    pub(super) burns_until: Option<u64>,
    /// A peaceful world that was refused its despawning leaves it alone until then.
    pub(super) spared_until: u64,
    pub(super) seconds_submerged: u32,
}

pub(crate) struct Simulation {
    /// By slot, each with the first tick on which a habit or a fuse is due.
    pub(super) timers: NotedColumn<Timers, u64>,
    /// The first to go out comes first.
    pub(super) fires: VecDeque<Fire>,
    pub(super) random: Random,
}

impl Simulation {
    pub(crate) fn new(seed: u64) -> Self {
        Self { timers: NotedColumn::default(), fires: VecDeque::new(), random: Random::new(seed, "") }
    }

    pub(crate) fn reseed(&mut self, seed: u64) {
        self.random = Random::new(seed, "");
    }

    pub(crate) fn reset_slot(&mut self, slot: usize) {
        self.timers.reset(slot);
    }

    /// For when `burning` is set by hand, which lasts until it is set again.
    pub(crate) fn cancel_burn_timer(&mut self, id: EntityId) {
        self.timers[id.slot()].burns_until = None;
    }

    pub(crate) fn fires(&self) -> impl Iterator<Item = Fire> {
        self.fires.iter().copied()
    }

    pub(crate) fn replace_fires(&mut self, mut fires: Vec<Fire>) {
        fires.sort_by_key(|fire| (fire.goes_out_at, fire.world));
        self.fires = fires.into();
    }

    /// Keeps only what a snapshot does.
    pub(crate) fn restart(&mut self, slot_count: usize) {
        for slot in 0..slot_count {
            self.timers[slot].prey = None;
        }
        self.replace_fires(self.fires().collect());
    }

    pub(in crate::world) fn save_timers(&self, id: EntityId) -> SavedTimers {
        let timers = &self.timers[id.slot()];
        SavedTimers {
            habits_due: timers.habits_due.to_vec(),
            explodes_at: timers.explodes_at,
            changing_since: timers.changing_since,
            burns_until: timers.burns_until,
            spared_until: timers.spared_until,
            seconds_submerged: timers.seconds_submerged,
        }
    }

    pub(in crate::world) fn restore_timers(&mut self, id: EntityId, saved: &SavedTimers) {
        self.timers[id.slot()] = Timers {
            habits_due: saved.habits_due.as_slice().into(),
            prey: None,
            explodes_at: saved.explodes_at,
            changing_since: saved.changing_since,
            burns_until: saved.burns_until,
            spared_until: saved.spared_until,
            seconds_submerged: saved.seconds_submerged,
        };
    }
}

/// Starts an entity's timers afresh, with one for each habit of its species.
pub(crate) fn learn_habits(world: &mut World, id: EntityId) {
    world.sim.reset_slot(id.slot());
    schedule_habits(world, id);
}

/// Gives new habit timers to each entity whose species has gained or lost a habit since it got them.
pub(crate) fn learn_changed_habits(world: &mut World) {
    let is_out_of_step = |body: &Body| {
        world.sim.timers[body.id.slot()].habits_due.len() != world.entities.species_of(body.id).habits.len()
    };
    for id in world.entities.ids_with_dormant_where(is_out_of_step) {
        schedule_habits(world, id);
    }
}

fn schedule_habits(world: &mut World, id: EntityId) {
    let now = world.now();
    let mut habits_due = SmallVec::new();
    for habit in &world.entities.species_of(id).habits {
        habits_due.push(match habit {
            Habit::Drop { every, .. } => now + ticks_until_next_drop(&mut world.sim.random, *every),
            // A crowd that appears at once mustn't all look round on the same tick.
            _ => now + 1 + (id.slot() as u64 / 64) % LOOK_EVERY,
        });
    }
    world.sim.timers[id.slot()].habits_due = habits_due;
}

/// Lets the surroundings, fuses and habits act, one entity after another.
pub(crate) fn run_timers(world: &mut World) {
    let now = world.now();
    for slot in 0..world.entities.slot_count() {
        // Spread by slot, so that each tick checks a twentieth of the entities.
        if (now + slot as u64).is_multiple_of(seconds(1))
            && let Some(id) = world.entities.in_slot(slot)
        {
            suffer_surroundings(world, id);
        }
        if *world.sim.timers.note(slot) <= now {
            run_timers_in_slot(world, slot);
        }
    }
}

fn run_timers_in_slot(world: &mut World, slot: usize) {
    let now = world.now();
    if world.sim.timers[slot].explodes_at.take_if(|at| *at <= now).is_some()
        && let Some(id) = world.entities.in_slot(slot)
    {
        attempt(world, ResolvedAttempt::by(&world.entities[id], Deed::Explode));
    }
    while let Some(index) = world.sim.timers[slot].habits_due.iter().position(|&due| due <= now)
        && let Some(id) = world.entities.in_slot(slot)
    {
        let pause = match world.entities.species_of(id).habits.get(index).cloned() {
            Some(habit) => follow_habit(world, id, &habit),
            None => PAUSE_AFTER_REFUSAL,
        };
        if let Some(due) = world.sim.timers[slot].habits_due.get_mut(index) {
            *due = now + pause.max(1);
        }
    }
    let timers = &world.sim.timers[slot];
    let next_due = timers.habits_due.iter().chain(&timers.explodes_at).copied().min();
    *world.sim.timers.note_mut(slot) = next_due.unwrap_or(u64::MAX);
}
