//! Getting to a point.

use petwright_sdk::{Hazard, Result, Ticks, Vec3};

use crate::pet::Pet;

/// Allows for rounding in where the host stops a pet.
pub const SLACK: f64 = 0.05;

pub struct Trip {
    goal: Vec3,
    within: f64,
    speed: f64,
    deadline: u64,
    has_set_off: bool,
    /// Whether it has yet to see if someone is standing where it arrives.
    makes_room: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Progress {
    Underway,
    Arrived,
    /// There is no way there, or nothing there any more.
    Blocked,
    Late,
}

impl Trip {
    pub fn new(pet: &Pet, goal: Vec3, within: f64) -> Self {
        let deadline = pet.now + pet.config.search.give_up.0;
        Self { goal, within, speed: pet.speed, deadline, has_set_off: false, makes_room: false }
    }

    pub fn at_speed(self, speed: f64) -> Self {
        Self { speed, ..self }
    }

    /// It ends beside its goal if someone else is there.
    pub fn making_room(self) -> Self {
        Self { makes_room: true, ..self }
    }

    pub fn allow(&mut self, pet: &Pet, patience: Ticks) {
        self.deadline = pet.now + patience;
    }

    /// Heads somewhere else, by the same deadline.
    pub fn aim_at(&mut self, goal: Vec3) {
        self.goal = goal;
        self.try_again();
    }

    pub fn try_again(&mut self) {
        self.has_set_off = false;
    }

    pub fn step(&mut self, pet: &Pet) -> Result<Progress> {
        if !pet.is_moving && self.is_there(pet) {
            if std::mem::take(&mut self.makes_room)
                && let Some(beside) = pet.step_aside(false)?
            {
                (self.goal, self.within, self.has_set_off) = (beside, 0.0, true);
                return Ok(Progress::Underway);
            }
            Ok(Progress::Arrived)
        } else if pet.now >= self.deadline {
            pet.id.halt().map(|()| Progress::Late)
        } else if std::mem::replace(&mut self.has_set_off, true) {
            Ok(if pet.is_moving { Progress::Underway } else { Progress::Blocked })
        } else if pet.id.hazard(self.goal)? == Some(Hazard::Drowning) {
            pet.id.halt().map(|()| Progress::Blocked)
        } else {
            pet.id.go_within(self.goal, self.speed, self.within).map(|()| Progress::Underway)
        }
    }

    /// The floor there may be a carpet higher than the goal, or a slab lower.
    fn is_there(&self, pet: &Pet) -> bool {
        let is_on_its_floor = || self.has_set_off && pet.at.with_y(self.goal.y).distance(self.goal) <= SLACK;
        pet.at.distance(self.goal) <= self.within + SLACK || ((pet.at.y - self.goal.y).abs() < 1.0 && is_on_its_floor())
    }
}
