//! Rough chunks over the bridge, a few to an exchange. Only the server's CPU is counted.

use std::path::Path;

use bench_common::worker::{Result, Sampler};
use serde_json::json;

use super::rough_land::{Chunk, RoughLand, forget, surface};
use super::session::Session;

pub fn prepare(built: &Path, chunks: usize, exchanges: usize) -> Result<Sampler> {
    let mut session = Session::open(built)?;
    let land = RoughLand::new();
    let rows: Vec<Vec<Chunk>> = (0..exchanges as i32).map(|z| (0..chunks as i32).map(|x| [x, z]).collect()).collect();
    let batches: Vec<Vec<String>> =
        rows.iter().map(|row| row.iter().map(|&chunk| land.send(chunk)).collect()).collect();
    let count = (chunks * exchanges) as f64;
    let bytes = batches.iter().flatten().map(String::len).sum::<usize>() as f64;

    Ok(Box::new(move || {
        let seconds =
            session.timed(|session| batches.iter().try_for_each(|batch| session.exchange(batch, 0).map(drop)))?;
        check_can_be_walked(&mut session)?;
        for row in &rows {
            session.exchange(&row.iter().copied().map(forget).collect::<Vec<_>>(), 0)?;
        }
        Ok(vec![("chunk_ms", seconds * 1e3 / count), ("chunk_kib", bytes / count / 1024.0)])
    }))
}

/// A `walk` fails unless there is a path.
fn check_can_be_walked(session: &mut Session) -> Result<()> {
    let on_ground = |x: i32, z: i32| [f64::from(x) + 0.5, f64::from(surface(x, z)), f64::from(z) + 0.5];
    let actions = [
        json!({"do": "spawn", "id": "surveyor", "kind": "player", "at": on_ground(2, 2)}),
        json!({"do": "walk", "who": "surveyor", "to": on_ground(13, 13)}),
        json!({"do": "remove", "who": "surveyor"}),
    ];
    session.exchange(&actions.map(|action| action.to_string()), 0).map(drop)
}
