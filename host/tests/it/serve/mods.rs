//! A mods folder that changes while the world runs.

use tempfile::TempDir;

use super::recording::assert_replays;
use super::*;
use crate::charges::costly_bytes;
use crate::cli::petwright;
use crate::mods::{PUPPETS_GRANTS, assert_has, guest, named, put, settings, with_mods};

/// A server with one player, that records itself.
struct Session {
    server: Server,
    tab: Tab,
    folder: TempDir,
}

impl Session {
    fn start(mut scenario: Value, mods: &[(&str, Vec<u8>)], flags: &[&str]) -> Self {
        scenario["mods"] = "mods".into();
        scenario["entities"] = json!([{"id": "ana", "kind": "player"}]);
        Self::start_in(with_mods(scenario, mods), flags)
    }

    fn start_in(folder: TempDir, flags: &[&str]) -> Self {
        let args = [&["s.json", "--record", "day.json", "--trace", "live.jsonl"], flags].concat();
        let server = Server::start(folder.path(), &args);
        Self { tab: server.tab(), server, folder }
    }

    fn put(&self, file: &str, bytes: impl AsRef<[u8]>) {
        put(self.folder.path(), &format!("mods/{file}"), bytes);
    }

    fn set(&self, entries: Value) {
        self.put("mods.json", entries.to_string());
    }

    fn remove(&self, file: &str) {
        std::fs::remove_file(self.folder.path().join("mods").join(file)).unwrap();
    }

    /// Waits until just these guests run, and the troubles are one for each of these texts.
    #[track_caller]
    fn until(&mut self, guests: &[&str], troubles: &[&str]) {
        self.tab.until(|heard| {
            let mut running: Vec<_> = heard.status["guests"].as_array().unwrap().iter().collect();
            running.sort_by_key(|guest| guest.as_str());
            let shown = &heard.status["troubles"];
            json!(running) == json!(guests)
                && shown.as_object().unwrap().len() == troubles.len()
                && troubles.iter().all(|trouble| shown.to_string().contains(trouble))
        });
    }

    #[track_caller]
    fn until_count(&mut self, keys: Value, count: usize) {
        self.tab.until(|heard| heard.events.count(keys.clone()) >= count);
    }

    /// Stops it, and replays it with no mods folder. Returns the live trace, and all that was said.
    #[track_caller]
    fn finish(self) -> (Trace, String, TempDir) {
        let (status, said) = self.server.stop("TERM");
        assert_eq!(status, Some(0), "{said}");
        let path = |name: &str| self.folder.path().join(name);
        std::fs::rename(path("mods"), path("away")).unwrap();
        assert_replays(self.folder.path(), "day.json", 0);
        std::fs::rename(path("away"), path("mods")).unwrap();
        let text = std::fs::read_to_string(path("live.jsonl")).unwrap();
        (Trace(text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()), said, self.folder)
    }
}

fn states(trace: &Trace, guest: &str) -> Value {
    trace.column(json!({"event": "guest", "guest": guest}), "state")
}

fn version(name: &str, version: &str) -> Vec<u8> {
    guest(json!({"name": name, "version": version}))
}

#[test]
fn adding_replacing_and_removing_a_file_take_effect_and_a_broken_one_leaves_what_ran() {
    let mut session = Session::start(json!({}), &[("a.wasm", named("ant")), ("x.wasm", b"half".into())], &[]);
    session.until(&["ant"], &["not started: this is not a WebAssembly file"]);
    session.remove("x.wasm");

    // Only a replay could know of its claim at the start, and mustn't warn of it.
    let claims = json!([{"pattern": {"kind": "dodo"}, "priority": 1}]);
    let bee = guest(json!({"name": "bee", "claims": claims}));
    session.set(json!({"bee": {"allow": ["claim"]}}));
    session.put("b.wasm", &bee[..bee.len() / 2]);
    session.until(&["ant"], &["not started: this wasm is damaged or cut short"]);
    session.put("b.wasm", &bee);
    session.until(&["ant", "bee"], &[]);

    for (bytes, trouble) in [
        (b"half".to_vec(), "keeps its old build: this is not a WebAssembly file"),
        (guest(json!({"name": "ant", "grants": ["blocks"]})), "allow ant blocks"),
        (guest(json!({"name": "ant", "requires": {"lib": "*"}})), "`ant` requires `lib`"),
        (named("life"), "belongs to a built-in guest"),
    ] {
        session.put("a.wasm", bytes);
        session.until(&["ant", "bee"], &[trouble]);
    }
    session.put("a.wasm", version("ant", "2.0.0"));
    session.until(&["ant", "bee"], &[]);

    session.put("0.wasm", version("ant", "6.6.6"));
    session
        .until(&["ant", "bee"], &["not started, so its guest keeps its old build: mods/a.wasm is the guest `ant` too"]);
    session.remove("0.wasm");
    session.until(&["ant", "bee"], &[]);
    session.remove("b.wasm");
    session.until(&["ant"], &[]);

    let (trace, said, _) = session.finish();
    assert_eq!(states(&trace, "ant"), json!(["loaded", "reloaded"]));
    assert_eq!(states(&trace, "bee"), json!(["loaded", "unloaded"]));
    assert_eq!(said.matches("x.wasm").count(), 1, "{said}");
    assert_has(&said, &["mods/a.wasm: keeps its old build", "the guest bee is unloaded"]);
}

#[test]
fn editing_the_settings_takes_effect_and_a_broken_edit_leaves_what_ran() {
    let rogue = ("r.wasm", std::fs::read(wasm_of("rogue")).unwrap());
    let entry = |lines: u32| {
        json!({"rogue": {"allow": ["blocks", "spawn", "entities", "store"],
            "config": {"do": "log"}, "limits": {"log_lines": lines}}})
    };
    let mut session = Session::start(json!({}), &[rogue], &["--config", "rogue.in=start"]);
    session.until(&[], &["allow rogue"]);
    session.set(entry(2));
    session.until(&["rogue"], &[]);
    session.set(entry(5));
    session.until_count(json!({"text": "hello"}), 7);

    session.put("mods.json", "{\"rogue\": {\"enabled\": flase}}");
    session.until(&["rogue"], &["mods.json:1:23"]);
    session.put("a.wasm", named("ant"));
    session.until(&["ant", "rogue"], &["its last good state stays in force"]);
    session.set(entry(5));
    session.until(&["ant", "rogue"], &[]);

    // A broken file is no way to keep a grant.
    session.put("r.wasm", "half");
    session.until(&["ant", "rogue"], &["keeps its old build"]);
    assert_eq!(petwright(session.folder.path(), &["mods", "mods", "revoke", "rogue", "spawn"]).status, 0);
    session.until(&["ant"], &["not started"]);
    assert_eq!(petwright(session.folder.path(), &["mods", "mods", "disable", "ant"]).status, 0);
    session.until(&[], &["not started"]);

    let (trace, ..) = session.finish();
    assert_eq!(states(&trace, "rogue"), json!(["loaded", "reloaded", "unloaded"]));
    assert_eq!(trace.count(json!({"text": "hello"})), 7);
}

#[test]
fn a_build_that_will_not_start_is_tried_once_and_new_limits_apply_to_the_old_one() {
    let puppet = |start: &str| bytes_playing("puppet", &json!({"name": "p", "start": start}));
    let allowed = json!({"p": {"allow": PUPPETS_GRANTS}});
    let mut session = Session::start(json!({}), &[("p.wasm", puppet("refuse")), settings(allowed)], &[]);
    session.until(&[], &["not today"]);
    session.put("a.wasm", named("ant"));
    session.until(&["ant"], &["not today"]);
    session.put("p.wasm", puppet(""));
    session.until(&["ant", "p"], &[]);
    session.put("p.wasm", puppet("refuse"));
    session.until(&["ant", "p"], &["keeps its old build: the guest `p` won't start: not today"]);
    session.remove("a.wasm");
    session.until(&["p"], &["not today"]);

    let spawn = |id: &str| json!({"do": "call", "guest": "p", "command": "obey", "args": [{"spawn": {"id": id, "kind": "cow", "bound": false}}]});
    session.tab.act(spawn("first"));
    session.set(json!({"p": {"allow": PUPPETS_GRANTS, "config": {"x": 1}, "limits": {"deny": ["spawn"]}}}));
    session.until(&["p"], &["unknown key `x`"]);
    session.tab.is_refused(spawn("second"), "operator has withheld");

    let (trace, ..) = session.finish();
    assert_eq!(states(&trace, "p"), json!(["loaded", "restarted", "reloaded"]));
}

#[test]
fn dependents_follow_what_they_require() {
    let app = |range: &str| guest(json!({"name": "app", "requires": {"lib": range}}));
    let mut session = Session::start(json!({}), &[("app.wasm", app("^1"))], &[]);
    session.until(&[], &["`app` requires `lib`, which isn't loaded"]);
    session.put("lib.wasm", version("lib", "1.0.0"));
    session.until(&["app", "lib"], &[]);
    session.put("lib.wasm", version("lib", "2.0.0"));
    session.until(&["app", "lib"], &["`app` requires `lib` ^1, and its version is 2.0.0"]);
    session.put("app.wasm", app("^2"));
    session.until(&["app", "lib"], &[]);
    session.remove("lib.wasm");
    session.until(&[], &["`app` requires `lib`, which isn't loaded"]);

    let (trace, ..) = session.finish();
    assert_eq!(states(&trace, "lib"), json!(["loaded", "reloaded", "unloaded"]));
    assert_eq!(states(&trace, "app"), json!(["loaded", "unloaded", "loaded", "unloaded"]));
}

#[test]
fn a_mod_that_a_listed_guest_requires_stays_and_so_do_the_mods_of_a_folder_that_has_gone() {
    let scenario = json!({"guests": ["app.wasm"], "mods": "mods", "entities": [{"id": "ana", "kind": "player"}]});
    let folder = with_mods(scenario, &[("lib.wasm", named("lib")), ("a.wasm", named("ant"))]);
    put(folder.path(), "app.wasm", guest(json!({"name": "app", "requires": {"lib": "*"}})));
    let mut session = Session::start_in(folder, &[]);
    let [here, away] = ["mods", "away"].map(|name| session.folder.path().join(name));
    std::fs::rename(&here, &away).unwrap();
    session.until(&["ant", "app", "lib"], &["no such folder"]);
    std::fs::rename(&away, &here).unwrap();
    session.remove("lib.wasm");
    session.until(&["ant", "app", "lib"], &["`lib` can't be unloaded, as `app` requires it"]);
    assert_eq!(states(&session.finish().0, "ant"), json!(["loaded"]));
}

#[test]
fn a_mod_that_comes_late_may_name_its_own_species_in_its_config() {
    let schema = json!({"type": "object", "properties": {"pet": {"type": "string", "format": "species"}}});
    let mut session = Session::start(json!({}), &[settings(json!({"ant": {"config": {"pet": "Ant"}}}))], &[]);
    session.put("a.wasm", guest(json!({"name": "ant", "species": {"ant": {}}, "config": schema})));
    session.until(&["ant"], &[]);
    session.finish();
}

#[test]
fn a_recording_denies_a_mod_all_that_was_not_allowed_and_a_kept_world_goes_on_with_its_mods() {
    let files = [
        ("a.wasm", guest(json!({"name": "ant", "grants": ["spawn"]}))),
        ("b.wasm", guest(json!({"name": "bee", "grants": ["spawn"]}))),
        settings(json!({"ant": {"allow": ["spawn", "clicks"], "limits": {"entities": 9}}})),
    ];
    let flags = ["--world", "w", "--limit", "bee.entities=1"];
    let (.., folder) = Session::start(json!({}), &files, &flags).finish();
    let mut session = Session::start_in(folder, &flags);
    session.until(&["ant"], &["allow bee spawn"]);
    let (.., folder) = session.finish();

    let recording: Value = serde_json::from_slice(&std::fs::read(folder.path().join("day.json")).unwrap()).unwrap();
    let denied = ["blocks", "entities", "store", "claim", "redefine"];
    assert_eq!(recording["limits"], json!({"ant": {"entities": 9, "deny": denied}}));
    assert!(recording["restore"].is_string());
}

#[test]
fn a_listed_guest_with_no_time_limit_gets_5000_ms_and_a_mod_that_comes_late_250() {
    let spinner = |name| costly_bytes(json!({"name": name, "grants": []}));
    let scenario = json!({"guests": ["listed.wasm"], "mods": "mods", "limits": {"listed": {"fuel": 1e15}},
        "entities": [{"id": "ana", "kind": "player"}]});
    let folder = with_mods(scenario, &[settings(json!({"late": {"limits": {"fuel": 1e15}}}))]);
    put(folder.path(), "listed.wasm", spinner("listed"));
    let mut session = Session::start_in(folder, &[]);
    session.put("late.wasm", spinner("late"));
    session.until(&["late", "listed"], &[]);
    for (guest, error) in [("late", "time limit of 250 ms"), ("listed", "time limit of 5000 ms")] {
        session.tab.is_refused(json!({"do": "call", "guest": guest, "command": "spin"}), error);
    }
}

#[test]
fn undoing_limits_that_a_mod_could_not_start_on_brings_it_back() {
    let entry = |limits| json!({"p": {"allow": PUPPETS_GRANTS, "limits": limits}});
    let files = [("p.wasm", bytes_playing("puppet", &json!({"name": "p"}))), settings(entry(json!({})))];
    let mut session = Session::start(json!({}), &files, &[]);
    session.set(entry(json!({"fuel": 10})));
    session.until_count(json!({"state": "quarantined"}), 1);
    session.set(entry(json!({})));
    session.until_count(json!({"state": "reloaded"}), 1);
}

#[test]
fn a_mod_that_faults_as_it_starts_is_taken_out_again() {
    let mut session = Session::start(json!({}), &[settings(json!({"p": {"allow": PUPPETS_GRANTS}}))], &[]);
    session.put("p.wasm", bytes_playing("puppet", &json!({"name": "p", "start": "panic"})));
    session.until(&[], &["not started: the guest `p` faulted as it started"]);
    session.put("p.wasm", bytes_playing("puppet", &json!({"name": "p"})));
    session.until(&["p"], &[]);
}

#[test]
fn a_mod_whose_file_is_broken_can_be_disabled_and_its_entry_is_no_slip() {
    let mut session = Session::start(json!({}), &[("ant.wasm", named("ant")), ("ape.wasm", named("ants"))], &[]);
    session.put("ant.wasm", "half");
    session.until(&["ant", "ants"], &["keeps its old build"]);
    let edit = |session: &Session, verb| petwright(session.folder.path(), &["mods", "mods", verb, "ant"]).status;
    assert_eq!(edit(&session, "enable"), 0);
    session.put("bee.wasm", named("bee"));
    session.until(&["ant", "ants", "bee"], &["keeps its old build"]);
    assert_eq!(edit(&session, "disable"), 0);
    session.tab.until(|heard| heard.events.count(json!({"guest": "ant", "state": "unloaded"})) == 1);
}

#[test]
fn a_mod_is_judged_by_the_grants_that_it_now_has() {
    let attribute = json!({"holds": {"type": "text", "default": "x".repeat(4096)}});
    let wordy = guest(json!({"name": "ant", "attributes": {"a": attribute, "b": attribute}}));
    let mut session = Session::start(json!({}), &[("a.wasm", named("ant"))], &[]);
    session.put("a.wasm", wordy);
    session.until(&["ant"], &["without the grant `redefine`"]);
    session.set(json!({"ant": {"allow": ["redefine"]}}));
    session.until(&["ant"], &[]);
    session.set(json!({}));
    session.until(&["ant"], &["without the grant `redefine`"]);

    let (.., folder) = session.finish();
    let recording: Value = serde_json::from_slice(&std::fs::read(folder.path().join("day.json")).unwrap()).unwrap();
    let last_reload = recording["steps"].as_array().unwrap().iter().rfind(|step| step["do"] == "reload").unwrap();
    assert!(last_reload["limits"]["deny"].as_array().unwrap().contains(&json!("redefine")));
}

/// Beside a harmless mod, one with so much fuel that only the clock can stop its `spin`.
fn with_a_slow_mod(mut limits: Value) -> Session {
    limits["fuel"] = json!(1e15);
    let files = [
        ("a.wasm", named("ant")),
        ("c.wasm", costly_bytes(json!({"grants": []}))),
        settings(json!({"costly": {"limits": limits}})),
    ];
    Session::start(json!({}), &files, &[])
}

fn spin() -> Value {
    json!({"do": "call", "guest": "costly", "command": "spin"})
}

#[test]
fn a_slow_mod_is_stopped_named_in_a_warning_and_first_in_the_table() {
    let Session { server, mut tab, folder: _folder } = with_a_slow_mod(json!({}));
    tab.is_refused(spin(), "it went over its time limit of 250 ms");
    tab.until(|heard| {
        heard.profile["rows"][0]["cells"][0][1].as_str().is_some_and(|ms| ms.parse().unwrap_or(0) >= 250)
    });
    assert_eq!(tab.heard.profile["figures"][0], "time, ms");
    let guests: Vec<_> = tab.heard.profile["rows"].as_array().unwrap().iter().map(|row| &row["guest"]).collect();
    assert_eq!(guests, ["costly", "ant"]);

    // A busy machine may have had its one warning for this minute already.
    eventually("the slow mod is named", || {
        tab.ask(spin()).unwrap_err();
        tab.wait(20);
        server.said().contains("too long. The slowest guest is `costly`")
    });
}

#[test]
fn a_recording_says_from_where_a_time_limit_makes_it_inexact() {
    let Session { server, mut tab, folder } = with_a_slow_mod(json!({"time_ms": 300}));
    for _ in 0..2 {
        tab.wait(2);
        tab.is_refused(spin(), "time limit");
    }
    tab.wait(2);
    server.stop_cleanly();
    let first_fault = &tab.heard.events.column(json!({"state": "faulted"}), "tick")[0];
    let warning =
        format!("from tick {first_fault}, this may differ from the live run: the guest `costly` ran out of time");
    assert_has(&petwright(folder.path(), &["run", "day.json"]).stderr, &[&warning]);
}
