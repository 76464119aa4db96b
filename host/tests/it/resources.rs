//! Hosts that are short of stack or of address space.

use petwright::{Compiler, Plugin};

use crate::support::*;

const ENDLESS: u64 = 1_000_000;

pub fn greedy(name: &str) -> Vec<u8> {
    bytes_playing("greedy", &json!({"name": name, "commands": {"*": {}}}))
}

fn on_a_stack_of<T: Send>(kib: usize, work: impl FnOnce() -> T + Send) -> T {
    std::thread::scope(|scope| {
        std::thread::Builder::new().stack_size(kib << 10).spawn_scoped(scope, work).unwrap().join().unwrap()
    })
}

fn pair(compiler: &Compiler) -> [Plugin; 2] {
    ["asker", "asked"].map(|name| compiler.compile(&greedy(name)).unwrap())
}

/// The asker's reply in a new host, and each fault as its guest and its error.
fn outcome_of(guests: &[Plugin; 2], command: &str, depths: Value) -> (Option<Value>, Value) {
    let mut sim = Sim::new(guests.clone().map(|guest| (guest, json!({}))));
    sim.spawn("rex", "wolf", [0.5, 0.0, 0.5], json!({}));
    sim.call("asked", "register", Value::Null).unwrap();
    let reply = sim.call("asker", command, depths).ok();
    let events = sim.events();
    let faults = events.all(json!({"state": "faulted"}));
    (reply, faults.iter().map(|fault| json!([fault["guest"], fault["error"]])).collect())
}

fn deepest(mut succeeds: impl FnMut(u64) -> bool) -> u64 {
    let mut reached = 0;
    let mut too_deep = ENDLESS;
    while too_deep - reached > 1 {
        let depth = reached.midpoint(too_deep);
        if succeeds(depth) {
            reached = depth;
        } else {
            too_deep = depth;
        }
    }
    reached
}

/// How deep a guest gets alone, as it asks, and as it answers one that is as deep as can be.
fn reach(guests: &[Plugin; 2]) -> [u64; 3] {
    let succeeds = |command, depths| outcome_of(guests, command, depths) == (Some(json!(true)), json!([]));
    let alone = deepest(|depth| succeeds("descend", json!([depth])));
    let asking = deepest(|depth| succeeds("ask", json!([depth, 0])));
    let answering = deepest(|depth| succeeds("ask", json!([asking, depth])));
    [alone, asking, answering]
}

#[test]
fn guests_have_the_same_stack_whatever_the_threads_and_running_out_is_their_fault() {
    let usual = on_a_stack_of(16 << 10, || reach(&pair(&COMPILER)));
    // A frame is well under 128 bytes, so this is what 512 KiB holds at the least.
    assert!(usual.iter().all(|&depth| depth > 4096), "{usual:?}");
    for kib in [512, 1024, 2048] {
        on_a_stack_of(kib, || {
            let guests = pair(&Compiler::new().unwrap());
            assert_eq!(reach(&guests), usual, "{kib} KiB");
            let fault_of = |guest| (None, json!([[guest, "it went over its stack limit"]]));
            assert_eq!(outcome_of(&guests, "descend", json!([ENDLESS])), fault_of("asker"));
            assert_eq!(outcome_of(&guests, "ask", json!([usual[1], ENDLESS])), fault_of("asked"));
        });
    }
}

#[test]
fn the_tour_plays_on_the_stack_that_an_embedder_is_told_to_have() {
    let tour = workspace().join("scenarios/tour.json");
    let outcome = on_a_stack_of(512, || runner().open(tour).unwrap().play(&mut Vec::new()));
    assert!(outcome.passed(), "{outcome:#?}");
}

#[cfg(target_os = "linux")]
mod under_ulimit {
    use tempfile::TempDir;

    use super::*;
    use crate::cli::{folder_of, petwright, petwright_after};
    use crate::containment::bare_guest;

    const OUT_OF_MEMORY: &str = "the host can't get memory from the system";

    fn folder_with(scenario: Value) -> TempDir {
        let folder = folder_of(&[("a.json", scenario)]);
        for name in ["asker", "asked"] {
            std::fs::write(folder.path().join(format!("{name}.wasm")), greedy(name)).unwrap();
        }
        folder
    }

    fn call(guest: &str, command: &str, args: Value) -> Value {
        json!({"do": "call", "guest": guest, "command": command, "args": args})
    }

    #[test]
    fn a_small_stack_changes_nothing_in_a_run() {
        let [_, asking, _] = on_a_stack_of(16 << 10, || reach(&pair(&COMPILER)));
        let steps = [call("asked", "register", Value::Null), call("asker", "ask", json!([asking, ENDLESS]))];
        let folder = folder_with(json!({"guests": ["./asker.wasm", "./asked.wasm"], "steps": steps}));
        let args = ["run", "a.json", "--trace", "-"];
        let ran = petwright_after("ulimit -s 1024", folder.path(), &args);
        assert_eq!(ran.status, 1, "{}", ran.stderr);
        assert!(ran.stdout.contains("it went over its stack limit"), "{}", ran.stdout);
        assert_eq!(ran.stdout, petwright(folder.path(), &args).stdout);
    }

    #[test]
    fn the_tour_is_the_same_in_4_gb_of_address_space() {
        let args = ["run", "--tour", "--trace", "-"];
        let ran = petwright_after("ulimit -v 4000000", workspace(), &args);
        assert_eq!(ran.status, 0, "{}", ran.stderr);
        assert!(ran.stdout == petwright(workspace(), &args).stdout);
    }

    #[test]
    fn memory_that_the_system_refuses_costs_nothing_and_is_not_blamed_on_the_guest() {
        let pages_in_3_gib = json!([3 << 14]);
        let mut refused = call("asker", "grow", pages_in_3_gib.clone());
        refused["returns"] = false.into();
        let mut granted = call("asker", "grow", json!([2000]));
        granted["returns"] = true.into();
        let mut own_trap = call("asker", "trap", Value::Null);
        own_trap["fails"] = "unreachable".into();
        let mut starved = call("asker", "grow-or-trap", pages_in_3_gib);
        starved["fails"] = OUT_OF_MEMORY.into();
        let fault = json!({"do": "expect-event", "event": "guest", "has": {"state": "faulted"}});
        let folder = folder_with(json!({
            "guests": ["./asker.wasm"],
            "limits": {"asker": {"memory_mib": 4000}},
            "steps": [refused, refused, granted, own_trap, fault, starved, fault],
        }));
        let ran = petwright_after("ulimit -v 2000000", folder.path(), &["run", "a.json"]);
        assert_eq!(ran.status, 0, "{}{}", ran.stdout, ran.stderr);
    }

    #[test]
    fn a_guest_that_there_is_no_room_to_load_is_not_called_faulty() {
        let folder = folder_of(&[]);
        let many_memories = bare_guest(&"(memory 1)".repeat(90), "", r#"{"name": "bare"}"#);
        std::fs::write(folder.path().join("g.wasm"), many_memories).unwrap();
        assert_eq!(petwright(folder.path(), &["check", "g.wasm"]).status, 0);
        let ran = petwright_after("ulimit -v 2000000", folder.path(), &["check", "g.wasm"]);
        assert_eq!(ran.status, 2);
        assert!(ran.stderr.contains(OUT_OF_MEMORY) && !ran.stderr.contains("faulted"), "{}", ran.stderr);
    }
}
