//! The things that a pet does, a file to each. A file says when the pet wants to (its [`Urge`]), what a
//! step does, and what it lets go of when it is interrupted.

mod accident;
pub mod added;
mod bedtime;
mod chase_tail;
pub mod escape;
mod flinch;
pub mod follow;
mod go_home;
mod groom;
pub mod idle;
mod lounge;
mod meal;
mod play;
mod playmate;
mod scratch_post;
mod shoulder;
mod sleep;
pub mod tied;
mod toilet;
mod treat;
mod wait_at_door;
mod walk;

use std::borrow::Cow;

use petwright_sdk::{Entity, Result};

use crate::doing::Doing;
use crate::pet::Pet;
use crate::unmet::Unmet;

/// From most to least urgent. Among equals the earlier is tried first, and neither interrupts the other.
pub const URGES: &[Urge] = &[
    escape::URGE,
    accident::URGE,
    flinch::URGE,
    walk::URGE,
    toilet::URGE,
    meal::DRINK,
    meal::EAT,
    treat::URGE,
    wait_at_door::URGE,
    added::PRESSING,
    bedtime::URGE,
    sleep::URGE,
    added::ERRAND,
    shoulder::URGE,
    follow::URGE,
    playmate::URGE,
    added::PASTIME,
    go_home::URGE,
    play::URGE,
    chase_tail::URGE,
    scratch_post::URGE,
    lounge::ON_TREE,
    lounge::ON_PERCH,
    groom::WASH,
    groom::SCRATCH_EAR,
    tied::URGE,
    idle::URGE,
];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Urgency {
    Idle,
    Pastime,
    KeepingUp,
    Riding,
    Errand,
    Tiredness,
    Bedtime,
    Pressing,
    /// A need that it can't meet by itself, which mustn't keep it from those that it can.
    Waiting,
    Need,
    Lead,
    Pain,
    Emergency,
    Peril,
}

type Wants = fn(&Pet) -> Result<Want>;

pub struct Urge {
    pub name: &'static str,
    pub urgency: Urgency,
    /// Asked about once a second, so it must test what is cheap before it searches.
    pub wants: Wants,
    /// Whether the pet's attributes show it in the middle of this, when the guest has no memory of it.
    pub resume: Option<Wants>,
}

impl Urge {
    const fn new(name: &'static str, urgency: Urgency, wants: Wants) -> Self {
        Self { name, urgency, wants, resume: None }
    }

    const fn resumed_by(self, resume: Wants) -> Self {
        Self { resume: Some(resume), ..self }
    }
}

pub enum Want {
    No,
    /// It searched and found nothing, and won't be asked again for a while.
    ButCannot(Option<Unmet>),
    To(Plan),
}

pub struct Plan {
    pub activity: Box<dyn Activity>,
    /// For `status`, and the `activity` event.
    pub why: Cow<'static, str>,
}

impl Want {
    fn to(activity: impl Activity + 'static, why: &'static str) -> Self {
        Self::To(Plan { activity: Box::new(activity), why: why.into() })
    }

    fn if_able(activity: Option<impl Activity + 'static>, why: &'static str) -> Self {
        activity.map_or(Self::ButCannot(None), |activity| Self::to(activity, why))
    }
}

pub enum Step {
    /// It goes on, and this is what it is seen doing.
    Do(Doing),
    /// It goes on doing nothing, so whatever else is on its mind is the reason.
    Idle,
    /// It goes on with an activity that another owner added.
    Perform(added::Added),
    /// It is over, well or badly, and the pet chooses again at once.
    Done,
    /// It can't be done for now.
    Stuck,
}

impl Step {
    /// Goes on with something until a tick.
    fn until(end: u64, pet: &Pet, doing: Doing) -> Self {
        if pet.now < end { Self::Do(doing) } else { Self::Done }
    }
}

pub trait Activity {
    /// Takes one turn.
    fn step(&mut self, pet: &mut Pet) -> Result<Step>;

    /// Undoes its hold on the world, however it ended. The pet has been halted already, and any
    /// reservation that the activity owns is freed as it drops.
    fn let_go(&self, _pet: Entity) -> Result<()> {
        Ok(())
    }
}
