//! What a random step can be about: who is there now, and what the guests have declared.

use petwright::Host;
use serde_json::Value;

use super::dice::Dice;
use crate::feed::{EntityState, text_field};

/// Only this many boxes of terrain are looked at for something to click.
const MAX_LANDMARKS: usize = 256;
/// For a guest that declares none.
const PLAIN_ITEMS: [&str; 2] = ["stick", "meat"];

pub type Cell = [i32; 3];

/// The entities, as of one step.
pub struct Entities {
    pub players: Vec<EntityState>,
    pub others: Vec<EntityState>,
}

impl Entities {
    pub fn of(host: &Host) -> Self {
        let states = host.states().map(|state| state.fields().clone());
        let (players, others) = states.partition(|state| state["kind"] == "player");
        Self { players, others }
    }

    pub fn contains(&self, id: &str) -> bool {
        self.players.iter().chain(&self.others).any(|state| id_of(state) == id)
    }

    /// A player who is able to act.
    pub fn actor(&self, dice: &mut Dice) -> Option<&EntityState> {
        let able: Vec<_> = self.players.iter().filter(|player| is_online(player) && is_alive(player)).collect();
        dice.pick(&able).copied()
    }

    /// Mostly one that isn't a player.
    pub fn anyone(&self, dice: &mut Dice) -> Option<&EntityState> {
        if self.others.is_empty() || dice.one_in(5) { dice.pick(&self.players) } else { dice.pick(&self.others) }
    }
}

pub fn id_of(state: &EntityState) -> &str {
    text_field(state, "id")
}

pub fn is_online(player: &EntityState) -> bool {
    is_set(player, "online")
}

pub fn is_set(state: &EntityState, flag: &str) -> bool {
    state.get(flag) == Some(&true.into())
}

pub fn is_alive(player: &EntityState) -> bool {
    player.get("health").and_then(Value::as_f64) > Some(0.0)
}

/// `command` is an entry of the host's catalogue.
pub fn is_call_of(command: &Value, step: &Value) -> bool {
    step["guest"] == command["guest"] && step["command"] == command["command"]
}

pub fn cell_of(at: &Value) -> Cell {
    [0, 1, 2].map(|axis| at[axis].as_f64().unwrap_or_default().floor() as i32)
}

/// The few things that one run keeps to.
pub struct Selection {
    pub items: Vec<String>,
    pub blocks: Vec<String>,
    pub commands: Vec<Value>,
    pub worlds: Vec<String>,
    /// Cells with something in them, each with its world.
    pub landmarks: Vec<(String, Cell)>,
}

impl Selection {
    /// What guests declare, and what the file calls, is likelier to be chosen than the rest.
    pub fn choose(host: &Host, entities: &Entities, own_steps: &[Value], dice: &mut Dice) -> Self {
        let catalogue = host.catalogue();
        let declared =
            |key: &str| -> Vec<String> { serde_json::from_value(catalogue[key].clone()).unwrap_or_default() };
        let mut items = dice.a_few(&declared("items"), 3);
        items.extend(dice.a_few(&host.items().chain(PLAIN_ITEMS).map(String::from).collect::<Vec<_>>(), 2));
        items.extend(entities.players.iter().filter_map(|player| player.get("holding")?.as_str()).map(String::from));
        let mut blocks = dice.a_few(&declared("blocks"), 3);
        blocks.extend(dice.a_few(&host.blocks().map(String::from).collect::<Vec<_>>(), 3));

        let mut all = catalogue["commands"].as_array().cloned().unwrap_or_default();
        all.retain(|command| command["command"] != "*");
        let for_players: Vec<_> = all.iter().filter(|command| command["description"].is_string()).cloned().collect();
        let is_called = |command: &&Value| own_steps.iter().any(|step| is_call_of(command, step));
        let called: Vec<_> = all.iter().filter(is_called).cloned().collect();
        let commands = [dice.a_few(&for_players, 6), dice.a_few(&called, 6), dice.a_few(&all, 6)].concat();

        let fills = host.terrain().take(MAX_LANDMARKS).map(|fill| fill.fields().clone());
        let landmarks = fills
            .filter(|fill| fill["block"] != "air")
            .map(|fill| (text_field(&fill, "world").to_owned(), cell_of(&fill["at"])))
            .collect();
        let worlds = host.skies().map(|sky| text_field(sky.fields(), "world").to_owned()).collect();
        Self { items, blocks, commands, worlds, landmarks }
    }
}
