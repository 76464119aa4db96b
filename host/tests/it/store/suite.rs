//! What every kind of store does alike.

use super::*;
use crate::guests::{heard, obey};

on_each!([memory, sqlite, mariadb] [
    a_pet_named_on_one_server_is_named_on_the_next,
    a_change_reaches_a_pet_that_is_out_on_another_server,
    edits_to_different_settings_at_once_both_survive,
    a_late_save_arrives_and_defaults_never_overwrite_it,
    a_choice_is_saved_even_if_this_server_thinks_it_changes_nothing,
    awkward_names_come_back_the_same,
    ids_that_differ_in_case_or_a_trailing_space_stay_apart,
    each_guest_has_its_own_keys,
    loading_is_not_absent,
    the_loser_of_a_compare_and_set_is_told_and_can_try_again,
    a_put_on_top_of_a_refused_put_is_refused_too,
    a_removed_value_stays_removed,
    an_unwatched_key_is_still_saved_and_no_longer_heard_of,
    the_largest_keys_and_values_fit_and_larger_ones_are_refused,
    a_scenario_gives_the_same_trace_as_with_no_store,
]);

fn a_pet_named_on_one_server_is_named_on_the_next(place: &Place) {
    let mut first = ana_on(&place.store);
    first.ana("select", json!({"pet": "fox"}));
    first.ana("edit", json!({"custom_name": "Biscuit", "scale": 55, "visible_to_others": false, "glowing": true}));
    let stopped = first.host.stop();
    assert_eq!(stopped.unsaved, 0);
    let saved = stopped.events.iter().filter(|event| event.name() == "saved").map(|event| event.to_json());
    let line = |version| json!({"tick": 0, "event": "saved", "guest": "pets", "key": "player/ana", "version": version});
    assert_eq!(saved.collect::<Vec<_>>(), [line(1), line(2)]);

    let next = ana_on(&place.store);
    let pet = ["kind", "name", "scale", "visible_to_others", "glowing"].map(|key| next.get("ana/pet", key));
    assert_eq!(json!(pet), json!(["fox", "Biscuit", 55, false, true]));
}

fn a_change_reaches_a_pet_that_is_out_on_another_server(place: &Place) {
    let (mut here, mut there) = (ana_on(&place.store), ana_on(&place.store));
    here.ana("select", json!({"pet": "fox"}));
    here.host.flush();
    there.until_pet_has(json!({"kind": "fox"}));

    there.events();
    here.ana("edit", json!({"custom_name": "Biscuit"}));
    here.host.flush();
    there.until_pet_has(json!({"name": "Biscuit"}));
    assert_eq!(there.events().count(json!({"event": "spawn"})), 0, "the pet changes in place");

    here.ana("dismiss", json!({}));
    here.host.flush();
    there.run_until(|sim| !sim.exists("ana/pet"));
}

fn edits_to_different_settings_at_once_both_survive(place: &Place) {
    let (mut here, mut there) = (ana_on(&place.store), ana_on(&place.store));
    // Neither hears of the other until both have edited.
    here.ana("select", json!({"pet": "fox"}));
    here.ana("edit", json!({"custom_name": "Biscuit"}));
    there.ana("edit", json!({"scale": 60}));
    here.host.flush();
    there.host.flush();
    for sim in [&mut here, &mut there, &mut ana_on(&place.store)] {
        sim.until_pet_has(json!({"kind": "fox", "name": "Biscuit", "scale": 60}));
    }
}

fn a_late_save_arrives_and_defaults_never_overwrite_it(place: &Place) {
    let (mut left, mut joined) = (ana_on(&place.store), ana_on(&place.store));
    left.ana("select", json!({"pet": "fox"}));
    left.ana("edit", json!({"custom_name": "Biscuit", "scale": 60}));
    left.act(json!({"do": "quit", "who": "ana"}));
    assert_eq!(left.host.stop().unsaved, 0);

    // The second server read her profile before that. She sends back a form full of its defaults, and leaves.
    assert_eq!(joined.ana("settings", json!({}))["custom_name"], "");
    joined.ana("edit", json!({"custom_name": "", "scale": 100, "visible_to_others": true, "glowing": true}));
    let whole = json!({"kind": "fox", "name": "Biscuit", "scale": 60, "glowing": true});
    joined.until_pet_has(whole.clone());
    joined.act(json!({"do": "quit", "who": "ana"}));
    assert_eq!(joined.host.stop().unsaved, 0);
    ana_on(&place.store).until_pet_has(whole);
}

fn a_choice_is_saved_even_if_this_server_thinks_it_changes_nothing(place: &Place) {
    let (mut left, mut joined) = (ana_on(&place.store), ana_on(&place.store));
    left.ana("select", json!({"pet": "wolf"}));
    assert_eq!(left.host.stop().unsaved, 0);
    joined.ana("dismiss", json!({}));
    joined.host.flush();
    assert!(!joined.exists("ana/pet") && !ana_on(&place.store).exists("ana/pet"));
}

fn awkward_names_come_back_the_same(place: &Place) {
    let emoji = "🐕".repeat(48);
    let names =
        [r#"O'Malley "the" `cat` \"#, "who? ?1 $1 :a %s", "'); DROP TABLE petwright_entries; --", &emoji, "null"];
    let mut first = server(&place.store);
    for name in names {
        first.admit(name);
        first.call("pets", "select", json!({"player": name, "pet": "cat"})).unwrap();
        first.call("pets", "edit", json!({"player": name, "custom_name": name})).unwrap();
    }
    assert_eq!(first.host.stop().unsaved, 0);

    let mut next = server(&place.store);
    names.iter().for_each(|name| next.admit(name));
    next.host.flush();
    assert_eq!(json!(names.map(|name| next.get(&format!("{name}/pet"), "name"))), json!(names));
}

fn ids_that_differ_in_case_or_a_trailing_space_stay_apart(place: &Place) {
    let choices = [
        ("ana", "fox"),
        ("Ana", "cat"),
        ("ana ", "pig"),
        ("ána", "cow"),
        ("ana\u{1}", "bee"),
        ("🐕", "wolf"),
        ("🐈", "frog"),
    ];
    for (player, pet) in choices {
        let mut sim = server(&place.store);
        sim.admit(player);
        sim.host.flush();
        assert!(!sim.exists(&format!("{player}/pet")), "{player:?} has someone else's pet");
        sim.call("pets", "select", json!({"player": player, "pet": pet})).unwrap();
        assert_eq!(sim.host.stop().unsaved, 0);
    }
    let mut sim = server(&place.store);
    choices.iter().for_each(|(player, _)| sim.admit(player));
    sim.host.flush();
    choices.iter().for_each(|(player, pet)| assert_eq!(sim.get(&format!("{player}/pet"), "kind"), *pet));

    // No id holds NUL, but a guest's own key may.
    obey(&mut sim, "a", json!([{"merge": ["k", {"n": 1}]}, {"merge": ["k\0", {"n": 2}]}])).unwrap();
    assert_eq!(sim.host.stop().unsaved, 0);
    let mut sim = server(&place.store);
    assert_eq!([sim.stored("a", "k"), sim.stored("a", "k\0")], [json!({"n": 1}), json!({"n": 2})]);
}

fn each_guest_has_its_own_keys(place: &Place) {
    let mut sim = ana_on(&place.store);
    sim.ana("select", json!({"pet": "fox"}));
    obey(&mut sim, "a", json!([{"merge": ["player/ana", {"pet": "wither"}]}])).unwrap();
    assert_eq!(sim.host.stop().unsaved, 0);

    let mut sim = ana_on(&place.store);
    assert_eq!(sim.get("ana/pet", "kind"), "fox");
    assert_eq!([sim.stored("a", "player/ana"), sim.stored("b", "player/ana")], [json!({"pet": "wither"}), Value::Null]);
}

fn loading_is_not_absent(place: &Place) {
    let mut first = server(&place.store);
    obey(&mut first, "a", json!([{"merge": ["k", {"old": 1, "gone": 2}]}])).unwrap();
    assert_eq!(first.host.stop().unsaved, 0);

    let mut sim = server(&place.store);
    heard(&mut sim);
    assert_eq!(obey(&mut sim, "a", json!([{"get": "k"}])).unwrap(), json!({"loading": null}));
    assert_fails(obey(&mut sim, "a", json!([{"put": ["k", "blind"]}])), "`k` is still loading");
    let merged = obey(&mut sim, "a", json!([{"merge": ["k", {"new": 3, "gone": null}]}, {"get": "k"}]));
    assert_eq!(merged.unwrap(), json!({"loading": {"new": 3}}));
    sim.host.flush();
    assert_eq!(heard(&mut sim), ["a stored k"]);
    assert_eq!(sim.stored("a", "k"), json!({"old": 1, "new": 3}));
    assert_eq!(sim.stored("a", "never written"), Value::Null);
}

/// Two servers that have both loaded the key `n`.
fn rivals(place: &Place) -> [Sim; 2] {
    [(); 2].map(|()| {
        let mut sim = server(&place.store);
        sim.stored("a", "n");
        heard(&mut sim);
        sim
    })
}

fn the_loser_of_a_compare_and_set_is_told_and_can_try_again(place: &Place) {
    let [mut winner, mut loser] = rivals(place);
    obey(&mut winner, "a", json!([{"add": ["n", 1]}])).unwrap();
    winner.host.flush();
    assert_eq!(obey(&mut loser, "a", json!([{"add": ["n", 10]}, {"get": "n"}])).unwrap(), 10);
    assert_eq!(loser.stored("a", "n"), 1);
    assert!(heard(&mut loser).contains(&"a refused n".into()));

    obey(&mut loser, "a", json!([{"add": ["n", 10]}])).unwrap();
    assert_eq!(loser.host.stop().unsaved, 0);
    assert_eq!(server(&place.store).stored("a", "n"), 11);
}

/// The loser's second write expects version 1, and the winner's write has made that the true version.
fn a_put_on_top_of_a_refused_put_is_refused_too(place: &Place) {
    let [mut winner, mut loser] = rivals(place);
    obey(&mut winner, "a", json!([{"add": ["n", 1]}])).unwrap();
    winner.host.flush();
    obey(&mut loser, "a", json!([{"add": ["n", 10]}, {"add": ["n", 10]}])).unwrap();
    assert_eq!(loser.stored("a", "n"), 1);
    assert_eq!(heard(&mut loser).iter().filter(|line| line.contains("refused")).count(), 2);
}

fn a_removed_value_stays_removed(place: &Place) {
    let [mut sim, _] = rivals(place);
    obey(&mut sim, "a", json!([{"put": ["n", ""]}])).unwrap();
    sim.host.flush();
    assert_eq!(server(&place.store).stored("a", "n"), "");
    obey(&mut sim, "a", json!([{"put": ["n", null]}])).unwrap();
    sim.host.flush();
    assert_eq!(server(&place.store).stored("a", "n"), Value::Null);
}

fn an_unwatched_key_is_still_saved_and_no_longer_heard_of(place: &Place) {
    let [mut here, mut there] = rivals(place);
    obey(&mut here, "a", json!([{"merge": ["n", {"x": 1}]}, {"unwatch": "n"}, {"get": "after"}])).unwrap();
    here.host.flush();
    heard(&mut here);
    obey(&mut there, "a", json!([{"merge": ["n", {"y": 2}]}, {"merge": ["after", {}]}])).unwrap();
    assert_eq!(there.stored("a", "n"), json!({"x": 1, "y": 2}));

    let mut news = Vec::new();
    eventually(|| {
        here.host.sync();
        news.extend(heard(&mut here));
        !news.is_empty()
    });
    assert_eq!(news, ["a stored after"]);
}

fn the_largest_keys_and_values_fit_and_larger_ones_are_refused(place: &Place) {
    let (key, value) = ("é".repeat(250), "x".repeat((256 << 10) - 2));
    let mut sim = server(&place.store);
    let mut limits = petwright::Limits::default();
    limits.state_mib = 1;
    sim.host.set_limits("b", limits);
    sim.stored("a", &key);
    // The puppet's own fuel is too little for so much text, unless there are entities to earn more.
    (0..400).for_each(|n| sim.spawn(&format!("pig{n}"), "pig", [0.0; 3], json!({})));
    obey(&mut sim, "a", json!([{"put": [key, value]}])).unwrap();
    assert_fails(obey(&mut sim, "a", json!([{"put": [key, format!("{value}x")]}])), "limit of 256 KiB");
    assert_fails(obey(&mut sim, "a", json!([{"get": format!("{key}x")}])), "limit of 500 bytes");
    obey(&mut sim, "a", json!([{"unwatch": key}])).unwrap();
    sim.host.flush();
    assert!(sim.stored("a", &key) == value);

    // Unwatching frees memory, but is no way round the limit on the store's growth.
    let fill = |n: usize| json!([{"merge": [n.to_string(), {"a": value[..100_000]}]}, {"unwatch": n.to_string()}]);
    let filled = (0..20).try_for_each(|n| obey(&mut sim, "b", fill(n)).map(|_| _ = sim.host.flush()));
    assert_fails(filled, "limit of 1 MiB added to the store");
}

fn a_scenario_gives_the_same_trace_as_with_no_store(place: &Place) {
    let scenario = json!({
        "entities": [{"id": "ana", "kind": "player", "permissions": ["petwright.pet.*"]}],
        "steps": [
            {"do": "call", "guest": "pets", "command": "settings", "by": "ana", "returns": {"pet": null}},
            {"do": "call", "guest": "pets", "command": "select", "by": "ana", "args": {"pet": "fox"}},
            {"do": "expect-event", "event": "saved", "has": {"key": "player/ana", "version": 1}},
            {"do": "restart", "crash": true},
            {"do": "join", "who": "ana"},
            {"do": "expect", "who": "ana/pet", "has": {"kind": "fox"}, "for": "1s"},
        ],
    });
    let mut runner = runner();
    runner.set_store(place.store.clone());
    assert_eq!(play_with(&mut runner, &scenario).1, check(scenario));
}
