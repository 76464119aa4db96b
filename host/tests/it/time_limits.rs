//! `time_ms`, and the figures that say who is slow. A limit is either far over what the work takes, or far under.

use std::collections::BTreeSet;
use std::time::Duration;

use petwright::{Compiler, Limits};

use crate::charges::{COSTLY, prepared, run, worst_of};
use crate::cli::petwright;
use crate::containment::beside_the_built_in_doing;
use crate::mods::assert_has;
use crate::support::*;

const OVER_TIME: &str = "it went over its time limit of 500 ms (`time_ms`)";

/// So much fuel that only the clock can stop it.
fn only_time(time_ms: u64) -> Limits {
    let mut limits = Limits::default();
    limits.fuel = u64::MAX;
    limits.time_ms = Some(time_ms);
    limits
}

#[test]
fn a_guest_that_outstays_its_time_faults_and_the_others_go_on() {
    let misdeed = |sim: &mut Sim| {
        sim.host.set_limits("costly", only_time(500));
        sim.call("costly", "spin", Value::Null)
    };
    let (reply, complaints) = beside_the_built_in_doing(&COSTLY, json!({}), Limits::default(), &misdeed);
    assert_fails(reply, OVER_TIME);
    assert_eq!(complaints.matches("faulted").count(), 2, "the fault, and the call that failed: {complaints}");
}

#[test]
fn time_in_imports_requests_and_standing_work_counts() {
    for (case, times) in [
        ("world.find-blocks: in rock", u32::MAX),
        ("requests.send: large results", 5000),
        ("rules.guard: wide patterns, and their attempts", 15_000),
    ] {
        let mut sim = prepared();
        sim.host.set_limits("costly", only_time(500));
        run(&mut sim, case, times).ok();
        assert_eq!(sim.events().column(json!({"state": "faulted"}), "error"), json!([OVER_TIME]), "{case}");
        sim.wait(1);
        assert_eq!(sim.events().column(json!({"event": "guest"}), "state"), json!(["restarted"]), "{case}");
    }
}

#[test]
fn time_runs_out_in_the_middle_of_an_import() {
    let mut sim = prepared();
    sim.host.set_limits("costly", only_time(500));
    assert_fails(sim.call("costly", "long search", Value::Null), OVER_TIME);
    // The whole search is three times this.
    let host_work = worst_of(&mut sim, "costly").host_work;
    assert!(host_work < 5_000_000_000, "{host_work}");
}

#[test]
fn a_slow_answer_counts_against_the_guest_that_gives_it() {
    let mut sim = prepared();
    sim.host.set_limits("other", only_time(1500));
    sim.host.set_limits("costly", only_time(1400));
    run(&mut sim, "registry.ask: one that never answers, refused", 2).unwrap();
    assert_eq!(sim.events().column(json!({"state": "faulted"}), "guest"), json!(["other"]));
    assert!(worst_of(&mut sim, "other").time >= Duration::from_millis(1500));
}

#[test]
fn with_no_time_limit_or_0_only_fuel_stops_a_guest() {
    for time_ms in [None, Some(0)] {
        let mut sim = Sim::new([(COSTLY.clone(), json!({}))]);
        let mut limits = Limits::default();
        limits.fuel = 100_000_000;
        limits.time_ms = time_ms;
        sim.host.set_limits("costly", limits);
        assert_fails(sim.call("costly", "spin", Value::Null), "fuel limit");
    }
}

#[test]
fn a_profile_gives_the_mean_and_the_worst_tick_and_starts_afresh_when_taken() {
    let mut sim = prepared();
    run(&mut sim, "plain loop", 100).unwrap();
    sim.wait(5);
    run(&mut sim, "world.now", 10_000).unwrap();
    sim.wait(5);
    let profiles = sim.host.take_profiles();
    let [costly, other] = &profiles[..] else { panic!("{profiles:#?}") };
    assert_eq!((&*costly.guest, &*other.guest, costly.ticks), ("costly", "other", 10));
    assert!(costly.worst.fuel > 500_000 && other.worst.fuel < 5000, "{profiles:#?}");
    assert_eq!(costly.worst.host_work / 100_000, 40);
    assert_eq!(costly.mean.host_work / 10_000, 40);
    assert!(costly.mean.time < costly.worst.time);
    assert!(costly.mean.memory > 15_000_000 && other.worst.memory < 5_000_000, "{profiles:#?}");

    sim.wait(1);
    assert!(worst_of(&mut sim, "costly").fuel < 5000);
}

#[test]
fn run_prints_a_profile_when_asked_and_the_trace_is_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let [plain, profiled] = [&[][..], &["--profile"]]
        .map(|flags| petwright(folder.path(), &[&["run", "--tour", "--trace", "-"], flags].concat()));
    assert_eq!((plain.status, profiled.status), (0, 0));
    assert!(plain.stdout == profiled.stdout);
    assert!(!plain.stderr.contains("host work"));

    let table: Vec<_> = profiled.stderr.lines().skip_while(|line| !line.starts_with("each tick")).collect();
    assert_has(table[0], &["time, ms", "fuel", "host work", "memory, MiB"]);
    assert_eq!(table[1].split_whitespace().collect::<Vec<_>>(), ["mean", "worst"].repeat(4));
    let rows: Vec<Vec<_>> = table[2..6].iter().map(|row| row.split_whitespace().collect()).collect();
    assert_eq!(rows.iter().map(|row| row[0]).collect::<BTreeSet<_>>(), Compiler::built_in_names().collect());
    assert!(rows.iter().all(|row| row.len() == 9 && row[4] != "0" && row[8] != "0.0"), "{table:#?}");
}
