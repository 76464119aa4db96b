//! Turns what a tab asks for into steps by its own player, within what a player may do.

use anyhow::{Context, Result, ensure};
use petwright::scenario::{Live, LiveStep};
use petwright::{Position, Target};
use serde_json::{Value, json};

use super::limits::{LITTER, REACH};
use super::protocol::Deed;
use super::seats::Start;

/// Something to throw, whatever the guests declare.
const TOY: &str = "stick";
const FULL_HEALTH: u32 = 20;

/// What a player may take in hand.
pub fn items(live: &Live) -> Vec<String> {
    let mut items: Vec<_> = live.host().items().chain([TOY]).map(String::from).collect();
    items.sort();
    items.dedup();
    items
}

pub fn play(live: &mut Live, step: &Value) -> Result<Value> {
    Ok(live.play(LiveStep::new(step)?)?)
}

pub struct Player<'a> {
    pub live: &'a mut Live,
    pub id: &'a str,
    pub start: &'a Start,
}

impl Player<'_> {
    pub fn act(&mut self, deed: Deed) -> Result<Value> {
        let who = self.id;
        let step = match deed {
            Deed::Walk { to } => json!({"do": "walk", "who": who, "to": self.in_reach(to)?}),
            Deed::Hold { item } => {
                ensure!(item.iter().all(|item| items(self.live).contains(item)), "nothing declares that item");
                json!({"do": "set", "who": who, "to": {"holding": item}})
            }
            Deed::Use { on, hold } => {
                match &on {
                    Some(Target::Entity(id)) => drop(self.in_sight(id)?),
                    Some(Target::Position(at)) => drop(self.in_reach(*at)?),
                    _ => {}
                }
                json!({"do": "use", "who": who, "on": on, "hold": hold})
            }
            Deed::Throw { to } => {
                ensure!(self.litter() < LITTER, "you have {LITTER} items lying about; pick some up first");
                json!({"do": "throw", "who": who, "to": self.in_reach(to)?})
            }
            Deed::PickUp { target } => {
                json!({"do": "attempt", "what": "pick-up", "who": who, "target": self.in_sight(&target)?})
            }
            Deed::Place { block, at } => {
                ensure!(self.live.host().blocks().any(|declared| declared == block), "nothing declares that block");
                json!({"do": "place", "who": who, "block": block, "at": self.in_reach(at)?})
            }
            Deed::Break { at } => json!({"do": "break", "who": who, "at": self.in_reach(at)?}),
            Deed::Posture { sneaking, sleeping } => {
                json!({"do": "set", "who": who, "to": {"sneaking": sneaking, "sleeping": sleeping}})
            }
            Deed::Respawn {} => {
                ensure!(self.get(who, "health")?.as_f64() <= Some(0.0), "you aren't dead");
                let Start { at, world, .. } = self.start;
                play(self.live, &json!({"do": "teleport", "who": who, "to": at, "world": world}))?;
                json!({"do": "set", "who": who, "to": {"health": FULL_HEALTH, "burning": false}})
            }
            Deed::Call { guest, command, args } => {
                json!({"do": "call", "by": who, "guest": guest, "command": command, "args": args})
            }
            Deed::Time { time, cycle } => {
                json!({"do": "world", "world": self.get(who, "world")?, "time": time, "cycle": cycle})
            }
        };
        play(self.live, &step)
    }

    fn get(&self, id: &str, key: &str) -> Result<Value> {
        self.live.host().state(id).and_then(|mut state| state.remove(key)).context("your player is gone")
    }

    fn in_reach(&self, place: Position) -> Result<Position> {
        let here: Position = serde_json::from_value(self.get(self.id, "at")?)?;
        let distance = place.0.iter().zip(here.0).map(|(there, here)| (there - here).powi(2)).sum::<f64>().sqrt();
        ensure!(distance <= REACH, "that is over the limit of {REACH} blocks away");
        Ok(place)
    }

    /// What is hidden gets the same answer as what isn't there.
    fn in_sight<'id>(&self, id: &'id str) -> Result<&'id str> {
        let is_seen =
            self.live.host().is_shown_to(id, self.id) && self.get(id, "world")? == self.get(self.id, "world")?;
        ensure!(is_seen, "you see nothing with that id");
        self.in_reach(serde_json::from_value(self.get(id, "at")?)?).map(|_| id)
    }

    fn litter(&self) -> usize {
        let is_own =
            |state: &serde_json::Map<_, _>| state["kind"] == "item" && state.get("owner") == Some(&self.id.into());
        self.live.host().states().filter(|state| is_own(state.fields())).count()
    }
}
