//! Misbehaving guests, each run beside the built-in ones, from inside a tokio task.

use std::sync::LazyLock;

use petwright::{Compiler, Event, Grant, Host, Limits, Plugin};

use crate::support::*;

static ROGUE: LazyLock<Plugin> = LazyLock::new(|| COMPILER.open(wasm_of("rogue")).unwrap());

/// The defaults, scaled down so that reaching them is quick.
fn modest() -> Limits {
    let mut limits = Limits::default();
    (limits.fuel, limits.memory_mib, limits.entities, limits.state_mib, limits.entries) =
        (200_000_000, 64, 2000, 4, 500);
    limits
}

/// What is done once the rogue has loaded.
pub type Misdeed<'a> = dyn Fn(&mut Sim) -> Result<Value, petwright::Error> + 'a;

/// Ten seconds of a household. Returns the rogue's reply to a command, and every event.
fn household(rogue: Option<(&Plugin, Value, Limits, &Misdeed)>) -> (Option<Result<Value, petwright::Error>>, Trace) {
    let builder =
        Compiler::built_in_names().fold(Host::builder(), |builder, name| builder.guest(built_in(name), json!({})));
    let mut sim = Sim { host: builder.build().unwrap() };
    sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({"permissions": ["petwright.*"]}));
    sim.spawn("rex", "wolf", [2.5, 0.0, 0.5], json!({"owner": "ana", "hunger": 20}));
    sim.spawn("ember", "lavae", [-3.5, 0.0, 0.5], json!({"owner": "ana"}));
    sim.act(json!({"do": "place", "block": "food_bowl", "at": [9, 0, 0], "state": {"servings": 3}}));
    sim.fill("stone", [5, 0, -4], [5, 2, 4]);
    sim.call("pets", "select", json!({"player": "ana", "pet": "creeper"})).unwrap();
    crate::charges::add_far_terrain(&mut sim);
    let reply = rogue.map(|(plugin, config, limits, misdeed)| {
        sim.host.set_limits(plugin.name(), limits);
        sim.host.load(plugin.clone(), config).unwrap();
        misdeed(&mut sim)
    });
    let play = move || {
        sim.act(json!({"do": "use", "who": "ana", "on": "rex"}));
        sim.act(json!({"do": "attempt", "what": "damage", "target": "ember"}));
        sim.act(json!({"do": "walk", "who": "ana", "to": [12.5, 0, 0.5]}));
        sim.wait(200);
        let mut events = sim.events().0;
        let states = sim.host.states().map(|state| state.to_json());
        events.extend(states.filter(|state| state["kind"] != "cow" && state["id"] != "giant"));
        events.extend(sim.host.stop().events.iter().map(Event::to_json));
        Trace(events)
    };
    (reply, in_a_tokio_task(play))
}

/// Checks that the others' events are what they are without the rogue, and that the trace stays small.
/// Returns its reply, and all that was said against it.
#[track_caller]
pub fn beside_the_built_in(
    plugin: &Plugin,
    config: Value,
    limits: Limits,
) -> (Result<Value, petwright::Error>, String) {
    beside_the_built_in_doing(plugin, config, limits, &|sim| sim.call(plugin.name(), "go", Value::Null))
}

#[track_caller]
pub fn beside_the_built_in_doing(
    plugin: &Plugin,
    config: Value,
    limits: Limits,
    misdeed: &Misdeed,
) -> (Result<Value, petwright::Error>, String) {
    static UNDISTURBED: LazyLock<Trace> = LazyLock::new(|| household(None).1);
    let (reply, trace) = household(Some((plugin, config.clone(), limits, misdeed)));
    let (its, others): (Vec<_>, Vec<_>) = trace.0.into_iter().partition(|event| event["guest"] == plugin.name());
    assert!(
        UNDISTURBED.count(json!({"event": "pet-start"})) == 1 && UNDISTURBED.count(json!({"activity": "eat"})) == 1
    );
    assert!(others == UNDISTURBED.0, "{config}: {:?}", others.iter().zip(&UNDISTURBED.0).find(|(a, b)| a != b));
    assert!(its.len() < 70_000, "{config}");
    let complaints = its.iter().filter(|event| event["level"] == "warn" || event.get("error").is_some());
    (reply.unwrap(), complaints.map(Value::to_string).collect())
}

#[track_caller]
fn contained(config: Value, limits: Limits) -> (Result<Value, petwright::Error>, String) {
    beside_the_built_in(&ROGUE, config, limits)
}

#[test]
fn a_guest_that_runs_away_in_any_export_is_faulted_by_name() {
    for export in ["start", "stop", "tick", "handle", "call", "call-back", "reply"] {
        for (mischief, limit) in [
            ("loop", "fuel limit of"),
            ("pester", "fuel limit of"),
            ("recurse", "stack limit"),
            ("grow", "memory limit of 64 MiB"),
            ("trap", "unreachable"),
        ] {
            let mut limits = modest();
            limits.fuel = 5_000_000;
            let (_, complaints) = contained(json!({"in": export, "do": mischief}), limits);
            assert!(
                complaints.contains("faulted") && complaints.contains(limit),
                "{mischief} in {export}: {complaints}"
            );
        }
    }
}

#[test]
fn a_flood_meets_a_quota_that_names_the_guest_and_the_limit() {
    for (mischief, limit) in [
        ("log", "`rogue` is over its limit of 100 log lines"),
        ("spawns", "`rogue` is over its limit of 2000 entities"),
        ("entries", "`rogue` is over its limit of 500 entries"),
        ("hooks", "`rogue` is over its limit of 64 entries under one topic"),
        ("guards", "`rogue` is over its limit of 64 guards"),
        ("subscriptions", "`rogue` is over its limit of 64 subscriptions"),
        ("tables", "`rogue` is over its limit of 8 tables"),
        ("rows", "`rogue` is over its limit of 4 MiB"),
        ("store", "`rogue` is over its limit of 4 MiB"),
        ("names", "`rogue` is over its limit of 4 MiB"),
        ("blocks", "`rogue` is over its limit of 8192 new block states"),
        ("sounds", "events in a tick"),
        ("requests", "`rogue` is over the limit of 100"),
        ("searches", "share of path searches"),
        ("huge list", "limit of 16 MiB"),
    ] {
        let (_, complaints) = contained(json!({"in": "tick", "do": mischief}), modest());
        assert!(complaints.contains(limit), "{mischief}: {}", &complaints[..complaints.len().min(400)]);
    }
}

#[test]
fn a_huge_result_is_refused() {
    assert_fails(contained(json!({"do": "long string"}), modest()).0, "`rogue` returned more than the limit");
    assert_fails(
        contained(json!({"do": "huge string"}), modest()).0,
        "`rogue` faulted: it went over its limit of 16 MiB",
    );
}

#[test]
fn every_import_refuses_nonsense_and_the_guest_lives_on() {
    assert_eq!(contained(json!({"do": "nonsense"}), modest()).0.unwrap(), json!({"accepted": [], "refused": 225}));
}

#[test]
fn a_guest_cannot_reach_past_its_own_without_a_grant() {
    let mut limits = modest();
    limits.deny = vec![Grant::Blocks, Grant::Spawn, Grant::Entities, Grant::Store];
    let (reply, complaints) = contained(json!({"do": "trespass"}), limits);
    let [entities, blocks, spawn, store] =
        ["entities", "blocks", "spawn", "store"].map(|grant| format!("`rogue` needs the grant `{grant}`"));
    let expected = [
        "doesn't drive `rex`",
        "doesn't drive `ana/pet`",
        "another guest's attribute",
        "the game's alone",
        &entities,
        &entities,
        &entities,
        &entities,
        &entities,
        &blocks,
        &blocks,
        &spawn,
        &spawn,
        &store,
    ];
    let told: Vec<String> = serde_json::from_value(reply.unwrap()).unwrap();
    assert!(
        told.len() == expected.len() && told.iter().zip(expected).all(|(told, expected)| told.contains(expected)),
        "{told:#?}"
    );
    assert_eq!(complaints.matches("withheld").count(), 4);
}

#[test]
fn a_scenario_sets_limits_and_withholds_grants() {
    let select = json!({"do": "call", "guest": "pets", "command": "select", "args": {"player": "ana", "pet": "cat"}, "fails": "`spawn`"});
    let ana = json!({"id": "ana", "kind": "player", "permissions": ["petwright.*"]});
    check(
        json!({"limits": {"Pets": {"fuel": 5e8, "Memory MiB": "64", "deny": ["Spawn"]}}, "entities": [ana], "steps": [select]}),
    );
    let starved = json!({"limits": {"pets": {"fuel": 10}}, "steps": []});
    // Once as the host starts, and once as it stops.
    assert_eq!(play_with(&mut runner(), &starved).0.faults.len(), 2);
    for (limits, hint) in [(json!({"pest": {}}), "`pets`"), (json!({"pets": {"deny": ["block"]}}), "`blocks`")] {
        let error =
            runner().read("a.json", json!({"limits": limits, "steps": []}).to_string().as_bytes()).err().unwrap();
        assert!(error.message.contains(hint), "{error}");
    }
}

/// A core module whose `declare` has this body and returns this manifest, with the WIT of a guest that exports only `lifecycle`.
pub fn bare_guest(extra: &str, body: &str, manifest: &str) -> Vec<u8> {
    let (imports, extra) = if extra.starts_with("(import") { (extra, "") } else { ("", extra) };
    let text = format!(
        r#"(module {imports} (memory (export "memory") 9) (data (i32.const 64) "{}") {extra}
            (func (export "cabi_realloc") (param i32 i32 i32 i32) (result i32) i32.const 32)
            (func (export "petwright:plugin/lifecycle@1.0.0#declare") (result i32)
                {body} (i32.store (i32.const 0) (i32.const 64)) (i32.store (i32.const 4) (i32.const {})) i32.const 0)
            (func (export "petwright:plugin/lifecycle@1.0.0#start") (param i32 i32 i32 i32) (result i32) i32.const 8)
            (func (export "petwright:plugin/lifecycle@1.0.0#stop") (param i32 i32) (result i32) i32.const 8))"#,
        manifest.bytes().map(|byte| format!("\\{byte:02x}")).collect::<String>(),
        manifest.len(),
    );
    let mut resolve = wit_parser::Resolve::default();
    resolve.push_dir(crate::frozen::fixture("v1/guests/source/wit")).unwrap();
    let package = resolve
        .push_str("bare.wit", "package test:bare; world bare { export petwright:plugin/lifecycle@1.0.0; }")
        .unwrap();
    let (mut module, world) = (wat::parse_str(text).unwrap(), resolve.select_world(&[package], None).unwrap());
    wit_component::embed_component_metadata(&mut module, &resolve, world, wit_component::StringEncoding::UTF8).unwrap();
    module
}

#[test]
fn a_guest_that_runs_away_before_it_starts_never_loads() {
    let name = r#"{"name": "bare"}"#;
    let mut sim = Sim::new([(COMPILER.compile(&bare_guest("", "", name)).unwrap(), json!({}))]);
    sim.wait(2);
    assert_eq!(sim.events().column(json!({"guest": "bare"}), "state"), json!(["loaded"]));

    let grow_table = "(loop $l (drop (table.grow $t (ref.null func) (i32.const 1000000))) br $l)";
    let names: Value = (0..65).map(|n| (format!("a{n}"), json!({"holds": {"type": "flag"}}))).collect();
    for (bytes, why) in [
        (bare_guest("(func $s (loop $l br $l)) (start $s)", "", name), "fuel limit"),
        (bare_guest("", "(loop $l br $l)", name), "fuel limit"),
        (bare_guest("(table $t 1 funcref)", grow_table, name), "memory limit"),
        (bare_guest("(memory 3000) (memory 3000)", "", name), "memory limit"),
        (bare_guest("", "", &json!({"name": "bare", "attributes": names}).to_string()), "limit of 64"),
        (bare_guest("", "", r#"{"name": "bare", "grnats": []}"#), "did you mean `grants`?"),
    ] {
        assert_fails(COMPILER.compile(&bytes), why);
    }
}

#[test]
fn a_growth_that_fails_is_neither_charged_nor_refunded() {
    let compile = |extra, body: &str| COMPILER.compile(&bare_guest(extra, body, r#"{"name": "bare"}"#));
    let must_fail = |growth: &str| format!("(if (i32.ne {growth} (i32.const -1)) (then unreachable))").repeat(10);
    let within_limit = "(if (i32.eq (memory.grow (i32.const 3000)) (i32.const -1)) (then unreachable))";
    let capped = "(memory $capped 1 2) (table $t 1 2 funcref)";
    for growth in [
        "(memory.grow $capped (i32.const 1000))",
        "(memory.grow $capped (i32.const 60000))",
        "(memory.grow (i32.const 70000))",
        "(table.grow $t (ref.null func) (i32.const 3000000))",
    ] {
        let failures = must_fail(growth);
        compile(capped, &format!("{failures} {within_limit}")).unwrap_or_else(|error| panic!("{growth}: {error}"));
        assert_fails(compile(capped, &format!("{within_limit} {failures} {within_limit}")), "memory limit");
    }
}

#[test]
fn a_guest_cannot_declare_a_name_that_the_host_has_or_may_come_to_have() {
    let declaring = |additions: Value| {
        let mut manifest = json!({"name": "bare"});
        manifest.as_object_mut().unwrap().extend(additions.as_object().unwrap().clone());
        COMPILER.compile(&bare_guest("", "", &manifest.to_string()))
    };
    let each_use_of = |name: &str| {
        [
            json!({"attributes": {name: {"holds": {"type": "flag"}}}}),
            json!({"species": {name: {}}}),
            json!({"blocks": {name: {}}}),
            json!({"blocks": {"bowl": {"state": {name: 0}}}}),
            json!({"events": {name: {}}}),
            json!({"events": {"ate": {"keys": [name]}}}),
        ]
    };
    for additions in each_use_of("bare:mood").into_iter().chain(each_use_of("petwright_mood")) {
        declaring(additions).unwrap();
    }
    for additions in each_use_of("petwright:mood").into_iter().chain(each_use_of("minecraft:PetWright:mood")) {
        assert_fails(declaring(additions), "`petwright:` is kept for the host");
    }
    assert_fails(declaring(json!({"name": "Petwright"})), "is the host's");
    for event in ["spawn", "state", "scenario", "sky", "Species", "hide"] {
        assert_fails(declaring(json!({"events": {event: {}}})), "is the host's");
    }
}

#[test]
fn a_file_that_will_not_load_says_why_in_plain_words() {
    let importing = |name: &str| format!(r#"(component (import "{name}" (instance (export "dance" (func)))))"#);
    for (text, why) in [
        ("(module)".into(), "it must export `cabi_realloc`"),
        ("(component)".into(), "is no guest"),
        (
            "(component (type $r (resource (rep i32))) (core func (canon resource.new $r)))".into(),
            "resources of its own",
        ),
        (importing("acme:game/disco"), "imports `acme:game/disco`, which this host lacks"),
        (importing("petwright:plugin/motion@1.3.0"), "WIT 1.3.0, which is newer than this host's 1.1.0"),
    ] {
        assert_fails(COMPILER.compile(&wat::parse_str(text).unwrap()), why);
    }
}
