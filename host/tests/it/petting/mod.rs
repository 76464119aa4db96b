//! The petting engine, through the real guest, with real consumers.

mod commands;
mod hooks;
mod registry;
mod sessions;
mod sync;

use crate::support::*;

/// Ana and Bo, a rabbit that is in reach of both, and these consumers.
fn yard(consumers: Value) -> Sim {
    let puppets = consumers.as_array().unwrap().iter().map(|part| puppet(part.clone()));
    let mut sim = Sim::new(puppets.chain([built_in("petting")]).map(|plugin| (plugin, json!({}))));
    populate(&mut sim);
    sim
}

fn populate(sim: &mut Sim) {
    sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({}));
    sim.spawn("bo", "player", [2.5, 0.0, 2.5], json!({}));
    sim.spawn("bun", "rabbit", [2.5, 0.0, 0.5], json!({}));
    sim.events();
}

/// The yard, with rabbits pettable.
fn hutch(consumers: Value) -> Sim {
    let mut sim = yard(consumers);
    run(&mut sim, "RegisterPettableNpc", json!(["rabbit"]));
    sim
}

#[track_caller]
fn run(sim: &mut Sim, command: &str, args: Value) -> Value {
    run_as(sim, "scenario", command, args)
}

/// Runs a command with the version put in front.
#[track_caller]
fn run_as(sim: &mut Sim, owner: &str, command: &str, mut args: Value) -> Value {
    args.as_array_mut().unwrap().insert(0, 2.into());
    sim.call_as(owner, "petting", command, args).unwrap()
}

#[track_caller]
fn tap(sim: &mut Sim, patter: &str, target: &str) -> Value {
    run(sim, "ApplyPet", json!([patter, target]))["code"].clone()
}

/// The sessions' events since the last look, as `tick event patter detail source`.
fn story(sim: &mut Sim) -> Vec<String> {
    let events = sim.events().0.into_iter().filter(|event| event["event"].as_str().unwrap().starts_with("pet-"));
    let tell = |event: Value| {
        let words = ["event", "patter", "mode", "reason", "source"].map(|key| event[key].as_str().map(String::from));
        format!("{} {}", event["tick"], words.into_iter().flatten().collect::<Vec<_>>().join(" "))
    };
    events.map(tell).collect()
}

/// The handlers that have run since the last look, by name or key.
fn ran(sim: &mut Sim) -> Vec<String> {
    let events = sim.events().0;
    let names =
        events.iter().map(|event| if event["event"] == "hook" { &event["name"] } else { &event["about"]["key"] });
    names.filter_map(Value::as_str).map(String::from).collect()
}
