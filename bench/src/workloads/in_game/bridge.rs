//! The step of `embedded`, from a game on the far side of the bridge. Only the server's CPU is counted.

use std::path::Path;

use bench_common::worker::{Result, Sampler};
use serde_json::{Value, json};

use super::crowd::Crowd;
use super::session::{Session, updates};
use crate::workloads::cosmetic::SETTLING_TICKS;

pub fn prepare(built: &Path, pets: usize, ticks: usize) -> Result<Sampler> {
    let mut session = Session::open(built)?;
    let mut crowd = Crowd::new(pets);
    session.send_in_batches(&crowd.opening().iter().map(Value::to_string).collect::<Vec<_>>())?;
    session.give_pets(pets)?;
    play(&mut session, &mut crowd, SETTLING_TICKS)?;

    Ok(Box::new(move || {
        let seconds = session.timed(|session| play(session, &mut crowd, ticks))? / ticks as f64;
        crowd.check_pets_keep_up()?;
        Ok(vec![("tick_ms", seconds * 1e3), ("ns_per_pet", seconds * 1e9 / pets as f64)])
    }))
}

fn play(session: &mut Session, crowd: &mut Crowd, steps: usize) -> Result<()> {
    for _ in 0..steps {
        crowd.walk();
        let moves = crowd.players.iter().map(|player| json!({"who": player.id, "to": player.at, "yaw": player.yaw}));
        let action = json!({"do": "move", "entities": moves.collect::<Value>()});
        for (id, at) in updates(&session.exchange(&[action.to_string()], 1)?) {
            crowd.follow(id, at);
        }
    }
    Ok(())
}
