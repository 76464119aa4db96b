//! Doing an added activity: going there, holding the pose, and telling its owner.

use petwright_sdk::{Json, Result, json, log, service};

use super::destination::Destination;
use super::{Added, party};
use crate::activity::{Activity, Step};
use crate::additions::activity::Handler;
use crate::doing::Doing;
use crate::pet::Pet;
use crate::reservations::{Reservation, Thing};
use crate::trip::Progress;

pub struct Performance {
    activity: Added,
    destination: Destination,
    /// What its owner's callbacks are told. It is made at the outset, since the pet may be gone by the end.
    occasion: Json,
    /// When it started, once the pet is there.
    started: Option<u64>,
    /// How much of it is done, from 0 to 1.
    share_done: f64,
    _use: Option<Reservation>,
}

impl Performance {
    pub fn new(activity: &Added, pet: &Pet, destination: Destination) -> Result<Self> {
        let mut occasion = json!({"activity": activity.name, "pet": party(pet.id)?});
        match &destination {
            Destination::Here => {}
            Destination::Block(visit) => occasion["block"] = json!(visit.piece.cell),
            Destination::Entity(chase) => occasion["entity"] = party(chase.quarry)?,
        }
        let in_use = pet.reserve(Thing::UseOf(activity.entry.id, pet.id));
        Ok(Self { activity: activity.clone(), destination, occasion, started: None, share_done: 0.0, _use: in_use })
    }

    fn start(&mut self, pet: &Pet) -> Result<Step> {
        self.started = Some(pet.now);
        self.tell(self.activity.on_start.as_ref());
        self.activity.sound.iter().try_for_each(|sound| pet.id.sound(sound))?;
        Ok(Step::Perform(self.activity.clone()))
    }

    fn go_on(&mut self, pet: &mut Pet, started: u64) -> Result<Step> {
        if !self.destination.stay_with(pet)? {
            return Ok(Step::Done);
        }
        let share_done = (pet.now.saturating_sub(started) as f64 / self.activity.length().0 as f64).min(1.0);
        self.activity.needs.apply(pet, share_done - self.share_done)?;
        self.share_done = share_done;
        if share_done < 1.0 {
            return Ok(Step::Perform(self.activity.clone()));
        }
        pet.memory.pauses.begin(&self.activity, pet.now, self.activity.cooldown(), false);
        Ok(Step::Done)
    }

    /// A notice runs after this guest has returned, so no callback can hold a pet up.
    fn tell(&self, handler: Option<&Handler>) {
        let Some(handler) = handler else { return };
        let told = service::notify(vec![self.activity.entry.recipient(&handler.callback)], &self.occasion);
        // The entry is invalid once its owner has taken it back, or has been unloaded.
        log::unless_gone(told.or_else(|error| if error.code() == "invalid" { Ok(()) } else { Err(error) }));
    }
}

impl Activity for Performance {
    fn step(&mut self, pet: &mut Pet) -> Result<Step> {
        if let Some(started) = self.started {
            return self.go_on(pet, started);
        }
        match self.destination.step(pet)? {
            Progress::Underway => Ok(Step::Do(Doing::Go)),
            Progress::Arrived => self.start(pet),
            Progress::Blocked | Progress::Late => {
                pet.memory.pauses.begin(&self.activity, pet.now, pet.config.search.retry.0, true);
                Ok(Step::Done)
            }
        }
    }
}

/// However it ends, even with the pet's death or a loan, its owner hears of that.
impl Drop for Performance {
    fn drop(&mut self) {
        if self.started.is_some() {
            self.occasion["finished"] = (self.share_done >= 1.0).into();
            self.tell(self.activity.on_end.as_ref());
        }
    }
}
