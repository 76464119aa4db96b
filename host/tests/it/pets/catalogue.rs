use super::*;

#[test]
fn the_menu_is_every_mob_but_nine_sorted_by_english_name() {
    let menu = menu(&mut ana(json!({})));
    assert_eq!(menu.len(), 81);
    assert!(menu.is_sorted_by_key(|entry| entry["name"].as_str().unwrap().to_lowercase()));
    let entry = |id| menu.iter().find(|entry| entry["id"] == id).unwrap();
    let golem = json!({"id": "snow_golem", "name": "Snow Golem", "key": "entity.minecraft.snow_golem", "icon": "snow_golem_spawn_egg", "allowed": true});
    assert_eq!((entry("snow_golem"), &entry("illusioner")["icon"]), (&golem, &json!("name_tag")));
}

#[test]
fn what_is_left_out_says_why() {
    let mut sim = ana(json!({"exclude": ["Cave Spider"]}));
    for (species, why) in [
        ("ender_dragon", "scaled"),
        ("warden", "darkens"),
        ("elder_guardian", "tires"),
        ("giant", "twelve blocks"),
        ("shulker", "immobile"),
        ("wandering_trader", "timer"),
        ("trader_llama", "timer"),
        ("pufferfish", "poisonous"),
        ("copper_golem", "becomes a block"),
        ("cave_spider", "config"),
        ("arrow", "not a mob"),
        ("wlof", "did you mean `wolf`"),
    ] {
        [species, why]
            .into_iter()
            .for_each(|text| assert_fails(ask(&mut sim, "select", json!({"pet": species})), text));
        assert!(menu(&mut sim).iter().all(|entry| entry["id"] != species));
    }
}

#[test]
fn a_species_added_by_a_scenario_or_a_guest_becomes_a_pet() {
    let select =
        |pet| json!({"do": "call", "guest": "pets", "command": "select", "args": {"player": "ana", "pet": pet}});
    let mut refused = select("deep_one");
    refused["fails"] = "darkens".into();
    check(json!({
        "species": {"pup": {"like": "corgi"}, "corgi": {"like": "wolf", "height": 0.5}, "deep_one": {"like": "warden"}},
        "entities": [{"id": "ana", "kind": "player", "permissions": ["petwright.pet.*"]}],
        "steps": [select("pup"), {"do": "expect", "who": PET, "has": {"kind": "pup", "name": "Pup"}}, refused],
    }));

    let mut sim = ana(json!({}));
    sim.host.load(puppet(json!({"name": "zoo", "species": ["zoo:okapi", {"egg": false}]})), json!({})).unwrap();
    assert!(menu(&mut sim).iter().any(|entry| entry["name"] == "Okapi" && entry["icon"] == "name_tag"));
}

#[test]
fn names_are_in_the_players_locale_where_there_is_a_translation() {
    let mut sim = ana(
        json!({"translations": {"de-DE": {"cat": "Katze"}, "de": {"entity.minecraft.cow": "Kuh", "cat": "Mieze"}}}),
    );
    for (locale, names) in
        [("de_DE", ["Katze", "Kuh", "Fox"]), ("de_at", ["Mieze", "Kuh", "Fox"]), ("en_us", ["Cat", "Cow", "Fox"])]
    {
        sim.set("ana", json!({"locale": locale}));
        let shown =
            menu(&mut sim).into_iter().filter(|entry| ["cat", "cow", "fox"].iter().any(|id| entry["id"] == *id));
        assert_eq!(shown.map(|entry| entry["name"].clone()).collect::<Vec<_>>(), names);
    }
}

#[test]
fn a_permission_allows_one_pet_or_all_and_losing_it_keeps_the_choice() {
    let mut sim = ana(json!({"namespace": "zoo"}));
    assert_fails(ask(&mut sim, "select", json!({"pet": "cat"})), "`zoo.pet.cat`");
    for (permission, allowed) in [("zoo.pet.*", 81), ("zoo.*", 81), ("zoo.pet.cat", 1)] {
        sim.set("ana", json!({"permissions": [permission]}));
        assert_eq!(menu(&mut sim).iter().filter(|entry| entry["allowed"] == true).count(), allowed);
    }
    ask(&mut sim, "select", json!({"pet": "cat"})).unwrap();
    assert_eq!((sim.get(PET, "tags"), sim.get(PET, "team")), (json!(["zoo-pet"]), json!("zoo_pets")));
    sim.set("ana", json!({"permissions": []}));
    assert!(!sim.exists(PET));
    sim.set("ana", json!({"permissions": ["zoo.pet.cat"]}));
    assert_eq!(sim.get(PET, "kind"), "cat");
}

#[test]
fn peace_deletes_wild_hostiles_and_spares_pets() {
    let mut sim = ana_with("husk");
    sim.spawn("before", "husk", [30.0, 0.0, 0.0], json!({}));
    sim.act(json!({"do": "world", "difficulty": "peaceful"}));
    sim.spawn("after", "husk", [30.0, 0.0, 0.0], json!({}));
    sim.wait(20);
    assert_eq!([PET, "before", "after"].map(|id| sim.exists(id)), [true, false, false]);
}

#[test]
fn a_player_acts_only_on_their_own_pet_unless_they_are_an_admin() {
    let mut sim = ana_with("cat");
    sim.spawn("bo", "player", HOME, json!({"permissions": ["petwright.pet.*"]}));
    let commands = [
        ("menu", json!({})),
        ("select", json!({"pet": "fox"})),
        ("recall", json!({})),
        ("settings", json!({})),
        ("edit", json!({})),
        ("dismiss", json!({})),
    ];
    for is_admin in [false, true] {
        for (command, mut args) in commands.clone() {
            args["player"] = "ana".into();
            let outcome = sim.call_by("bo", "pets", command, args);
            if is_admin { drop(outcome.unwrap()) } else { assert_fails(outcome, "`petwright.admin`") }
        }
        assert_eq!(sim.call_by("bo", "pets", "purge", Value::Null).is_ok(), is_admin);
        assert_eq!(sim.exists(PET), !is_admin);
        sim.set("bo", json!({"permissions": ["petwright.admin"]}));
    }
    assert_fails(ask(&mut sim, "edit", json!({"glowign": true})), "did you mean `glowing`?");
}
