//! Whose turn it is. A crowd is spread over the ticks, so that none of them is much slower than the rest.

use petwright_sdk::attribute::LEASH;
use petwright_sdk::{Entity, Intents, Result, Tick, Ticks, log};

use crate::activity::escape;
use crate::mind::{Mind, Will};
use crate::pet::{Pet, Row};
use crate::searches::Searches;
use crate::{Life, activity, lending, mess, mimicry, needs, orders};

/// The time between a pet's turns.
pub const TURN: Ticks = Ticks(5);
/// Neighbouring slots share their turn, so the pets of a small world all act on one view of it.
const SLOTS_TOGETHER: usize = 64;

/// For each tick of a round, the row to start with: the first that missed out when path searches last ran short.
pub type Queue = [usize; TURN.0 as usize];

/// A pet's first turn on or after a tick.
pub fn turn_from(tick: u64, pet: Entity) -> u64 {
    let lead = (pet.slot() / SLOTS_TOGETHER) as u64 % TURN.0;
    (tick + lead).next_multiple_of(TURN.0) - lead
}

impl Life {
    pub fn give_turns(&mut self, tick: &Tick) {
        let now = tick.now();
        // A tick's rows are the pets whose turn it is.
        self.surroundings.searches = Searches::new(tick.rows(&self.pets).len() * TURN.0 as usize);
        // Newcomers take back what they held before any other pet can choose it.
        if std::mem::take(&mut self.has_newcomers) {
            for row in tick.rows(&self.pets) {
                log::unless_gone(self.as_pet(&row, now, Will::come_to));
            }
        }
        let (place_in_round, rows) = ((now % TURN.0) as usize, tick.rows(&self.pets).len());
        let start = self.queue[place_in_round].min(rows);
        let (mut first_to_miss_out, mut intents) = (None, Intents::new());
        for part in [start..rows, 0..start] {
            for (index, row) in part.clone().zip(tick.rows(&self.pets).skip(part.start)) {
                intents.skip_until(row.id, turn_from(now + 1, row.id));
                if turn_from(now, row.id) > now {
                    continue;
                }
                match self.as_pet(&row, now, take_turn) {
                    Err(error) if error.is_limit() => first_to_miss_out = first_to_miss_out.or(Some(index)),
                    outcome => log::unless_gone(outcome),
                }
            }
        }
        self.queue[place_in_round] = first_to_miss_out.unwrap_or(0);
    }

    fn as_pet(&mut self, row: &Row, now: u64, act: impl FnOnce(&mut Will, &mut Pet) -> Result<()>) -> Result<()> {
        let Some(nature) = self.natures.get(row.species.0) else { return Ok(()) };
        let Mind { memory, will } = self.minds.get_or_insert_with(row.id, Mind::default);
        let pet = &mut Pet::new(row, now, nature, &self.config, &self.additions, memory, &mut self.surroundings);
        let as_read = pet.needs;
        let outcome = act(will, pet);
        pet.needs.save(&as_read, pet.id).and(outcome)
    }
}

fn take_turn(will: &mut Will, pet: &mut Pet) -> Result<()> {
    lending::hold_if_pressed(pet, will.is_escaping())?;
    if !escape::is_safe(pet)? {
        will.think_again();
    }
    let outcome = notice_things(pet).and_then(|()| will.take_turn(pet));
    if pet.is_new_second() {
        needs::pass_a_second(pet);
    }
    outcome
}

/// What goes on whatever a pet is doing.
fn notice_things(pet: &mut Pet) -> Result<()> {
    mess::watch_step(pet)?;
    if pet.is_led_by_hidden_owner {
        pet.id.set(&LEASH, None)?;
        orders::leave_here(pet.id)?;
    }
    if pet.sees_change() {
        activity::tied::check_post(pet)?;
    }
    if pet.is_new_second() { mimicry::chatter(pet) } else { Ok(()) }
}
