//! The cosmetic pets, through the real guest.

mod bans;
mod catalogue;
mod editor;
mod lifetime;
mod movement;
mod safeguards;

use crate::support::*;

const HOME: [f64; 3] = [0.5, 0.0, 0.5];
const PET: &str = "ana/pet";

/// Ana, who may have any pet, and has none yet.
fn ana(config: Value) -> Sim {
    let mut sim = Sim::new([(built_in("pets"), config)]);
    sim.spawn("ana", "player", HOME, json!({"permissions": ["petwright.pet.*"]}));
    sim
}

fn ana_with(species: &str) -> Sim {
    let mut sim = ana(json!({}));
    ask(&mut sim, "select", json!({"pet": species})).unwrap();
    sim.events();
    sim
}

/// Ana runs a command herself.
fn ask(sim: &mut Sim, command: &str, args: Value) -> Result<Value, petwright::Error> {
    sim.call_by("ana", "pets", command, args)
}

fn menu(sim: &mut Sim) -> Vec<Value> {
    ask(sim, "menu", json!({})).unwrap()["pets"].as_array().unwrap().clone()
}

fn catalogue() -> Vec<String> {
    menu(&mut ana(json!({}))).iter().map(|entry| entry["id"].as_str().unwrap().into()).collect()
}
