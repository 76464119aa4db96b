//! A manifest's `version`, `description` and `requires`.

use super::*;

/// Runs a scenario beside these guests, each in a file of its key's name.
fn run_beside(guests: Value, scenario: Value) -> Ran {
    let folder = with_mods(scenario, &[]);
    for (file, manifest) in guests.as_object().unwrap() {
        put(folder.path(), &format!("{file}.wasm"), guest(manifest.clone()));
    }
    run(&folder, &[])
}

fn check(manifest: Value) -> Ran {
    petwright(with_mods(json!({}), &[("a.wasm", guest(manifest))]).path(), &["check", "mods/a.wasm"])
}

#[test]
fn a_missing_or_wrong_dependency_of_a_listed_guest_is_an_error_that_names_both() {
    for (version, range, error) in [
        (json!("1.4.0"), "^1.2", ""),
        (json!("1.4.0"), ">=1.2, <2", ""),
        (json!("2.0.0-rc.1"), "*", ""),
        (json!(null), "*", ""),
        (json!("2.0.0"), "^1.2", "the guest `app` requires `lib` ^1.2, and its version is 2.0.0"),
        (json!(null), "^1", "the guest `app` requires `lib` ^1, and it has no version"),
    ] {
        let guests =
            json!({"a": {"name": "app", "requires": {"lib": range}}, "b": {"name": "lib", "version": version}});
        let ran = run_beside(guests, json!({"guests": ["a.wasm", "b.wasm"]}));
        assert_eq!(ran.status, if error.is_empty() { 0 } else { 2 }, "{}", ran.stderr);
        assert_has(&ran.stderr, &[error]);
    }
    let ran = run_beside(json!({"a": {"name": "app", "requires": {"lib": "*"}}}), json!({"guests": ["a.wasm"]}));
    assert_eq!(ran.status, 2);
    assert_has(&ran.stderr, &["the guest `app` requires `lib`, which isn't loaded"]);

    let circle = json!({"a": {"name": "a", "requires": {"b": "*"}}, "b": {"name": "b", "requires": {"a": "*"}}});
    assert_has(&run_beside(circle, json!({"guests": ["a.wasm", "b.wasm"]})).stderr, &["`a` requires `b`", "circle"]);
}

#[test]
fn the_built_in_guests_have_the_hosts_version_and_the_sdk_can_require_it() {
    let range = concat!("^", env!("CARGO_PKG_VERSION_MAJOR"), ".", env!("CARGO_PKG_VERSION_MINOR"));
    let files = [
        (
            "a.wasm",
            guest(json!({"name": "ant", "requires": {"life": range, "pets": range, "lavae": range, "petting": range}})),
        ),
        ("p.wasm", bytes_playing("puppet", &json!({"name": "p", "requires": ["life", "^99"]}))),
        settings(json!({"p": {"allow": PUPPETS_GRANTS}})),
    ];
    let ran = run_with_mods(&with_mods(json!({"guests": null}), &files));
    assert_eq!(loaded(&ran), json!(["lavae", "life", "pets", "petting", "ant"]));
    assert_has(&ran.stderr, &[concat!("`p` requires `life` ^99, and its version is ", env!("CARGO_PKG_VERSION"))]);
    assert!(built_in("life").describe()["manifest"]["description"].as_str().unwrap().starts_with("Living pets"));
}

#[test]
fn a_guest_is_loaded_and_restarted_after_those_whose_words_it_uses() {
    let guests = json!({
        "a": {"name": "app", "requires": {"lib": "*"}, "species": {"slug": {"like": "snail"}},
            "claims": [{"pattern": {"kind": "slug", "slimy": true}, "priority": 1}]},
        "b": {"name": "lib", "species": {"snail": {}}, "attributes": {"slimy": {"holds": {"type": "flag"}}}},
    });
    let ran = run_beside(guests.clone(), json!({"guests": ["a.wasm", "b.wasm"], "steps": [{"do": "restart"}]}));
    assert_eq!(loaded(&ran), json!(["lib", "app"]), "{}", ran.stderr);
    assert_eq!(trace(&ran).column(json!({"state": "restarted"}), "guest"), json!(["lib", "app"]));

    let ran = run_beside(guests, json!({"steps": [{"do": "load", "guest": "a.wasm"}]}));
    assert_has(&ran.stderr, &["`app` requires `lib`"]);
}

#[test]
fn load_reload_and_unload_keep_every_requirement_met() {
    let guests = json!({
        "app": {"name": "app", "requires": {"lib": "^1"}},
        "app2": {"name": "app", "requires": {"lib": "^2"}},
        "lib": {"name": "lib", "version": "1.0.0"},
        "lib1": {"name": "lib", "version": "1.1.0"},
        "lib2": {"name": "lib", "version": "2.0.0"},
    });
    let steps = json!([
        {"do": "load", "guest": "app.wasm", "fails": "`app` requires `lib`, which isn't loaded"},
        {"do": "load", "guest": "lib.wasm"},
        {"do": "load", "guest": "app.wasm"},
        {"do": "reload", "guest": "lib2.wasm", "fails": "`app` requires `lib` ^1, and its version is 2.0.0"},
        {"do": "reload", "guest": "app2.wasm", "fails": "`app` requires `lib` ^2, and its version is 1.0.0"},
        {"do": "reload", "guest": "lib1.wasm"},
        {"do": "unload", "guest": "lib"},
    ]);
    let ran = run_beside(guests, json!({"steps": steps}));
    assert_eq!(trace(&ran).column(json!({"event": "guest"}), "state"), json!(["loaded", "loaded", "reloaded"]));
    assert_eq!(ran.status, 1);
    assert_has(&ran.stderr, &["the guest `lib` can't be unloaded, as `app` requires it"]);
}

#[test]
fn a_steps_config_is_checked_at_its_own_line() {
    let step = json!({"do": "load", "guest": "a.wasm", "config": {"size": 1}});
    let ran = run_beside(json!({"a": {"name": "ant"}}), json!({"steps": [step]}));
    assert_eq!(ran.status, 2);
    assert_has(&ran.stderr, &["s.json:1:51: unknown key `size`"]);
}

#[test]
fn check_prints_them_and_needs_no_dependency() {
    let pattern = json!({"kind": "wolf", "Hunger": {"max": 5}, "not": {"any": [{"asleep": true}, {"health": 1}]}});
    let ran = check(json!({
        "name": "ant", "version": "1.2.0", "description": "Feeds dogs", "requires": {"life": "^0.1", "lib": "*"},
        "species": {"slug": {"like": "snail"}}, "claims": [{"pattern": pattern, "priority": 1}],
    }));
    assert_eq!(ran.status, 0, "{}", ran.stderr);
    assert_has(
        &ran.stdout,
        &["  version    1.2.0\n  about      Feeds dogs\n  requires   life ^0.1; lib *\n", "asleep"],
    );
}

#[test]
fn check_still_refuses_what_no_dependency_could_mend() {
    let claim = |pattern: Value| json!([{"pattern": pattern, "priority": 1}]);
    let scoped = json!({"fed": {"holds": {"type": "flag"}, "for": {"hunger": 1}}});
    for (mut manifest, error) in [
        (json!({"version": "1.2"}), "the version `1.2` isn't semver"),
        (json!({"description": "x".repeat(501)}), "limit of 500"),
        (json!({"requires": {"life": "newest"}}), "`requires.life`: `newest` is no range"),
        (json!({"requires": {"Ant": "*"}}), "requires itself"),
        (json!({"claims": claim(json!({"hunger": 1}))}), "unknown attribute `hunger`"),
        (json!({"requires": {"life": "*"}, "claims": claim(json!({"mob": 7}))}), "expected true or false"),
        (json!({"requires": {"life": "*"}, "attributes": scoped}), "may use only the host's attributes"),
    ] {
        manifest["name"] = "ant".into();
        let ran = check(manifest);
        assert_eq!(ran.status, 2);
        assert_has(&ran.stderr, &[error]);
    }
}
