//! Making up a run's steps, each to suit the world as it is by then.

use std::collections::{BTreeSet, VecDeque};

use petwright::Host;
use petwright::internal::max_health;
use petwright::internal::search::StepKind;
use serde_json::{Value, json};

use super::arguments::Arguments;
use super::dice::Dice;
use super::surroundings::{Cell, Entities, Selection, cell_of, id_of, is_alive, is_call_of, is_online, is_set};
use crate::feed::{EntityState, text_field};

/// In ticks. A run keeps to a few of them, so some runs are frantic and some give pets time.
const WAITS: [u64; 8] = [1, 1, 2, 5, 10, 20, 60, 200];
/// A little short of the edge of the world, so that a box fits too.
const FARTHEST: i32 = 29_999_990;

pub struct RandomSteps<'a> {
    dice: Dice,
    /// The kinds that this run uses, with the likelier ones repeated.
    mix: Vec<StepKind>,
    waits: Vec<u64>,
    selection: Selection,
    own_steps: &'a [Value],
    /// The steps that would load the chunks that it has unloaded.
    chunk_loads: Vec<Value>,
    /// The rest of what it has begun, as a click follows taking an item.
    planned: VecDeque<(Option<StepKind>, Value)>,
}

impl<'a> RandomSteps<'a> {
    pub fn new(host: &Host, mut dice: Dice, kinds: &[StepKind], own_steps: &'a [Value]) -> Self {
        let entities = Entities::of(host);
        let variety = dice.of([4, 8, 24]);
        let mut mix = dice.a_few(kinds, variety);
        mix.extend(dice.a_few(kinds, variety));
        let waits = dice.a_few(&WAITS, 4);
        let selection = Selection::choose(host, &entities, own_steps, &mut dice);
        let mut planned = VecDeque::new();
        if entities.players.is_empty() {
            let mut id = String::from("explorer");
            while entities.contains(&id) {
                id.push('+');
            }
            let player = json!({"do": "spawn", "id": id, "kind": "player", "at": [0.5, 0, 0.5]});
            planned.push_back((None, player));
        }
        Self { dice, mix, waits, selection, own_steps, chunk_loads: Vec::new(), planned }
    }

    /// A wait has no kind, and nor has a step that undoes an earlier one.
    pub fn next(&mut self, host: &Host, guests: &BTreeSet<String>) -> (Option<StepKind>, Value) {
        if self.planned.is_empty() && !self.dice.one_in(3) {
            let entities = Entities::of(host);
            if let Some(step) = self.recovery(host, &entities).filter(|_| self.dice.one_in(2)) {
                self.chunk_loads.retain(|load| *load != step);
                return (None, step);
            }
            if let Some(&kind) = self.dice.pick(&self.mix) {
                let steps = self.steps_of(kind, &entities, guests).unwrap_or_default();
                self.planned.extend(steps.into_iter().map(|step| (Some(kind), step)));
            }
        }
        self.planned.pop_front().unwrap_or_else(|| (None, json!({"do": "wait", "for": self.dice.pick(&self.waits)})))
    }

    /// A step that undoes one of the things that keep players from playing.
    fn recovery(&mut self, host: &Host, entities: &Entities) -> Option<Value> {
        let mut steps = self.chunk_loads.clone();
        for player in &entities.players {
            let who = id_of(player);
            if !is_online(player) {
                steps.push(json!({"do": "join", "who": who}));
            } else if !is_alive(player) {
                steps.push(set(player, json!({"health": max_health(host, who), "burning": false})));
            } else if is_set(player, "vanished") || text_field(player, "mode") == "spectator" {
                steps.push(set(player, json!({"vanished": false, "mode": "survival"})));
            }
        }
        self.dice.pick(&steps).cloned()
    }

    /// `None` if there is nobody to take it, or nothing to take it with.
    fn steps_of(&mut self, kind: StepKind, entities: &Entities, guests: &BTreeSet<String>) -> Option<Vec<Value>> {
        let dice = &mut self.dice;
        let step = match kind {
            StepKind::Walk => self.walk(entities)?,
            StepKind::Click => return self.click(entities),
            StepKind::Throw => return self.throw(entities),
            StepKind::Build => self.build(entities)?,
            StepKind::Hit => {
                let (who, target) = (id_of(entities.actor(dice)?), id_of(dice.pick(&entities.others)?));
                json!({"do": "attempt", "what": "damage", "who": who, "target": target, "amount": dice.of([1, 1, 4, 1000])})
            }
            StepKind::Teleport => self.teleport(entities)?,
            StepKind::Vanish => {
                let hidden = if dice.one_in(3) { json!({"mode": "spectator"}) } else { json!({"vanished": true}) };
                set(entities.actor(dice)?, hidden)
            }
            StepKind::Die => set(entities.actor(dice)?, json!({"health": 0})),
            StepKind::Quit => json!({"do": "quit", "who": id_of(dice.pick(&entities.players)?)}),
            StepKind::Weather => self.weather()?,
            StepKind::Chunk => self.unload_chunk(entities)?,
            StepKind::Command => self.command(entities)?,
            StepKind::Reload => json!({"do": "reload", "guest": dice.pick(&Vec::from_iter(guests))?}),
            StepKind::Restart => json!({"do": "restart"}),
            StepKind::Crash => json!({"do": "restart", "crash": true}),
        };
        Some(vec![step])
    }

    fn walk(&mut self, entities: &Entities) -> Option<Value> {
        let player = entities.actor(&mut self.dice)?;
        if self.dice.one_in(4) {
            let posture = self.dice.of(["sneaking", "sleeping"]);
            return Some(set(player, json!({posture: !is_set(player, posture)})));
        }
        let range = self.dice.of([3, 8, 30]);
        let to = self.place_at_landmark(player).unwrap_or_else(|| self.near(player, range));
        Some(json!({"do": "walk", "who": id_of(player), "to": floor_of(to)}))
    }

    fn click(&mut self, entities: &Entities) -> Option<Vec<Value>> {
        let player = entities.actor(&mut self.dice)?;
        let item = self.dice.pick(&self.selection.items).filter(|_| !self.dice.one_in(3));
        let mut steps = take_in_hand(player, json!(item));
        let on = match self.landmark_for(player).filter(|_| self.dice.one_in(2)) {
            Some(cell) => json!(cell),
            None => id_of(entities.anyone(&mut self.dice)?).into(),
        };
        steps.push(match self.dice.below(8) {
            0 => json!({"do": "use", "who": id_of(player), "on": on, "hold": true}),
            1 => json!({"do": "use", "who": id_of(player), "hold": false}),
            _ => json!({"do": "use", "who": id_of(player), "on": on}),
        });
        Some(steps)
    }

    fn throw(&mut self, entities: &Entities) -> Option<Vec<Value>> {
        let player = entities.actor(&mut self.dice)?;
        let mut steps = take_in_hand(player, json!(self.dice.pick(&self.selection.items)?));
        steps.push(json!({"do": "throw", "who": id_of(player), "to": floor_of(self.near(player, 10))}));
        Some(steps)
    }

    fn build(&mut self, entities: &Entities) -> Option<Value> {
        let player = entities.actor(&mut self.dice)?;
        let who = id_of(player);
        if let Some(at) = self.landmark_for(player).filter(|_| self.dice.one_in(3)) {
            return Some(json!({"do": "break", "who": who, "at": at}));
        }
        let beside =
            entities.anyone(&mut self.dice).filter(|other| other["world"] == player["world"]).unwrap_or(player);
        let range = self.dice.of([0, 2, 6]);
        let at @ [x, y, z] = self.near(beside, range);
        self.selection.landmarks.push((text_field(player, "world").into(), at));
        let mut step = json!({"do": "place", "who": who, "block": self.dice.pick(&self.selection.blocks)?, "at": at});
        if self.dice.one_in(4) {
            step["to"] =
                json!([x + self.dice.between(-3, 3), y + self.dice.between(-2, 2), z + self.dice.between(-3, 3)]);
        }
        Some(step)
    }

    fn teleport(&mut self, entities: &Entities) -> Option<Value> {
        let player = entities.actor(&mut self.dice)?;
        if let Some(to) = self.place_at_landmark(player) {
            return Some(json!({"do": "teleport", "who": id_of(player), "to": floor_of(to)}));
        }
        let (around, range) = (entities.anyone(&mut self.dice)?, self.dice.of([2, 10, 40, 300]));
        let mut step = json!({"do": "teleport", "who": id_of(player), "to": floor_of(self.near(around, range))});
        let world =
            if self.dice.one_in(3) { json!(self.dice.pick(&self.selection.worlds)?) } else { around["world"].clone() };
        if world != player["world"] {
            step["world"] = world;
        }
        Some(step)
    }

    fn weather(&mut self) -> Option<Value> {
        let (key, value) = match self.dice.below(5) {
            0 => ("rain", self.dice.one_in(2).into()),
            1 => ("moon", self.dice.of(["new", "full"]).into()),
            _ => ("time", Value::from(self.dice.of(["day", "night"]))),
        };
        Some(json!({"do": "world", "world": self.dice.pick(&self.selection.worlds)?, key: value}))
    }

    fn unload_chunk(&mut self, entities: &Entities) -> Option<Value> {
        let there = entities.anyone(&mut self.dice)?;
        let step =
            |loaded| json!({"do": "chunk", "at": cell_of(&there["at"]), "world": there["world"], "loaded": loaded});
        self.chunk_loads.push(step(true));
        Some(step(false))
    }

    fn command(&mut self, entities: &Entities) -> Option<Value> {
        let command = self.dice.pick(&self.selection.commands)?;
        let examples = examples_for(command, self.own_steps);
        let args = Arguments {
            dice: &mut self.dice,
            entities,
            selection: &self.selection,
            examples,
            schema: &command["args"],
        }
        .draw();
        let mut step = json!({"do": "call", "guest": command["guest"], "command": command["command"], "args": args});
        if let Some(player) = entities.actor(&mut self.dice).filter(|_| !self.dice.one_in(3)) {
            step["by"] = id_of(player).into();
        }
        Some(step)
    }

    /// On the level, and up to this far off along each axis.
    fn near(&mut self, entity: &EntityState, range: i32) -> Cell {
        let [x, y, z] = cell_of(&entity["at"]);
        let [x, z] = [x, z].map(|along| (along + self.dice.between(-range, range)).clamp(-FARTHEST, FARTHEST));
        [x, y, z]
    }

    /// Now and then, a place in or on a block. Nothing else leads a player to the bottom of a pond.
    fn place_at_landmark(&mut self, player: &EntityState) -> Option<Cell> {
        let [x, y, z] = self.landmark_for(player).filter(|_| self.dice.one_in(4))?;
        Some([x, y + self.dice.between(0, 1), z])
    }

    fn landmark_for(&mut self, player: &EntityState) -> Option<Cell> {
        let here: Vec<_> = self.selection.landmarks.iter().filter(|(world, _)| player["world"] == *world).collect();
        self.dice.pick(&here).map(|(_, cell)| *cell)
    }
}

/// The arguments of the file's calls of a command. With no such call and no schema, those of its guest's other commands.
fn examples_for<'a>(command: &Value, steps: &'a [Value]) -> Vec<&'a Value> {
    let is_known = command["args"].is_object() || steps.iter().any(|step| is_call_of(command, step));
    let is_example =
        |step: &&Value| if is_known { is_call_of(command, step) } else { step["guest"] == command["guest"] };
    steps.iter().filter(is_example).filter_map(|step| step.get("args")).collect()
}

fn set(entity: &EntityState, to: Value) -> Value {
    json!({"do": "set", "who": id_of(entity), "to": to})
}

/// No step, if it is in hand already.
fn take_in_hand(player: &EntityState, item: Value) -> Vec<Value> {
    let is_held = *player.get("holding").unwrap_or(&Value::Null) == item;
    if is_held { Vec::new() } else { vec![set(player, json!({"holding": item}))] }
}

fn floor_of([x, y, z]: Cell) -> Value {
    json!([f64::from(x) + 0.5, y, f64::from(z) + 0.5])
}
