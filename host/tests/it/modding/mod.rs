//! What the host gives a mod that builds on other guests: their events, deaths, forms, looks and an entity's own traits.

mod catalogue;
mod deaths;
mod forms;
mod listening;
mod traits;

use crate::guests::obey;
use crate::support::*;

const ORIGIN: [f64; 3] = [0.5, 0.0, 0.5];

fn listener(event: &str, pattern: Value) -> petwright::Plugin {
    modder(json!({"name": "ear"}), json!([{"listen": [event, pattern]}]))
}

fn world_of<const N: usize>(guests: [petwright::Plugin; N]) -> Sim {
    Sim::new(guests.map(|guest| (guest, json!({}))))
}

/// The events that modders have been told of since the last look.
fn told(sim: &mut Sim) -> Vec<Value> {
    sim.events().all(json!({"event": "heard", "what": "event"})).into_iter().map(|line| line["about"].clone()).collect()
}
