//! Getting to a point.

use petwright_sdk::{Result, Ticks, Vec3};

use crate::pet::Pet;

/// Allows for rounding in where the host stops a pet.
pub const SLACK: f64 = 0.05;

pub struct Trip {
    goal: Vec3,
    within: f64,
    speed: f64,
    deadline: u64,
    has_set_off: bool,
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
        Self { goal, within, speed: pet.speed, deadline, has_set_off: false }
    }

    pub fn at_speed(self, speed: f64) -> Self {
        Self { speed, ..self }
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
        if !pet.is_moving && pet.at.distance(self.goal) <= self.within + SLACK {
            Ok(Progress::Arrived)
        } else if pet.now >= self.deadline {
            pet.id.halt().map(|()| Progress::Late)
        } else if !std::mem::replace(&mut self.has_set_off, true) {
            pet.id.go_within(self.goal, self.speed, self.within).map(|()| Progress::Underway)
        } else {
            Ok(if pet.is_moving { Progress::Underway } else { Progress::Blocked })
        }
    }
}
