//! What a guest can't do without each grant, each tried beside the built-in guests.

mod attributes;
mod claims;
mod clicks;
mod random_calls;
mod redefining;
mod spawning;

use petwright::{Compiler, Grant, Host, HostBuilder, Limits, Plugin};

use crate::support::*;

const EVERY_GRANT: [Grant; 7] =
    [Grant::Blocks, Grant::Spawn, Grant::Entities, Grant::Store, Grant::Claim, Grant::Redefine, Grant::Clicks];
const NEAR_ANA: [f64; 3] = [1.5, 0.0, 1.5];

/// A guest with this manifest. It is named `aaa` unless that says otherwise, so it is loaded and asked first.
fn meddler(additions: Value) -> Plugin {
    let mut manifest = json!({"name": "aaa", "config": {}, "commands": {"*": {}}});
    manifest.as_object_mut().unwrap().extend(additions.as_object().unwrap().clone());
    COMPILER.compile(&bytes_playing("meddler", &manifest)).unwrap()
}

fn claim_on(pattern: Value) -> Value {
    json!([{"pattern": pattern, "priority": -100}])
}

fn denying(grants: &[Grant]) -> Limits {
    let mut limits = Limits::default();
    limits.deny = grants.into();
    limits
}

fn with_the_built_in() -> HostBuilder {
    Compiler::built_in_names().fold(Host::builder(), |builder, name| builder.guest(built_in(name), json!({})))
}

/// A player and her dog, and these guests, all started together.
fn home(guests: &[&Plugin], denied: &[Grant]) -> Sim {
    let mut builder = with_the_built_in().world("overworld", "grass").world("nether", "ash");
    for &guest in guests {
        builder = builder.guest(guest.clone(), json!({})).limits(guest.name(), denying(denied));
    }
    let mut sim = Sim { host: builder.build().unwrap() };
    sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({"permissions": ["petwright.*"]}));
    sim.spawn("rex", "wolf", [2.5, 0.0, 0.5], json!({"owner": "ana", "hunger": 80}));
    sim
}

fn load(sim: &mut Sim, guest: &Plugin, denied: &[Grant]) {
    sim.host.set_limits(guest.name(), denying(denied));
    sim.host.load(guest.clone(), json!({})).unwrap();
}

/// A new host with the same world, and only these guests.
fn restored(sim: &Sim, guests: &[&Plugin], denied: &[Grant]) -> Sim {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("world.snapshot");
    sim.host.snapshot().save(&file).unwrap();
    let mut builder = Host::builder().restore(petwright::Snapshot::open(&file).unwrap());
    for &guest in guests {
        builder = builder.guest(guest.clone(), json!({})).limits(guest.name(), denying(denied));
    }
    Sim { host: builder.build().unwrap() }
}

/// Returns `done`, or the error that the guest got.
fn tell(sim: &mut Sim, guest: &str, order: Value) -> String {
    sim.call(guest, "obey", json!([order])).unwrap()[0].as_str().unwrap().into()
}

#[track_caller]
fn assert_done(sim: &mut Sim, order: Value) {
    assert_eq!(tell(sim, "aaa", order), "done");
}

#[track_caller]
fn assert_needs(sim: &mut Sim, order: Value, grant: &str) {
    let told = tell(sim, "aaa", order.clone());
    assert!(told.contains(&format!("needs the grant `{grant}`")), "{order}: {told}");
}

fn drives(sim: &mut Sim, guest: &str, id: &str) -> bool {
    tell(sim, guest, json!(["attempt", id, "target", null, {}])) == "done"
}

fn warnings_of(sim: &mut Sim, grant: &str) -> usize {
    let events = sim.events();
    let warnings = events.all(json!({"event": "log", "level": "warn"}));
    warnings.iter().filter(|line| line["text"].as_str().unwrap().contains(&format!("`{grant}`"))).count()
}

#[test]
fn a_manifest_needs_claim_and_redefine_only_for_what_is_not_its_own() {
    let imp = json!({"imp": {"like": "wolf"}});
    for (manifest, needed) in [
        (json!({"species": imp, "claims": claim_on(json!({"kind": "Imp", "baby": true})), "blocks": {"mat": {}}}), ""),
        (json!({"species": imp, "claims": claim_on(json!({"any": [{"kind": {"any": ["imp"]}}]}))}), ""),
        (json!({"species": imp, "claims": claim_on(json!({"any": [{"kind": "imp"}, {"baby": true}]}))}), "claim"),
        (json!({"species": imp, "claims": claim_on(json!({"kind": "wolf"}))}), "claim"),
        (json!({"claims": claim_on(json!({}))}), "claim"),
        (json!({"species": {"wolf": {}}, "claims": claim_on(json!({"kind": "wolf"}))}), "claim redefine"),
        (json!({"blocks": {"minecraft:Grass": {"shape": "open"}}}), "redefine"),
        (json!({"blocks": {"oak_planks": {}}, "grants": ["clicks"]}), "redefine clicks"),
    ] {
        let plugin = COMPILER.compile(&bare(&manifest)).unwrap();
        let names: Vec<_> = petwright::internal::needed_grants(&plugin).iter().map(Grant::to_string).collect();
        assert_eq!(names.join(" "), needed, "{manifest}");
    }
}

/// A guest that only declares things, which is far quicker to compile.
fn bare(manifest: &Value) -> Vec<u8> {
    let mut manifest = manifest.clone();
    manifest["name"] = "aaa".into();
    crate::containment::bare_guest("", "", &manifest.to_string())
}

#[test]
fn a_guest_with_nothing_allowed_leaves_the_others_events_as_they_are() {
    let hunger = json!({"holds": {"type": "number", "min": 0, "max": 100, "default": 100}, "for": {}});
    let greedy = meddler(json!({
        "claims": claim_on(json!({})),
        "attributes": {"hunger": hunger},
        "species": {"wolf": {"speed": 0.1}},
        "blocks": {"grass": {"shape": "open"}, "stone": {"shape": "open"}},
    }));
    let orders = json!({"orders": [["set", "rex", "hunger", 100], ["remove", "rex"]]});
    let (told, complaints) = crate::containment::beside_the_built_in(&greedy, orders, denying(&EVERY_GRANT));
    assert!(!told.unwrap().to_string().contains("done"));
    for grant in ["entities", "claim", "redefine"] {
        assert!(complaints.contains(&format!("`{grant}`")), "{grant}: {complaints}");
    }
}
