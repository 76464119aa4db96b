//! A small game on `hecs` that embeds the host. With `--game-walks`, it moves the pets itself.

use std::collections::HashMap;

use hecs::{Entity, World};
use petwright::{Action, Attempt, Call, Compiler, Declare, Deed, Event, Host, Mirror, Move, Shape, Spawn, Terrain};
use serde_json::{from_value, json};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Seen from above: `#` is a wall, and `,` is reeds.
const MAP: [&str; 5] = [
    "........#...............",
    "........#...............",
    "........#.....,,,.......",
    "........,.....,,,.......",
    "........,.....,,,.......",
];

struct Id(String);
struct Kind(String);
struct At([f64; 3]);
/// Where something is walking to, with the number of the host's intent if that is why.
struct Goal {
    to: [f64; 3],
    speed: f64,
    within: f64,
    intent: Option<u64>,
}

fn block_at([x, y, z]: [i32; 3]) -> &'static str {
    match (MAP.get(z as usize).and_then(|row| row.as_bytes().get(x as usize)), y) {
        (_, ..0) => "grass",
        (None | Some(b'#'), _) => "wall",
        (Some(b','), 0) => "reeds",
        _ => "air",
    }
}

#[derive(Default)]
struct Game {
    world: World,
    by_id: HashMap<String, Entity>,
    intents_taken: u32,
}

impl Game {
    fn add(&mut self, id: &str, kind: &str, at: [f64; 3]) {
        self.by_id.insert(id.into(), self.world.spawn((Id(id.into()), Kind(kind.into()), At(at))));
    }

    /// The game's own steering, which sidesteps walls. Returns what the host must be told.
    fn walk(&mut self) -> Vec<Action> {
        let (mut moves, mut ends, mut done) = (Vec::new(), Vec::new(), Vec::new());
        for (entity, Id(id), At(at), goal) in self.world.query_mut::<(Entity, &Id, &mut At, &Goal)>() {
            let ([x, y, z], stride) = (*at, goal.speed / 20.0);
            let (dx, dz) = (goal.to[0] - x, goal.to[2] - z);
            let share = (stride / dx.hypot(dz)).min(1.0);
            let is_free = |at: &[f64; 3]| block_at(at.map(|coordinate| coordinate.floor() as i32)) != "wall";
            let next = [[x + dx * share, y, z + dz * share], [x, y, z + stride]].into_iter().find(is_free);
            *at = next.unwrap_or(*at);
            moves.push(Move::new(id, *at));
            let is_there = dx.hypot(dz) <= goal.within;
            if is_there || next.is_none() {
                ends.extend(
                    goal.intent.map(|n| if is_there { Action::arrived(id, n) } else { Action::blocked(id, n) }),
                );
                done.push(entity);
            }
        }
        done.into_iter().for_each(|entity| drop(self.world.remove_one::<Goal>(entity)));
        [Action::moves(moves)].into_iter().chain(ends).collect()
    }

    /// The game's own rule: a creeper beside Ana blows up, unless a guard refuses.
    fn light_fuses(&mut self, host: &mut Host) -> Result {
        let [x, _, z] = self.world.get::<&At>(self.by_id["ana"])?.0;
        for (Id(id), Kind(kind), At(at)) in self.world.query_mut::<(&Id, &Kind, &At)>() {
            if kind == "creeper" && (at[0] - x).hypot(at[2] - z) < 3.0 {
                let allowed = host.apply(&Attempt::new(Deed::Explode).by(id).into())?;
                println!("{id} {}", if allowed { "explodes" } else { "may not explode" });
                if allowed {
                    host.apply(&Action::remove(id))?;
                }
            }
        }
        Ok(())
    }

    fn follow(&mut self, event: &Event) -> Result {
        let keys = event.to_json();
        let id = keys["id"].as_str().unwrap_or_default();
        match (event.name(), self.by_id.get(id).copied()) {
            ("spawn", None) => self.add(id, keys["kind"].as_str().unwrap_or_default(), from_value(keys["at"].clone())?),
            ("remove", Some(_)) => self.by_id.remove(id).map_or(Ok(()), |entity| self.world.despawn(entity))?,
            ("update", Some(entity)) if keys["at"].is_array() => {
                self.world.insert_one(entity, At(from_value(keys["at"].clone())?))?;
            }
            ("intent", Some(entity)) if keys["to"].is_null() => drop(self.world.remove_one::<Goal>(entity)),
            ("intent", Some(entity)) => {
                let (to, speed, within, intent) =
                    from_value(json!(["to", "speed", "within", "intent"].map(|key| &keys[key])))?;
                self.world.insert_one(entity, Goal { to, speed, within, intent })?;
                self.intents_taken += 1;
            }
            _ => {}
        }
        Ok(())
    }
}

fn main() -> Result {
    let mirror = if std::env::args().any(|arg| arg == "--game-walks") { Mirror::GameWalks } else { Mirror::HostWalks };
    let mut host = Host::builder().mirror(mirror).guest(Compiler::new()?.built_in("pets")?, json!({})).build()?;
    host.apply(&Declare::default().block("reeds", Shape::Open).into())?;
    host.apply(&Terrain::sample([-1, -1, -1], [24, 3, 5], block_at).into())?;

    let mut game = Game::default();
    for (id, kind, at) in [("ana", "player", [2.5, 0.0, 1.5]), ("lurker", "creeper", [22.5, 0.0, 2.5])] {
        game.add(id, kind, at);
        host.apply(&Spawn::new(id, kind, at).into())?;
    }
    host.apply(&Action::set("ana", "permissions", ["petwright.pet.*"]))?;
    host.call(&Call::new("pets", "select", json!({"player": "ana", "pet": "creeper"})))?;
    game.world.insert_one(game.by_id["ana"], Goal { to: [20.5, 0.0, 3.5], speed: 4.0, within: 0.1, intent: None })?;

    for step in 1..=240 {
        for action in game.walk() {
            host.apply(&action)?;
        }
        if step % 80 == 0 {
            game.light_fuses(&mut host)?;
        }
        host.tick();
        for event in host.take_events() {
            game.follow(&event)?;
        }
    }
    for (Id(id), Kind(kind), At([x, _, z])) in game.world.query_mut::<(&Id, &Kind, &At)>() {
        println!("{id} ({kind}) ends at {x:.1} {z:.1}");
    }
    println!("the game took {} intents", game.intents_taken);
    Ok(())
}
