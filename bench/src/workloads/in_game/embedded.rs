//! A game in Rust takes a step: it says where its players are, ticks, and reads where each pet is.

use std::collections::HashMap;

use bench_common::worker::{Result, Sampler, timed};
use petwright::{Action, Call, Compiler, Host, Mirror, Move, Pose};
use serde_json::json;

use super::crowd::{Crowd, Player};
use crate::workloads::cosmetic::SETTLING_TICKS;
use crate::workloads::{check_for_trouble, take_events};

#[derive(Clone, Copy, PartialEq)]
pub enum Ground {
    Sent,
    /// That of the host's own world, which takes no looking up.
    Endless,
}

struct Game {
    host: Host,
    crowd: Crowd,
}

/// Through `Action::moves` and `take_events`, as cheaply as can be: one action is kept up to date, and no field is read.
pub fn prepare_with_events(pets: usize, ticks: usize) -> Result<Sampler> {
    let game = Game::new(pets, Ground::Sent)?;
    let mut action = Action::moves(game.crowd.players.iter().map(move_of));
    sampler(game, ticks, move |game, is_for_check| {
        if let Action::Move { entities, .. } = &mut action {
            for (moved, player) in entities.iter_mut().zip(&game.crowd.players) {
                moved.to = player.at.into();
                moved.yaw = Some(player.yaw);
            }
        }
        game.host.apply(&action)?;
        game.host.tick();
        if is_for_check { game.read_events() } else { take_events(&mut game.host) }
    })
}

/// The same as a game would first write it: with a new action for each step, and each update read.
pub fn prepare_with_events_read(pets: usize, ticks: usize) -> Result<Sampler> {
    sampler(Game::new(pets, Ground::Sent)?, ticks, |game, _| {
        game.host.apply(&Action::moves(game.crowd.players.iter().map(move_of)))?;
        game.host.tick();
        game.read_events()
    })
}

fn move_of(player: &Player) -> Move {
    let mut moved = Move::new(&player.id, player.at);
    moved.yaw = Some(player.yaw);
    moved
}

/// Through `report_poses` and `tick_poses`.
pub fn prepare_with_poses(pets: usize, ticks: usize, ground: Ground) -> Result<Sampler> {
    let game = Game::new(pets, ground)?;
    let handle = |id: &str| game.host.handle(id).ok_or_else(|| format!("`{id}` isn't there"));
    let mut players = Vec::new();
    let mut owner_of = HashMap::new();
    for (index, player) in game.crowd.players.iter().enumerate() {
        players.push(Pose { entity: handle(&player.id)?, at: player.at, yaw: player.yaw });
        owner_of.insert(handle(&format!("{}/pet", player.id))?, index);
    }
    sampler(game, ticks, move |Game { host, crowd }, is_for_check| {
        for (pose, player) in players.iter_mut().zip(&crowd.players) {
            pose.at = player.at;
            pose.yaw = player.yaw;
        }
        host.report_poses(&players)?;
        let moved = host.tick_poses()?;
        if is_for_check {
            for pose in moved {
                let owner = owner_of.get(&pose.entity).ok_or("something other than a pet has moved")?;
                crowd.players[*owner].pet_at = pose.at;
            }
        }
        take_events(host)
    })
}

impl Game {
    fn new(pets: usize, ground: Ground) -> Result<Self> {
        let guest = Compiler::with_cache(None)?.built_in("pets")?;
        let builder = Host::builder().mirror(Mirror::HostWalks).guest(guest, json!({}));
        let mut host = builder.world("overworld", if ground == Ground::Sent { "unknown" } else { "grass" }).build()?;
        let crowd = Crowd::new(pets);
        for action in crowd.opening().into_iter().filter(|action| ground == Ground::Sent || action["do"] != "place") {
            host.apply(&Action::from_json(action)?)?;
        }
        let menu = host.call(&Call::new("pets", "menu", json!({"player": "p0"})))?;
        let species = menu["pets"].as_array().ok_or("the menu has no pets")?;
        for (player, entry) in crowd.players.iter().zip(species.iter().cycle()) {
            host.call(&Call::new("pets", "select", json!({"player": player.id, "pet": entry["id"]})))?;
        }
        take_events(&mut host)?;
        Ok(Self { host, crowd })
    }

    fn read_events(&mut self) -> Result<()> {
        for event in self.host.take_events() {
            check_for_trouble(&event)?;
            if event.name() == "update"
                && let Some(at) = event.fields().get("at")
            {
                self.crowd.follow(&event.fields()["id"], at);
            }
        }
        Ok(())
    }
}

/// A step is told whether it must note where the pets are, for the check. Such steps aren't timed.
fn sampler(
    mut game: Game,
    ticks: usize,
    mut step: impl FnMut(&mut Game, bool) -> Result<()> + 'static,
) -> Result<Sampler> {
    let mut play = move |game: &mut Game, steps: usize, is_for_check: bool| {
        let mut seconds = 0.0;
        for _ in 0..steps {
            game.crowd.walk();
            seconds += timed(&mut || step(game, is_for_check))?;
        }
        Result::Ok(seconds / steps as f64)
    };
    play(&mut game, SETTLING_TICKS, true)?;
    Ok(Box::new(move || {
        play(&mut game, 1, false)?;
        let seconds = play(&mut game, ticks, false)?;
        play(&mut game, 1, true)?;
        game.crowd.check_pets_keep_up()?;
        Ok(vec![("tick_ms", seconds * 1e3), ("ns_per_pet", seconds * 1e9 / game.crowd.players.len() as f64)])
    }))
}
