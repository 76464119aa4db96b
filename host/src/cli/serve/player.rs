//! Turns what a tab asks for into actions by its own player, within what a player may do.

use anyhow::{Context, Result, ensure};
use petwright::internal::{action_step, break_action, call_step, max_health, set_action, throw_action, use_action};
use petwright::scenario::Live;
use petwright::{Action, Attempt, Call, Deed, Place, Position, Sky, Target};
use serde_json::{Map, Value};

use super::limits::{REACH, THROWN_ITEMS};
use super::protocol::PlayerAction;
use super::seats::PlayerStart;

/// Something to throw, whatever the guests declare.
const ITEM_TO_THROW: &str = "stick";

/// What a player may take in hand.
pub fn holdable_items(live: &Live) -> Vec<String> {
    let mut items: Vec<_> = live.host().items().chain([ITEM_TO_THROW]).map(String::from).collect();
    items.sort();
    items.dedup();
    items
}

/// Applies an action, and records it.
pub fn play_action(live: &mut Live, action: Action) -> Result<Value> {
    Ok(live.play(action_step(action)?)?)
}

pub struct TabPlayer<'a> {
    pub live: &'a mut Live,
    pub id: &'a str,
    pub start: &'a PlayerStart,
}

impl TabPlayer<'_> {
    pub fn act(&mut self, asked: PlayerAction) -> Result<Value> {
        let who = self.id;
        let action = match asked {
            PlayerAction::Walk { to } => Action::walk(who, self.position_in_reach(to)?),
            PlayerAction::Hold { item } => {
                if let Some(item) = &item {
                    ensure!(holdable_items(self.live).contains(item), "nothing declares that item");
                }
                Action::set(who, "holding", item)
            }
            PlayerAction::Use { mut on, hold } => {
                match &mut on {
                    Some(Target::Entity(id)) => self.check_in_sight(id)?,
                    Some(Target::Position(at)) => *at = self.position_in_reach(*at)?,
                    _ => {}
                }
                use_action(who, on, hold)
            }
            PlayerAction::Throw { to } => {
                let has_room = self.count_thrown_items() < THROWN_ITEMS;
                ensure!(has_room, "you have {THROWN_ITEMS} items lying about; pick some up first");
                throw_action(who, self.position_in_reach(to)?)
            }
            PlayerAction::PickUp { target } => {
                self.check_in_sight(&target)?;
                Attempt::new(Deed::PickUp).by(who).on(target).into()
            }
            PlayerAction::Place { block, at } => {
                ensure!(self.live.host().blocks().any(|declared| declared == block), "nothing declares that block");
                let mut place = Place::new(block, self.position_in_reach(at)?);
                place.who = Some(who.into());
                place.into()
            }
            PlayerAction::Break { at } => break_action(who, self.position_in_reach(at)?),
            PlayerAction::Posture { sneaking, sleeping } => {
                let mut posture = Map::new();
                posture.insert("sneaking".into(), sneaking.into());
                posture.insert("sleeping".into(), sleeping.into());
                set_action(who, posture)
            }
            PlayerAction::Time { time, cycle } => {
                let mut sky = Sky::default();
                sky.world = self.state_of(who, "world")?.as_str().map(String::from);
                sky.time = time;
                sky.cycle = cycle;
                sky.into()
            }
            PlayerAction::Respawn {} => return self.respawn(),
            PlayerAction::Call { guest, command, args } => {
                let mut call = Call::new(guest, command, args.unwrap_or_default());
                call.by = Some(who.into());
                return Ok(self.live.play(call_step(call)?)?);
            }
        };
        play_action(self.live, action)
    }

    fn respawn(&mut self) -> Result<Value> {
        ensure!(self.state_of(self.id, "health")?.as_f64() <= Some(0.0), "you aren't dead");
        let teleport = match &self.start.world {
            Some(world) => Action::change_world(self.id, world, self.start.at),
            None => Action::teleport(self.id, self.start.at),
        };
        play_action(self.live, teleport)?;
        let mut revived = Map::new();
        revived.insert("health".into(), max_health(self.live.host(), self.id).into());
        revived.insert("burning".into(), false.into());
        play_action(self.live, set_action(self.id, revived))
    }

    fn state_of(&self, id: &str, key: &str) -> Result<Value> {
        self.live.host().state(id).and_then(|mut state| state.remove(key)).context("your player is gone")
    }

    fn position_of(&self, id: &str) -> Result<Position> {
        Ok(serde_json::from_value(self.state_of(id, "at")?)?)
    }

    /// Every position that a tab gives goes through this.
    fn position_in_reach(&self, given: Position) -> Result<Position> {
        self.check_in_reach(given)?;
        // Adding 0 turns -0 into 0, as a recording does. The two can give different yaws.
        Ok(Position(given.0.map(|coordinate| coordinate + 0.0)))
    }

    fn check_in_reach(&self, there: Position) -> Result<()> {
        let here = self.position_of(self.id)?;
        let distance = there.0.iter().zip(here.0).map(|(there, here)| (there - here).powi(2)).sum::<f64>().sqrt();
        ensure!(distance <= REACH, "that is over the limit of {REACH} blocks away");
        Ok(())
    }

    /// What is hidden gets the same answer as what isn't there.
    fn check_in_sight(&self, id: &str) -> Result<()> {
        let is_seen = self.live.host().is_shown_to(id, self.id)
            && self.state_of(id, "world")? == self.state_of(self.id, "world")?;
        ensure!(is_seen, "you see nothing with that id");
        self.check_in_reach(self.position_of(id)?)
    }

    fn count_thrown_items(&self) -> usize {
        let is_own_item = |state: &Map<_, _>| state["kind"] == "item" && state.get("owner") == Some(&self.id.into());
        self.live.host().states().filter(|state| is_own_item(state.fields())).count()
    }
}
