//! Another guest may borrow a pet that has nothing pressing to do. Its needs run on meanwhile, and win it back.

use petwright_sdk::{Result, Start, Table, Tick, json, log};

use crate::doing::Doing;
use crate::orders::Order;
use crate::pet::{Memory, Pet, Row};
use crate::turns::turn_from;
use crate::{Life, NAME, needs, ours};

/// How strongly a pet that can't be spared is held. The lowest number wins.
const PRESSED: i32 = 50;

pub fn table_of_lent(start: &Start) -> Result<Table<Row>> {
    start.table(json!({"claimant": NAME, "not": ours()}))
}

pub fn hold_if_pressed(pet: &mut Pet) -> Result<()> {
    let is_bound = pet.order == Order::Stay || pet.is_led || pet.tied_to.is_some() || pet.doing == Doing::Sleep;
    let is_pressed = is_bound || pet.is_hungry() || pet.is_thirsty() || pet.needs_toilet();
    let is_news = pet.memory.is_held.replace(is_pressed) != Some(is_pressed);
    if is_news { pet.id.insist(is_pressed.then_some(PRESSED)) } else { Ok(()) }
}

impl Life {
    pub fn mind_loans(&mut self, tick: &Tick) {
        for row in tick.rows(&self.lent).filter(|row| turn_from(tick.now(), row.id) == tick.now()) {
            let Some(nature) = self.natures.get(row.species.0) else { continue };
            let memory = &mut Memory::default();
            let pet = &mut Pet::new(&row, tick.now(), nature, &self.config, memory, &mut self.surroundings);
            if pet.is_new_second() {
                let as_read = pet.needs;
                needs::pass_a_second(pet);
                log::unless_gone(pet.needs.save(&as_read, pet.id));
            }
            log::unless_gone(hold_if_pressed(pet));
        }
    }
}
