//! A pet goes for whatever has just hurt its owner. `life` does the running, and this only says when, and bites.

use std::collections::BTreeMap;

use petwright_sdk::attribute::OWNER;
use petwright_sdk::life::{self, Occasion};
use petwright_sdk::{Entity, Json, Result, Ticks, json, world};

use crate::Talents;
use crate::record::Record;

const GRUDGE: Ticks = Ticks::seconds(30.0);
const BITE: f64 = 4.0;
const BITE_PER_RANK: f64 = 2.0;

/// By player: the hostile that last hurt them, and when.
#[derive(Default)]
pub struct Threats(BTreeMap<Entity, (Entity, u64)>);

impl Threats {
    pub fn note(&mut self, player: Entity, attacker: Entity) -> Result<()> {
        let now = world::now();
        self.0.retain(|_, (_, when)| now < *when + GRUDGE);
        if attacker.matches(&json!({"hostile": true}))? {
            self.0.insert(player, (attacker, now));
        }
        Ok(())
    }

    fn to_owner_of(&self, pet: Entity) -> Result<Option<Entity>> {
        let threat = pet.get(&OWNER)?.and_then(|owner| self.0.get(&owner));
        Ok(threat.filter(|(_, when)| world::now() < *when + GRUDGE).map(|(attacker, _)| *attacker))
    }

    pub fn was_defence(&self, killer: Entity, foe: Entity) -> Result<bool> {
        Ok(self.to_owner_of(killer)? == Some(foe) && killer.matches(&crate::pets())?)
    }
}

pub fn add_activity() -> Result<()> {
    life::add_activity(json!({
        "name": "defending", "urgency": "pressing", "shared": true,
        "wants": life::callback("threat", choose_foe),
        "on_start": life::callback("bite", bite),
        "pose": "leap", "sound": "growl", "length": "1s", "cooldown": 0,
        "why": "its owner was attacked", "story": "goes for the attacker",
    }))
}

fn choose_foe(talents: &mut Talents, occasion: Occasion) -> Result<Json> {
    match talents.threats.to_owner_of(occasion.pet())? {
        Some(foe) if foe.exists() => Ok(json!({"entity": foe.label()?})),
        _ => Ok(false.into()),
    }
}

fn bite(_: &mut Talents, occasion: Occasion) -> Result<()> {
    // Another pet may have finished it off on the same tick.
    let Some(foe) = occasion.entity().filter(|foe| foe.exists()) else { return Ok(()) };
    let rank = Record::of(occasion.pet())?.map_or(0, |record| record.fierce);
    let details = json!({"amount": BITE + BITE_PER_RANK * f64::from(rank), "cause": "bite"});
    world::attempt("damage", Some(occasion.pet()), Some(foe), &details).map(drop)
}
