//! A whole tick, with the real guests and their limits on.

use criterion::Criterion;
use petwright::{Action, Call, Compiler, Host, Spawn};
use serde_json::json;

const PLAYERS: u32 = 10_000;
const LIVING_PETS: usize = 10_000;

/// Players 12 blocks apart on open ground, each walking far off in a direction of their own, with a pet.
fn walking_players() -> Host {
    let pets = Compiler::new().and_then(|compiler| compiler.built_in("pets")).expect("the guest compiles");
    let mut host = Host::builder().guest(pets, json!({})).build().expect("the host starts");
    let mut species = Vec::new();
    for number in 0..PLAYERS {
        let (who, x, z) = (format!("p{number}"), f64::from(number % 100) * 12.0, f64::from(number / 100) * 12.0);
        let attributes = [("permissions".to_owned(), json!(["petwright.pet.*"]))].into_iter().collect();
        let player =
            Spawn { id: who.clone(), kind: "player".into(), at: [x, 0.0, z].into(), attributes, ..Spawn::default() };
        host.apply(&Action::Spawn(player)).expect("the player joins");
        if species.is_empty() {
            let menu = host.call(&Call::new("pets", "menu", json!({"player": who}))).expect("there is a menu");
            species.extend(menu["pets"].as_array().into_iter().flatten().map(|entry| entry["id"].clone()));
        }
        let pet = &species[number as usize % species.len()];
        host.call(&Call::new("pets", "select", json!({"player": who, "pet": pet}))).expect("the pet appears");
        let (sin, cos) = f64::from(number).sin_cos();
        host.apply(&Action::Walk { who, to: [x + 1e6 * cos, 0.0, z + 1e6 * sin].into(), speed: None })
            .expect("the way is clear");
    }
    host
}

/// Houses 24 blocks apart, each with furniture and five pets whose needs are at every level. The owner of
/// every fourth house is out walking, with the dog and the parrot following.
fn living_pets() -> Host {
    const KINDS: [&str; 5] = ["wolf", "parrot", "cat", "fox", "rabbit"];
    const FURNITURE: [&str; 7] =
        ["food_bowl", "water_bowl", "pet_bed", "pet_bed", "litter_box", "cat_tree", "bird_perch"];
    let life = Compiler::new().and_then(|compiler| compiler.built_in("life")).expect("the guest compiles");
    let mut host = Host::builder().guest(life, json!({})).build().expect("the host starts");
    let mut act = |step| host.apply(&Action::from_json(step).expect("it is an action")).expect("it can be done");
    for house in 0..LIVING_PETS / KINDS.len() {
        let (owner, x, z, is_out) = (format!("p{house}"), house % 50 * 24, house / 50 * 24, house % 4 == 0);
        act(json!({"do": "spawn", "id": owner, "kind": "player", "at": [x, 0, z]}));
        for (index, block) in FURNITURE.into_iter().enumerate() {
            let state = if block.ends_with("bowl") { json!({"servings": 64}) } else { json!({}) };
            act(json!({"do": "place", "block": block, "at": [x + index, 0, z + 4], "state": state}));
        }
        for (index, kind) in KINDS.into_iter().enumerate() {
            let level = |stride: usize| 15 + (house * KINDS.len() + index) * stride % 83;
            act(json!({
                "do": "spawn", "id": format!("{owner}-{kind}"), "kind": kind, "at": [x + index, 0, z + 2],
                "owner": owner, "order": if is_out && index < 2 { "follow" } else { "roam" },
                "energy": level(7), "hunger": level(11), "thirst": level(13), "bladder": 100 - level(17),
            }));
        }
        if is_out {
            act(json!({"do": "walk", "who": owner, "to": [1e6, 0, z]}));
        }
    }
    // Past the rush of the first seconds, when every pet chooses at once.
    (0..200).for_each(|_| host.tick());
    host.take_events();
    host
}

fn peak_memory() -> Option<String> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.lines().find_map(|line| line.strip_prefix("VmHWM:"))?.trim().into())
}

fn bench_ticks(criterion: &mut Criterion, name: &str, build: fn() -> Host) {
    let mut host = None;
    criterion.bench_function(name, |bencher| {
        let host = host.get_or_insert_with(build);
        bencher.iter(|| {
            host.tick();
            // A guest that had faulted would be quick for the wrong reason.
            assert!(
                host.take_events().iter().all(|event| event.name() != "log" && !event.fields().contains_key("error"))
            );
        });
    });
}

fn main() {
    let mut criterion = Criterion::default().configure_from_args();
    bench_ticks(&mut criterion, "10,000 walking players with cosmetic pets", walking_players);
    bench_ticks(&mut criterion, "10,000 living pets", living_pets);
    criterion.final_summary();
    println!("peak memory: {}", peak_memory().unwrap_or("unknown on this system".into()));
}
