//! A whole tick, with the real guests and their limits on.

use criterion::Criterion;
use petwright::{Action, Call, Compiler, Host, Spawn};
use serde_json::json;

const PLAYERS: u32 = 10_000;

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
    criterion.final_summary();
    println!("peak memory: {}", peak_memory().unwrap_or("unknown on this system".into()));
}
