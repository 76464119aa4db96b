use super::*;

#[test]
fn the_owners_click_or_the_settings_command_opens_a_dialog_of_four_fields() {
    let mut sim = ana_with("cat");
    sim.spawn("bo", "player", HOME, json!({}));
    ["bo", "ana"].into_iter().for_each(|who| sim.act(json!({"do": "use", "who": who, "on": PET})));
    let settings = ask(&mut sim, "settings", json!({})).unwrap();
    assert_eq!(
        settings,
        json!({"pet": "cat", "custom_name": "", "scale": 100, "visible_to_others": true, "glowing": false})
    );
    let fields = json!([
        {"key": "custom_name", "value": "", "max_length": 48},
        {"key": "scale", "value": 100, "min": 40, "max": 160, "step": 5},
        {"key": "visible_to_others", "value": true},
        {"key": "glowing", "value": false},
    ]);
    let events = sim.events();
    assert_eq!(
        (events.count(json!({"event": "dialog"})), events.count(json!({"to": "ana", "fields": fields}))),
        (2, 2)
    );
}

#[test]
fn a_game_without_dialogs_gets_one_warning_and_its_players_a_message() {
    let mut sim = ana(json!({"dialogs": false}));
    ask(&mut sim, "select", json!({"pet": "cat"})).unwrap();
    sim.act(json!({"do": "use", "who": "ana", "on": PET}));
    ask(&mut sim, "settings", json!({})).unwrap();
    let events = sim.events();
    let counts = [json!({"level": "warn"}), json!({"key": "pets.editor-unavailable"}), json!({"event": "dialog"})]
        .map(|keys| events.count(keys));
    assert_eq!(counts, [1, 2, 0]);
}

#[test]
fn a_name_is_cleaned_and_then_kept_as_plain_text() {
    let mut sim = ana_with("cat");
    let emoji = "🐺".repeat(48);
    for (typed, stored) in [
        ("  §cRe\u{0}x§l\u{202e}\u{a0}II\u{3000}§", "Rex II"),
        ("§\u{7}§a", "a"),
        ("<b>'; DROP TABLE pets; --{\"", "<b>'; DROP TABLE pets; --{\""),
        ("👩\u{200d}🚀", "👩\u{200d}🚀"),
        (&format!(" {emoji}§a"), &emoji),
    ] {
        assert_eq!(ask(&mut sim, "edit", json!({"custom_name": typed})).unwrap()["custom_name"], stored);
        assert_eq!(sim.get(PET, "name"), stored);
    }
    assert_fails(ask(&mut sim, "edit", json!({"custom_name": "x".repeat(49), "glowing": true})), "48");
    assert_eq!((sim.get(PET, "name"), sim.get(PET, "glowing")), (json!(emoji), json!(false)));
    ask(&mut sim, "edit", json!({"custom_name": " "})).unwrap();
    assert_eq!(sim.get(PET, "name"), "Cat");
}

#[test]
fn an_edit_changes_the_pet_in_place_and_outlasts_a_new_species_and_a_restart() {
    let mut sim = ana_with("cat");
    let shown = |sim: &Sim| json!(["name", "scale", "visible_to_others", "glowing"].map(|key| sim.get(PET, key)));
    ask(&mut sim, "edit", json!({"custom_name": "Tib", "scale": 55, "visible_to_others": false, "glowing": true}))
        .unwrap();
    assert_eq!((shown(&sim), sim.events().count(json!({"event": "spawn"}))), (json!(["Tib", 55, false, true]), 0));
    ask(&mut sim, "select", json!({"pet": "fox"})).unwrap();
    sim.act(json!({"do": "restart"}));
    sim.act(json!({"do": "join", "who": "ana"}));
    assert_eq!((shown(&sim), sim.get(PET, "kind")), (json!(["Tib", 55, false, true]), json!("fox")));
}

#[test]
fn a_hidden_pet_is_shown_only_to_its_owner() {
    let mut sim = ana_with("cat");
    sim.spawn("bo", "player", HOME, json!({}));
    for is_public in [false, true] {
        ask(&mut sim, "edit", json!({"visible_to_others": is_public})).unwrap();
        assert_eq!(["ana", "bo"].map(|viewer| sim.host.is_shown_to(PET, viewer)), [true, is_public]);
    }
}

#[test]
fn scale_is_clamped_on_the_pet_and_never_in_the_store() {
    let mut sim = ana_with("cat");
    for (permission, stored, shown) in
        [("pet.*", 9000.0, 160.0), ("pet.*", 1.0, 40.0), ("*", 9000.0, 1600.0), ("*", 1.0, 6.25)]
    {
        sim.set("ana", json!({"permissions": [format!("petwright.{permission}")]}));
        assert_eq!(ask(&mut sim, "edit", json!({"scale": stored})).unwrap()["scale"], stored);
        assert_eq!(sim.number(PET, "scale"), shown);
    }
}

#[test]
fn the_sliders_ends_round_inward() {
    let mut sim = ana(json!({"scale": {"min": 41, "max": 199}}));
    assert_eq!(ask(&mut sim, "menu", json!({})).unwrap()["scale"], json!({"min": 45, "max": 195}));
}
