//! The workloads, and what those of a whole host share. Each fails if its work wasn't really done.

pub mod bedtime;
pub mod cosmetic;
pub mod follow;
mod ground;
pub mod in_game;
pub mod lead;
pub mod living;
pub mod loading;
pub mod petting;
pub mod scenario;
pub mod shut_in;
pub mod snapshot;
pub mod yard;

use bench_common::worker::{Figures, Result, Sampler, timed};
use petwright::{Compiler, Event, Host, Place, Spawn};
use serde_json::{Value, json};

pub use self::ground::Ground;
use crate::memory;

fn host_with(guest: &str) -> Result<Host> {
    Ok(Host::builder().guest(Compiler::with_cache(None)?.built_in(guest)?, json!({})).build()?)
}

/// The corner of the `index`th of `count` plots, which are laid out in a square.
fn plot(index: usize, count: usize, width: f64) -> [f64; 3] {
    let side = count.isqrt().max(1);
    [(index % side) as f64 * width, 0.0, (index / side) as f64 * width]
}

fn offset([x, y, z]: [f64; 3], by: [f64; 3]) -> [f64; 3] {
    [x + by[0], y + by[1], z + by[2]]
}

fn distance(a: [f64; 3], b: [f64; 3]) -> f64 {
    a.iter().zip(b).map(|(a, b)| (a - b).powi(2)).sum::<f64>().sqrt()
}

fn spawn(host: &mut Host, id: &str, kind: &str, at: [f64; 3], attributes: Value) -> Result<()> {
    let mut spawn = Spawn::new(id, kind, at);
    spawn.attributes = serde_json::from_value(attributes)?;
    host.apply(&spawn.into())?;
    take_events(host)
}

fn fill(host: &mut Host, block: &str, at: [f64; 3], to: [f64; 3], state: Value) -> Result<()> {
    let mut place = Place::new(block, at);
    (place.to, place.state) = (Some(to.into()), serde_json::from_value(state)?);
    host.apply(&place.into())?;
    take_events(host)
}

fn read(host: &Host, id: &str, key: &str) -> Result<Value> {
    let state = host.state(id).ok_or_else(|| format!("`{id}` isn't there"))?;
    Ok(state.get(key).cloned().unwrap_or_default())
}

fn position(host: &Host, id: &str) -> Result<[f64; 3]> {
    Ok(serde_json::from_value(read(host, id, "at")?)?)
}

/// About a hundred of the indices below `count`, evenly spread.
fn spot_checks(count: usize) -> impl Iterator<Item = usize> {
    (0..count).step_by((count / 100) | 1)
}

pub fn take_events(host: &mut Host) -> Result<()> {
    host.take_events().iter().try_for_each(check_for_trouble)
}

/// A guest that had faulted or been refused would be quick for the wrong reason.
fn check_for_trouble(event: &Event) -> Result<()> {
    let is_trouble = match event.name() {
        "log" => true,
        "guest" | "call" => event.fields().contains_key("error"),
        _ => false,
    };
    if is_trouble { Err(event.to_json().to_string().into()) } else { Ok(()) }
}

fn advance(host: &mut Host, ticks: usize) -> Result<()> {
    (0..ticks).try_for_each(|_| {
        host.tick();
        take_events(host)
    })
}

/// Runs `settle`, which adds the pets and lets them settle, and returns how many bytes each one took.
fn bytes_per_pet(pets: usize, settle: impl FnOnce() -> Result<()>) -> Result<f64> {
    memory::release_free_memory();
    let before = memory::resident()?;
    settle()?;
    Ok((memory::resident()? - before) / pets as f64)
}

/// Times a run of ticks, with their events taken, after one that warms the caches.
fn tick_figures(host: &mut Host, ticks: usize, pets: usize, bytes_per_pet: f64) -> Result<Figures> {
    advance(host, 1)?;
    let seconds = timed(&mut || advance(host, ticks))? / ticks as f64;
    Ok(vec![("tick_ms", seconds * 1e3), ("ns_per_pet", seconds * 1e9 / pets as f64), ("bytes_per_pet", bytes_per_pet)])
}
