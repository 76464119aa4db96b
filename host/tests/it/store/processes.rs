//! Real processes. Each is this test binary started again, running [`game_server`] on the library's API.

use std::io::{BufRead, BufReader, Lines, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use petwright::Snapshot;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng;

use super::*;
use crate::guests::obey;

on_each!([sqlite, mariadb] [a_change_in_one_process_reaches_the_pet_in_another, what_was_reported_saved_outlasts_a_kill]);

const ROLE: &str = "PETWRIGHT_TEST_GAME_SERVER";

/// Ana plays on a server that takes her commands from stdin, and prints its events and the state of her pet.
/// Given a snapshot's path, it also counts in the store and in a row, and saves, as fast as it can.
fn game_server(location: &str, snapshot: Option<&str>) -> ! {
    let (sender, commands) = std::sync::mpsc::channel();
    std::thread::spawn(move || {
        std::io::stdin().lines().for_each(|line| sender.send(line.unwrap()).unwrap());
        std::process::exit(0)
    });
    let mut sim = ana_on(&Store::open(location).unwrap());
    sim.stored("a", "count");
    println!();
    loop {
        for line in commands.try_iter() {
            let (command, args): (String, Value) = serde_json::from_str(&line).unwrap();
            sim.ana(&command, args);
        }
        sim.host.sync();
        sim.host.tick();
        sim.events().0.iter().for_each(|event| println!("{event}"));
        println!("{}", json!(sim.host.state("ana/pet")));
        let Some(file) = snapshot else {
            std::thread::sleep(Duration::from_millis(50));
            continue;
        };
        obey(&mut sim, "a", json!([{"add": ["count", 1]}, {"set_row": ["padding", "x".repeat(20_000)]}])).unwrap();
        sim.host.snapshot().save(file).unwrap();
    }
}

struct Process {
    child: Child,
    lines: Lines<BufReader<ChildStdout>>,
}

impl Process {
    fn start(location: &str, snapshot: Option<&str>) -> Self {
        let entry = "store::processes::sqlite::a_change_in_one_process_reaches_the_pet_in_another";
        let mut child = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", entry, "--nocapture"])
            .env(ROLE, json!([location, snapshot]).to_string())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        Self { lines: BufReader::new(child.stdout.take().unwrap()).lines(), child }
    }

    fn tell(&mut self, command: &str, args: Value) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{}", json!([command, args])).unwrap();
    }

    fn output(&mut self) -> impl Iterator<Item = Value> {
        self.lines.by_ref().filter_map(|line| serde_json::from_str(&line.unwrap()).ok())
    }

    #[track_caller]
    fn until(&mut self, key: &str, value: &str) -> Value {
        self.output().take(5000).find(|line| line[key] == value).unwrap_or_else(|| panic!("`{key}` never was {value}"))
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn a_change_in_one_process_reaches_the_pet_in_another(place: &Place) {
    if let Ok(role) = std::env::var(ROLE) {
        let (location, snapshot): (String, Option<String>) = serde_json::from_str(&role).unwrap();
        game_server(&location, snapshot.as_deref());
    }
    let [mut lobby, mut survival] = [(); 2].map(|()| Process::start(&place.location, None));
    lobby.tell("select", json!({"pet": "fox"}));
    survival.until("name", "Fox");
    survival.tell("edit", json!({"custom_name": "Biscuit 🦊"}));
    assert_eq!(lobby.until("name", "Biscuit 🦊")["kind"], "fox");
}

fn what_was_reported_saved_outlasts_a_kill(place: &Place) {
    let folder = TempDir::new().unwrap();
    let (file, mut random) = (folder.path().join("world.snapshot"), Pcg32::new(7, 7));
    for _ in 0..6 {
        let mut process = Process::start(&place.location, file.to_str());
        let first = process.until("event", "saved");
        std::thread::sleep(Duration::from_micros(random.next_u64() % 40_000 + 5_000));
        eventually(|| file.exists());
        process.child.kill().unwrap();
        let last = process.output().filter(|line| line["event"] == "saved").last().unwrap_or(first);

        let kept = server(&Store::open(&place.location).unwrap()).stored("a", "count");
        assert!(kept.as_u64().unwrap() >= last["version"].as_u64().unwrap(), "{kept} are there, after {last}");
        let restored = Host::builder().restore(Snapshot::open(&file).unwrap()).build().unwrap();
        assert!(restored.state("ana").is_some());
    }
}
