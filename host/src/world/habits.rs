//! What a mob does by itself. Each habit only makes attempts, so a guard can stop any of them.

use glam::DVec3;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::blocks::{BlockId, Shape};
use super::entities::Presence;
use super::{AttributeId as A, Body, EntityId, RealmId, Region, SpeciesId, Try, World, cell_of};
use crate::action::{Deed, Difficulty};
use crate::time::seconds;

/// How often a mob looks for a chance to follow a habit.
const GLANCE: u64 = 5;
/// How long it leaves a habit alone after being refused.
const SULK: u64 = seconds(10);
const SIGHT: f64 = 16.0;
const REACH: f64 = 2.0;

#[derive(Clone, Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(tag = "habit", rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Habit {
    /// Targets the nearest player in sight, and hits them when they are in reach.
    Hit {
        #[schemars(range(min = 0, max = 1_000_000))]
        damage: f64,
    },
    /// Targets the nearest player in sight, and shoots.
    Shoot { projectile: String },
    /// Lights its fuse when a player is within `range`.
    Fuse {
        #[schemars(range(min = 0, max = 16))]
        range: f64,
    },
    /// Drops an item, between half of `every` ticks and all of them after the last.
    Drop {
        item: String,
        #[schemars(range(min = 2))]
        every: u32,
    },
    /// Picks up items lying in reach.
    PickUp {},
    /// Leaves a block where it stands.
    Trail { block: String },
    /// Breaks the blocks that it touches: any, or `only` these kinds.
    Break { only: Option<Vec<String>> },
    /// Teleports when rain falls on it.
    FleeRain {},
    /// Turns into another species once a condition has held for `after` ticks.
    Transform { into: String, when: Condition, after: u32 },
    /// Catches fire in daylight.
    BurnByDay {},
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Condition {
    Always,
    Submerged,
    /// In any world that hasn't `nether` in its name.
    OutsideNether,
}

/// An entity's timers.
#[derive(Debug, Default)]
pub(super) struct Urges {
    /// When each habit of its species is next considered.
    pub(super) due: SmallVec<[u64; 2]>,
    pub(super) prey: Option<EntityId>,
    pub(super) explodes_at: Option<u64>,
    /// Since when the condition for transforming has held.
    pub(super) changing_since: Option<u64>,
    pub(super) burns_until: Option<u64>,
    /// A peaceful world that was refused its despawning leaves it alone until then.
    pub(super) spared_until: u64,
    pub(super) seconds_submerged: u32,
}

impl Urges {
    pub(super) fn light_fuse(&mut self, explodes_at: u64) {
        self.explodes_at.get_or_insert(explodes_at);
    }
}

impl World {
    pub(super) fn learn_habits(&mut self, id: EntityId) {
        self.entities.urges[id.slot()] = Urges::default();
        self.schedule_habits(id);
    }

    /// Gives new habit timers to each entity whose species has gained or lost a habit since it got them.
    pub(crate) fn learn_changed_habits(&mut self) {
        let is_out_of_step = |body: &&Body| {
            body.presence != Presence::Gone
                && self.entities.urges[body.id.slot()].due.len() != self.species[body.species].habits.len()
        };
        for id in self.entities.every_slot().filter(is_out_of_step).map(|body| body.id).collect::<Vec<_>>() {
            self.schedule_habits(id);
        }
    }

    fn schedule_habits(&mut self, id: EntityId) {
        let first_due = |habit: &Habit| match habit {
            Habit::Drop { every, .. } => {
                self.now + self.random.between(f64::from(*every) / 2.0, f64::from(*every)) as u64
            }
            // A crowd that appears at once mustn't all glance on the same tick.
            _ => self.now + 1 + (id.slot() as u64 / 64) % GLANCE,
        };
        let due = self.species[self.entities[id].species].habits.iter().map(first_due).collect();
        self.entities.urges[id.slot()].due = due;
    }

    pub(super) fn follow_urges(&mut self) {
        for slot in 0..self.entities.slots() {
            // Spread by slot, so that each tick checks a twentieth of the entities.
            if (self.now + slot as u64).is_multiple_of(seconds(1))
                && let Some(id) = self.entities.in_slot(slot)
            {
                self.suffer_surroundings(id);
            }
            if self.entities.urges.notes[slot] <= self.now {
                self.follow_urges_in(slot);
            }
        }
    }

    fn follow_urges_in(&mut self, slot: usize) {
        if self.entities.urges[slot].explodes_at.take_if(|at| *at <= self.now).is_some()
            && let Some(id) = self.entities.in_slot(slot)
        {
            self.attempt(self.try_by(id, Deed::Explode));
        }
        while let Some(index) = self.entities.urges[slot].due.iter().position(|&due| due <= self.now)
            && let Some(id) = self.entities.in_slot(slot)
        {
            let habit = self.species_of(id).habits.get(index).cloned();
            let pause = habit.map_or(SULK, |habit| self.follow_habit(id, &habit));
            if let Some(due) = self.entities.urges[slot].due.get_mut(index) {
                *due = self.now + pause.max(1);
            }
        }
        let Urges { due, explodes_at, .. } = &self.entities.urges[slot];
        self.entities.urges.notes[slot] = due.iter().chain(explodes_at).copied().min().unwrap_or(u64::MAX);
    }

    /// Returns how long to leave the habit before considering it again.
    fn follow_habit(&mut self, id: EntityId, habit: &Habit) -> u64 {
        let Body { realm, at, .. } = self.entities[id];
        let by_it = |what| Try { what, who: Some(id), realm, ..Try::default() };
        let (attempt, pause) = match habit {
            Habit::Hit { .. } | Habit::Shoot { .. } => return self.hunt(id, habit),
            Habit::Fuse { range } => {
                let is_unlit = self.entities.urges[id.slot()].explodes_at.is_none();
                (self.prey_within(id, *range).filter(|_| is_unlit).map(|_| by_it(Deed::Fuse)), GLANCE)
            }
            Habit::Drop { item, every } => {
                self.attempt(Try { item: Some(item.clone()), ..by_it(Deed::DropItem) });
                return self.random.between(f64::from(*every) / 2.0, f64::from(*every)) as u64;
            }
            Habit::PickUp {} => {
                let is_lying = |body: &Body| body.species == SpeciesId::ITEM && !self.is_moving(body.id);
                (self.nearest(realm, at, REACH, 1, is_lying).first().map(|&item| by_it(Deed::PickUp).on(item)), GLANCE)
            }
            Habit::Trail { block } => {
                let cell = cell_of(at);
                let is_bare = self.block_at(realm, cell) == BlockId::AIR
                    && self.shape_at(realm, cell.with_y(cell.y - 1)) == Shape::Solid;
                (is_bare.then(|| Try { block: Some(block.clone()), ..by_it(Deed::PlaceBlock).at(cell.as_dvec3()) }), 1)
            }
            Habit::Break { only } => {
                (self.block_to_break(id, only.as_deref()).map(|at| by_it(Deed::BreakBlock).at(at)), seconds(1))
            }
            Habit::FleeRain {} => {
                let refuge = if self.is_rained_on(id) { self.random_spot(id) } else { None };
                (refuge.map(|to| by_it(Deed::Teleport).at(to)), seconds(2))
            }
            Habit::Transform { into, when, after } => {
                let into = self.species.get(into).filter(|_| self.has_held_for(id, *when, u64::from(*after)));
                (into.map(|into| Try { into: Some(into), ..by_it(Deed::Transform) }), GLANCE)
            }
            Habit::BurnByDay {} => {
                let is_dry = !self[realm].rain && self.shape_at(realm, cell_of(at)) != Shape::Water;
                let is_sunlit =
                    !self[realm].is_night() && is_dry && self.is_under_sky(realm, cell_of(self.entities[id].eyes()));
                ((is_sunlit && !self.is(id, A::BURNING)).then(|| self.try_on(id, Deed::Ignite, "sun")), seconds(1))
            }
        };
        match attempt.map(|attempt| self.attempt(attempt)) {
            None => GLANCE,
            Some(true) => pause,
            Some(false) => SULK,
        }
    }

    fn hunt(&mut self, id: EntityId, habit: &Habit) -> u64 {
        let seen = self.prey_within(id, SIGHT);
        let is_new = std::mem::replace(&mut self.entities.urges[id.slot()].prey, seen) != seen;
        let Some(prey) = seen else { return 2 * GLANCE };
        if is_new && !self.attempt(self.try_by(id, Deed::Target).on(prey)) {
            self.entities.urges[id.slot()].prey = None;
            return SULK;
        }
        let body = &self.entities[id];
        let (attack, pause) = match habit {
            Habit::Shoot { projectile } => {
                (Try { item: Some(projectile.clone()), ..self.try_by(id, Deed::Launch) }, seconds(2))
            }
            Habit::Hit { damage } if body.at.distance(self.entities[prey].at) <= REACH + body.size.width / 2.0 => (
                self.try_by(id, Deed::Damage).amount(self.by_difficulty(body.realm, *damage)).because("melee"),
                seconds(1),
            ),
            _ => return GLANCE,
        };
        if self.attempt(attack.on(prey)) { pause } else { SULK }
    }

    /// The nearest player that it can see and harm.
    fn prey_within(&self, id: EntityId, range: f64) -> Option<EntityId> {
        let hunter = &self.entities[id];
        let is_prey = |body: &Body| {
            body.is_player()
                && self.is_active(body.id)
                && !self.is_untouchable(body.id)
                && !self.is(body.id, A::VANISHED)
        };
        let candidates = self.nearest(hunter.realm, hunter.at, range, 4, is_prey);
        candidates.into_iter().find(|&prey| self.can_see(hunter.realm, hunter.eyes(), self.entities[prey].eyes()))
    }

    pub(super) fn by_difficulty(&self, realm: RealmId, damage: f64) -> f64 {
        match self[realm].difficulty {
            Difficulty::Peaceful => 0.0,
            Difficulty::Easy => damage / 2.0,
            Difficulty::Normal => damage,
            Difficulty::Hard => damage * 1.5,
        }
    }

    fn block_to_break(&self, id: EntityId, only: Option<&[String]>) -> Option<DVec3> {
        let body = &self.entities[id];
        let margin = (body.size.width / 2.0 + 1.0).min(4.0);
        let corner = |sign: f64, y| cell_of(body.at + DVec3::new(sign * margin, y, sign * margin));
        let is_wanted = |block: BlockId| match only {
            Some(kinds) => kinds.iter().any(|kind| crate::name::same(kind, &self.blocks[block].kind)),
            None => self.blocks[block].shape.obstructs(),
        };
        let touching = Region::between(corner(-1.0, 0.0), corner(1.0, body.size.height.min(8.0)));
        self[body.realm].terrain.find(touching, is_wanted).first().map(|cell| cell.as_dvec3())
    }

    fn random_spot(&mut self, id: EntityId) -> Option<DVec3> {
        let offset = DVec3::new(self.random.between(-8.0, 8.0), 0.0, self.random.between(-8.0, 8.0));
        self.footing(id).ground(self.entities[id].at + offset)
    }

    fn has_held_for(&mut self, id: EntityId, condition: Condition, ticks: u64) -> bool {
        let holds = match condition {
            Condition::Always => true,
            Condition::Submerged => self.is_submerged(id),
            Condition::OutsideNether => !self[self.entities[id].realm].name.contains("nether"),
        };
        let since = &mut self.entities.urges[id.slot()].changing_since;
        *since = holds.then(|| since.unwrap_or(self.now));
        since.is_some_and(|since| self.now.saturating_sub(since) >= ticks)
    }
}
