use petwright::{Grant, Host, Limits};

use super::*;
use crate::cli::{folder_of, petwright};

fn toys(looks: Value) -> Value {
    let squeak = json!({"description": "Squeak\u{1b}[2J", "args": {"type": "object"}, "permission": "toys.squeak"});
    json!({
        "name": "toys", "species": {"toys:corgi": {"like": "wolf"}}, "blocks": {"Toys:Ball": {}}, "items": ["toys:bone"],
        "commands": {"squeak": squeak, "*": {}}, "looks": looks,
    })
}

#[test]
fn the_catalogue_has_the_loaded_guests_commands_names_and_looks() {
    let corgi = json!({"plan": "Beast", "colours": {"coat": "#F80"}, "extras": ["wings"]});
    let looks = json!({"species": {"toys:corgi": corgi}, "blocks": {"toys:ball": {"label": "<b>", "shape": "ball"}}});
    let mut sim = world_of([modder(toys(looks), json!([]))]);
    let catalogue = sim.host.catalogue();
    let squeak = json!({
        "guest": "toys", "command": "squeak", "description": "Squeak\u{1b}[2J", "args": {"type": "object"},
        "permission": "toys.squeak",
    });
    let obey = json!({"guest": "toys", "command": "obey", "description": null, "args": null, "permission": null});
    let looks = json!({
        "species": {"toys:corgi": {"plan": "beast", "colours": {"coat": "#ff8800"}, "extras": ["wings"]}},
        "blocks": {"toys:ball": {"label": "<b>", "shape": "ball"}},
        "items": {},
    });
    let wanted = json!({"commands": [obey, squeak], "blocks": ["toys:ball"], "items": ["toys:bone"], "looks": looks});
    assert_eq!(catalogue, wanted);

    sim.host.unload("toys").unwrap();
    assert_eq!(sim.host.catalogue(), world_of([]).host.catalogue());
}

#[test]
fn a_look_that_makes_no_sense_is_refused() {
    let corgi = |look: Value| json!({"species": {"toys:corgi": look}});
    let ball = |look: Value| json!({"blocks": {"toys:ball": look}});
    for (looks, error) in [
        (corgi(json!({"plan": "beest"})), "did you mean `beast`?"),
        (corgi(json!({"colors": {}})), "did you mean `colours`?"),
        (corgi(json!({"colours": {"coat": "red;x"}})), "`red;x`"),
        (corgi(json!({"markings": [{"kind": "spots"}]})), "`colour` is missing"),
        (ball(json!({"colour": "#12345"})), "`#12345`"),
        (ball(json!({"label": "x".repeat(65)})), "1 to 64 characters"),
        (ball(json!({"shape": "sphere"})), "`ball`"),
        (json!({"blocks": {"toys:bal": {}}}), "unknown block `toys:bal`; did you mean `Toys:Ball`?"),
        (json!({"species": {"toys:drake": {}}}), "unknown species `toys:drake`"),
    ] {
        let outcome = try_modder(toys(looks.clone()), json!([])).and_then(|plugin| Host::check(&plugin));
        let outcome = outcome.map_err(|error| error.to_string());
        assert!(outcome.as_ref().is_err_and(|found| found.contains(error)), "{looks}: {outcome:?}");
    }
}

#[test]
fn a_look_for_what_is_anothers_needs_redefine_and_then_wins() {
    let coat = |colour: &str| json!({"colours": {"coat": colour}});
    let author = || modder(toys(json!({"species": {"toys:corgi": coat("#111111")}})), json!([]));
    let repainted = json!({"toys:corgi": coat("#222222"), "wolf": coat("#333333")});
    let painter = || modder(json!({"name": "zpaint", "looks": {"species": repainted}}), json!([]));
    assert_eq!(world_of([author(), painter()]).host.catalogue()["looks"]["species"], repainted);

    let mut limits = Limits::default();
    limits.deny = vec![Grant::Redefine];
    let builder = Host::builder().guest(painter(), json!({})).guest(author(), json!({}));
    let mut sim = Sim { host: builder.limits("zpaint", limits.clone()).limits("toys", limits).build().unwrap() };
    assert_eq!(sim.host.catalogue()["looks"]["species"], json!({"toys:corgi": coat("#111111")}));
    assert_eq!(sim.events().column(json!({"event": "log"}), "guest"), json!(["zpaint"]));
}

#[test]
fn check_prints_descriptions_as_plain_text() {
    let folder = folder_of(&[]);
    let part = json!({"manifest": toys(json!({"items": {"toys:bone": {}}})), "opening": []});
    std::fs::write(folder.path().join("toys.wasm"), bytes_playing("modder", &part)).unwrap();
    let printed = petwright(folder.path(), &["check", "toys.wasm"]).stdout;
    assert!(printed.contains("squeak: Squeak") && printed.contains("looks      toys:bone"), "{printed}");
    assert!(!printed.contains('\u{1b}') && !printed.contains("redefine"), "{printed}");

    let wordy = json!({"name": "a", "commands": {"talk": {"description": "x".repeat(501)}}});
    assert_fails(try_modder(wordy, json!([])), "commands.talk");
}

#[test]
fn a_look_for_a_built_in_species_is_no_slip_for_the_guests_own() {
    let manifest = json!({"name": "a", "species": {"rat": {}}, "looks": {"species": {"cat": {"tail": "stub"}}}});
    assert_eq!(world_of([modder(manifest, json!([]))]).host.catalogue()["looks"]["species"]["cat"]["tail"], "stub");
}

#[test]
fn looking_for_slips_among_declared_items_counts_towards_a_schemas_steps() {
    let items: Vec<_> = (0..4000).map(|number| format!("a:{number:x<55}")).collect();
    let args = json!({"type": "array", "items": {"type": "string", "format": "petwright:item"}});
    let manifest = json!({"name": "a", "items": items, "commands": {"take": {"args": args}}});
    let mut sim = world_of([COMPILER.compile(&crate::mods::guest(manifest)).unwrap()]);
    assert_fails(sim.call("a", "take", json!(vec!["y".repeat(250); 1000])), "5 million steps");
}
