//! Choosing what to do. An activity runs to its end unless something strictly more urgent comes up,
//! which is why two never flicker.

use std::collections::BTreeMap;

use petwright_sdk::attribute::{BURNING, POSE, RIDING};
use petwright_sdk::{Entity, Result, Ticks};

use crate::activity::added::Added;
use crate::activity::{self, Plan, Step, URGES, Urgency, Want, idle};
use crate::config::Config;
use crate::doing::{self, Doing};
use crate::needs;
use crate::orders::{self, LEFT_AT};
use crate::pet::{Memory, Pet};
use crate::reasons::{self, Reason};
use crate::unmet::Unmet;
use crate::visit::Piece;

#[derive(Default)]
pub struct Mind {
    pub memory: Memory,
    pub will: Will,
}

#[derive(Default)]
pub struct Will {
    current: Option<Current>,
    /// The urges that found no way to be met when they were last asked.
    thwarted: BTreeMap<usize, Setback>,
    came_to_at: Option<u64>,
    /// Whether a choice had to be put off, for want of path searches, or is called for by some news.
    is_undecided: bool,
}

struct Current {
    /// An index into [`URGES`].
    urge: usize,
    plan: Plan,
}

struct Setback {
    since: u64,
    unmet: Option<Unmet>,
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
        if self.current.is_none() { show(pet, Doing::Idle, &Reason::default()) } else { Ok(()) }
    }

    /// Picks up from what the pet's attributes say, after a restart, a reload, a fault or the loading of its chunk.
    pub fn come_to(&mut self, pet: &mut Pet) -> Result<()> {
        if *self.came_to_at.get_or_insert(pet.now) != pet.now {
            return Ok(());
        }
        if pet.id.get(&LEFT_AT)?.is_none() {
            orders::leave_here(pet.id)?;
            // It is new here, so there is no earlier reason to put right.
            pet.memory.told_why = idle::usual_reason(pet).into();
        }
        pet.id.halt()?;
        pet.memory.is_alight = pet.id.get(&BURNING)?;
        pet.memory.has_asked_out = pet.doing == Doing::WaitAtDoor;
        activity::tied::check_post(pet)?;
        for (urge, resume) in URGES.iter().enumerate().filter_map(|(index, urge)| Some((index, urge.resume?))) {
            if let Want::To(plan) = resume(pet)? {
                self.begin(Current { urge, plan }, pet);
                // It would have snapped to an owner so far off, so they have left since it really began.
                if pet.leader().is_some_and(|leader| pet.gap_to(&leader) > pet.config.movement.snap_radius) {
                    pet.memory.owner_was_at = None;
                }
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
            if self.thwarted.get(&index).is_some_and(|setback| pet.now < setback.since + pause(setback.since)) {
                continue;
            }
            let want = (urge.wants)(pet);
            let setback = match &want {
                Ok(Want::ButCannot(unmet)) => Some(Setback { since: pet.now, unmet: *unmet }),
                Err(error) if !error.is_limit() => Some(Setback { since: pet.now, unmet: None }),
                _ => None,
            };
            if let Some(setback) = setback {
                self.thwarted.insert(index, setback);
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
        let step = current.plan.activity.step(pet);
        // A pet that is seeing to a need isn't said to neglect another.
        let has_leisure = URGES[current.urge].urgency < Urgency::Waiting;
        let unmet = self.thwarted.values().filter_map(|setback| setback.unmet).filter(|_| has_leisure);
        let mut concern = reasons::concern(pet, unmet);
        let why = &mut current.plan.why;
        match step {
            Ok(Step::Do(doing)) => show(pet, doing, why)?,
            Ok(Step::Perform(activity)) => show_added(pet, &activity, why)?,
            Ok(Step::Idle) => {
                *why = concern.take().unwrap_or_else(|| idle::usual_reason(pet).into());
                show(pet, Doing::Idle, why)?;
            }
            Ok(Step::Done) => return self.stop(pet.id),
            failure => {
                self.thwarted.insert(current.urge, Setback { since: pet.now, unmet: None });
                return self.stop(pet.id).and(failure.map(drop));
            }
        }
        reasons::tell(pet, concern.map_or_else(|| why.clone(), |concern| format!("{why}; {concern}").into()))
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

fn show(pet: &mut Pet, doing: Doing, why: &Reason) -> Result<()> {
    let was_doing = std::mem::replace(&mut pet.doing, doing);
    if pet.memory.performing.take().is_some() {
        doing::clear_other(pet.id)?;
    } else if was_doing == doing {
        return Ok(());
    }
    pet.memory.told_why = why.clone();
    doing.show(pet.id, if doing == Doing::Sleep { &pet.nature.sleep_pose } else { doing.pose() }, why)
}

fn show_added(pet: &mut Pet, activity: &Added, why: &Reason) -> Result<()> {
    pet.doing = Doing::Idle;
    if pet.memory.performing.replace(pet.memory.began) == Some(pet.memory.began) {
        return Ok(());
    }
    pet.memory.told_why = why.clone();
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
