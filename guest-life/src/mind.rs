//! Choosing what to do. An activity runs to its end unless something strictly more urgent comes up,
//! which is why two never flicker.

use std::collections::BTreeMap;

use petwright_sdk::attribute::{BURNING, POSE, RIDING};
use petwright_sdk::{Entity, Result, Ticks};

use crate::activity::added::Added;
use crate::activity::{self, Plan, Step, URGES, Urgency, Want};
use crate::config::Config;
use crate::doing::{self, Doing};
use crate::needs;
use crate::orders::{self, LEFT_AT};
use crate::pet::{Memory, Pet};
use crate::visit::Piece;

#[derive(Default)]
pub struct Mind {
    pub memory: Memory,
    pub will: Will,
}

#[derive(Default)]
pub struct Will {
    current: Option<Current>,
    /// The urges that found no way to be met when they were last asked, and when that was.
    thwarted: BTreeMap<usize, u64>,
    came_to_at: Option<u64>,
    /// Whether a choice had to be put off, for want of path searches, or is called for by some news.
    is_undecided: bool,
}

struct Current {
    /// An index into [`URGES`].
    urge: usize,
    plan: Plan,
}

impl Will {
    pub fn take_turn(&mut self, pet: &mut Pet) -> Result<()> {
        // Coming to was its turn, and has left its row out of date.
        if self.came_to_at == Some(pet.now) {
            return Ok(());
        }
        self.step(pet)?;
        if self.current.is_none() || self.is_undecided || pet.is_new_second() || pet.sees_change() {
            self.is_undecided = true;
            let choice = self.choose(pet)?;
            self.is_undecided = false;
            if let Some(next) = choice {
                self.stop(pet.id)?;
                self.begin(next, pet);
                self.step(pet)?;
            }
        }
        if self.current.is_none() { show(pet, Doing::Idle, "") } else { Ok(()) }
    }

    /// Picks up from what the pet's attributes say, after a restart, a reload, a fault or the loading of its chunk.
    pub fn come_to(&mut self, pet: &mut Pet) -> Result<()> {
        if *self.came_to_at.get_or_insert(pet.now) != pet.now {
            return Ok(());
        }
        if pet.id.get(&LEFT_AT)?.is_none() {
            orders::leave_here(pet.id)?;
        }
        pet.id.halt()?;
        pet.memory.is_alight = pet.id.get(&BURNING)?;
        pet.memory.has_asked_out = pet.doing == Doing::WaitAtDoor;
        activity::tied::check_post(pet)?;
        for (urge, resume) in URGES.iter().enumerate().filter_map(|(index, urge)| Some((index, urge.resume?))) {
            if let Want::To(plan) = resume(pet)? {
                self.begin(Current { urge, plan }, pet);
                return Ok(());
            }
        }
        if let Some(piece) = Piece::under(pet, pet.at)? {
            piece.jump_down(pet.id)?;
        }
        stand_up(pet.id)
    }

    fn urgency(&self) -> Option<Urgency> {
        self.current.as_ref().map(|current| URGES[current.urge].urgency)
    }

    pub fn is_escaping(&self) -> bool {
        self.urgency() == Some(Urgency::Peril)
    }

    /// The most urgent thing that it wants to do and can, if that outranks what it is doing.
    fn choose(&mut self, pet: &mut Pet) -> Result<Option<Current>> {
        let bar = self.urgency();
        pet.is_idle = bar <= Some(Urgency::Idle);
        for (index, urge) in URGES.iter().enumerate().take_while(|(_, urge)| Some(urge.urgency) > bar) {
            // Otherwise a pounce, a tumble, a step to the bowl and a drink could all show within a second.
            if urge.urgency == Urgency::Need && bar.is_some() && matches!(pet.doing, Doing::Pounce | Doing::Tumble) {
                continue;
            }
            let pause = |since| if pet.changed_at >= since { Ticks::SECOND } else { pet.config.search.retry.0 };
            if self.thwarted.get(&index).is_some_and(|&since| pet.now < since + pause(since)) {
                continue;
            }
            let want = (urge.wants)(pet);
            let is_thwarted =
                want.as_ref().map_or_else(|error| !error.is_limit(), |want| matches!(want, Want::ButCannot));
            if is_thwarted {
                self.thwarted.insert(index, pet.now);
            } else if !self.thwarted.is_empty() {
                self.thwarted.remove(&index);
            }
            if let Want::To(plan) = want? {
                return Ok(Some(Current { urge: index, plan }));
            }
        }
        Ok(None)
    }

    fn begin(&mut self, next: Current, pet: &mut Pet) {
        self.current = Some(next);
        (pet.memory.began, pet.memory.owner_was_at) = (pet.now, pet.owner.map(|owner| owner.at));
    }

    fn step(&mut self, pet: &mut Pet) -> Result<()> {
        let Some(current) = &mut self.current else { return Ok(()) };
        match current.plan.activity.step(pet) {
            Ok(Step::Do(doing)) => show(pet, doing, &current.plan.why),
            Ok(Step::Perform(activity)) => show_added(pet, &activity, &current.plan.why),
            Ok(Step::Done) => self.stop(pet.id),
            failure => {
                self.thwarted.insert(current.urge, pet.now);
                self.stop(pet.id).and(failure.map(drop))
            }
        }
    }

    /// Ends its activity. Whatever that had reserved is freed as it drops.
    fn stop(&mut self, pet: Entity) -> Result<()> {
        let Some(current) = self.current.take() else { return Ok(()) };
        pet.halt()?;
        current.plan.activity.let_go(pet)
    }

    /// Why it is doing what it is.
    pub fn reason(&self) -> &str {
        self.current.as_ref().map_or("it is about to choose", |current| &current.plan.why)
    }

    /// Has it weigh its urges on its next turn, rather than within a second.
    pub fn think_again(&mut self) {
        self.is_undecided = true;
    }

    /// The needs that it has found no way to meet.
    pub fn frustrations(&self) -> impl Iterator<Item = &'static str> {
        let thwarted = self.thwarted.keys().map(|&index| &URGES[index]);
        thwarted.filter(|urge| urge.urgency == Urgency::Need).map(|urge| urge.name)
    }
}

impl Mind {
    /// Has it drop everything at once and think afresh, as a blow or an order does.
    pub fn rouse(&mut self, pet: Entity, config: &Config) -> Result<()> {
        if Doing::of(pet)? == Doing::Sleep {
            needs::stay_up(pet, config.sleep.stay_up)?;
        }
        self.will.thwarted.clear();
        self.memory.performing = None;
        self.will.stop(pet)?;
        stand_up(pet)
    }

    pub fn is_escaping(&self) -> bool {
        self.memory.bolted_from.is_some() || self.will.is_escaping()
    }

    pub fn is_flinching(&self) -> bool {
        self.memory.hurt_from.is_some() || self.will.urgency() == Some(Urgency::Pain)
    }
}

fn show(pet: &mut Pet, doing: Doing, why: &str) -> Result<()> {
    let was_doing = std::mem::replace(&mut pet.doing, doing);
    if pet.memory.performing.take().is_some() {
        doing::clear_other(pet.id)?;
    } else if was_doing == doing {
        return Ok(());
    }
    doing.show(pet.id, if doing == Doing::Sleep { &pet.nature.sleep_pose } else { doing.pose() }, why)
}

fn show_added(pet: &mut Pet, activity: &Added, why: &str) -> Result<()> {
    pet.doing = Doing::Idle;
    if pet.memory.performing.replace(pet.memory.began) == Some(pet.memory.began) {
        return Ok(());
    }
    doing::show_other(pet.id, &activity.name, activity.pose.as_deref(), &activity.story(), why)
}

/// Leaves a pet showing no trace of an activity.
pub fn stand_up(pet: Entity) -> Result<()> {
    match Doing::of(pet)? {
        Doing::Idle if doing::other_activity(pet)?.is_some() => {
            doing::clear_other(pet)?;
            Doing::Idle.show(pet, Doing::Idle.pose(), "")
        }
        Doing::Idle => pet.set(&POSE, Doing::Idle.pose()),
        Doing::Shoulder => pet.set(&RIDING, None).and_then(|()| Doing::Idle.show(pet, Doing::Idle.pose(), "")),
        _ => Doing::Idle.show(pet, Doing::Idle.pose(), ""),
    }
}
