use super::*;
use crate::broker::between;

fn button(sim: &mut Sim, target: &str) -> Value {
    run(sim, "GetDefinition", json!([target]))["button_text"].clone()
}

#[test]
fn rules_beat_kinds_then_the_lower_priority_wins_then_the_newest() {
    let mut sim = yard(json!([]));
    assert_eq!(run(&mut sim, "IsPettable", json!(["bun"])), false);
    let (kind, rule) = (json!("Minecraft:Rabbit"), json!({"health": {"min": 1}}));
    let layers = [
        ("a", &kind, "Normal", "a"),
        ("b", &kind, "Low", "a"),
        ("c", &kind, "Normal", "c"),
        ("d", &kind, "High", "d"),
        ("e", &json!({"baby": true}), "High", "d"),
        ("f", &rule, "Low", "f"),
        ("g", &rule, "Low", "g"),
    ];
    for (owner, what, priority, winner) in layers {
        run_as(&mut sim, owner, "RegisterPettableNpc", json!([what, {"button_text": owner}, priority]));
        assert_eq!(button(&mut sim, "bun"), winner);
    }
    for (owner, uncovered) in [("g", "f"), ("f", "d"), ("d", "c"), ("c", "a"), ("a", "b")] {
        sim.host.unload(owner).unwrap();
        assert_eq!(button(&mut sim, "bun"), uncovered);
    }
}

#[test]
fn a_definition_is_used_whole_with_defaults_for_what_it_leaves_out() {
    let mut sim = yard(json!([]));
    run_as(&mut sim, "a", "RegisterPettableNpc", json!(["rabbit", {"display_name": "Hop", "show_chat_button": false}]));
    run_as(&mut sim, "b", "RegisterPettableNpc", json!(["rabbit", {"Button Text": " ", "allow_world_pet": false}]));
    let expected =
        json!({"display_name": "Rabbit", "allow_world_pet": false, "show_chat_button": true, "button_text": "pet <3"});
    assert_eq!(run(&mut sim, "GetDefinition", json!(["bun"])), expected);
    sim.set("bun", json!({"name": "Clover"}));
    assert_eq!(run(&mut sim, "GetDefinition", json!(["bun"]))["display_name"], "Clover");
}

#[test]
fn registering_a_kind_again_keeps_its_priority_and_its_age() {
    let mut sim = yard(json!([{"name": "g"}]));
    between(&mut sim, "g", json!({"kind": ["rabbit", "g", 100]})).unwrap();
    for (owner, text, priority) in [("a", "a", 100), ("b", "b", 100), ("a", "a2", 0)] {
        run_as(&mut sim, owner, "RegisterPettableNpc", json!(["rabbit", {"button_text": text}, priority]));
    }
    between(&mut sim, "g", json!({"kind": ["rabbit", "g2", 0]})).unwrap();
    for (owner, text) in [("b", "b"), ("a", "a2")] {
        assert_eq!(button(&mut sim, "bun"), text);
        assert_eq!(
            [(); 2].map(|()| run_as(&mut sim, owner, "UnregisterPettableNpc", json!(["rabbit"]))),
            [true, false]
        );
    }
    assert_eq!(button(&mut sim, "bun"), "g2");
}

#[test]
fn a_species_is_pettable_as_what_it_is_like() {
    let call = |command, args: Value, returns: Value| json!({"do": "call", "guest": "petting", "command": command, "args": args, "returns": returns});
    check(json!({
        "guests": ["petting"],
        "species": {"hare": {"like": "rabbit"}},
        "entities": [{"id": "h", "kind": "hare"}],
        "steps": [call("RegisterPettableNpc", json!([2, "rabbit"]), json!(true)), call("IsPettable", json!([2, "h"]), json!(true))],
    }));
}

#[test]
fn a_player_is_pettable_while_there_and_every_rule_and_requirement_passes() {
    let mut sim = yard(json!([]));
    assert_eq!([tap(&mut sim, "ana", "ana"), tap(&mut sim, "ana", "bo")], ["RejectedRegistry", "Applied"]);
    run(&mut sim, "RegisterPettablePlayer", json!([{"sneaking": true}]));
    run(&mut sim, "RegisterPlayerRequirement", json!([{"not": {"mode": "creative"}}]));
    for (to, is_pettable) in [
        (json!({}), false),
        (json!({"sneaking": true}), true),
        (json!({"mode": "creative"}), false),
        (json!({"mode": null, "online": false}), false),
        (json!({"online": true, "health": 0}), false),
        (json!({"health": 1, "sneaking": false, "mode": "creative"}), false),
    ] {
        sim.set("bo", to.clone());
        assert_eq!(run(&mut sim, "IsPettable", json!([0, "bo"])), is_pettable, "{to}");
    }
    assert_eq!(run(&mut sim, "UnregisterPettablePlayer", json!([{"not": {"mode": "creative"}}])), false);
    assert_eq!(run(&mut sim, "UnregisterPettablePlayer", json!([{"sneaking": true}])), true);
    assert_eq!(run(&mut sim, "UnregisterPlayerRequirement", json!([{"not": {"mode": "creative"}}])), true);
    assert_eq!(run(&mut sim, "IsPettable", json!(["bo"])), true);
}

#[test]
fn an_empty_hand_can_pet_and_an_item_only_by_some_rule() {
    let mut sim = yard(json!([{"name": "g", "opening": [{"rule": ["hand", "glove"]}]}]));
    run(&mut sim, "RegisterPetHandItem", json!([{"item": "Soft Brush"}]));
    for (item, can) in
        [(json!(null), true), (json!("soft_brush"), true), (json!("glove"), true), (json!("sword"), false)]
    {
        sim.set("ana", json!({"holding": item}));
        assert_eq!(run(&mut sim, "IsPetHand", json!(["ana"])), can, "{item}");
    }
    assert_eq!(run(&mut sim, "UnregisterPetHandItem", json!([{"item": "Soft Brush"}])), true);
    assert_eq!(["soft_brush", "Glove"].map(|item| run(&mut sim, "AllowsPettingItem", json!([item]))), [false, true]);
}

#[test]
fn a_predicate_that_fails_or_traps_is_reported_under_its_owner_and_is_false() {
    let mut sim =
        yard(json!([{"name": "bad", "opening": [{"rule": ["npc", "panic"]}, {"rule": ["player", "panic"]}]}]));
    run_as(&mut sim, "typo", "RegisterPettableNpc", json!([{"helth": 3}]));
    assert_eq!(["bun", "bo"].map(|target| run(&mut sim, "IsPettable", json!([target]))), [false, false]);
    let events = sim.events();
    assert_eq!(events.column(json!({"guest": "bad", "state": "faulted"}), "error"), json!(["bad rule", "bad rule"]));
    assert!(
        events.column(json!({"guest": "typo", "event": "log"}), "text")[0]
            .as_str()
            .unwrap()
            .contains("did you mean `health`?")
    );

    sim.host.load(puppet(json!({"name": "good", "opening": [{"rule": ["npc", "bun"]}]})), json!({})).unwrap();
    assert_eq!(run(&mut sim, "IsPettable", json!(["bun"])), true);
}

#[test]
fn clearing_an_owner_counts_its_entries_and_leaves_the_others() {
    let mut sim = hutch(json!([{"name": "g"}]));
    run_as(&mut sim, "zoo", "RegisterPettableNpc", json!(["cow"]));
    run_as(&mut sim, "zoo", "RegisterReachAngle", json!([0.5]));
    sim.call_as("zoo", "petting", "RegisterEvents", json!([{"CanPet": {"name": "a"}, "OnPetEnd": {"name": "b"}}]))
        .unwrap();
    assert_eq!([(); 2].map(|()| run_as(&mut sim, "zoo", "ClearOwner", json!([]))), [4, 0]);
    assert_eq!(
        ["zoo", "g", "petting", "farm"].map(|owner| run(&mut sim, "IsOwnerLoaded", json!([owner]))),
        [true, true, true, false]
    );
    sim.host.unload("zoo").unwrap();
    assert_eq!(
        [run(&mut sim, "IsOwnerLoaded", json!(["zoo"])), run(&mut sim, "IsPettable", json!(["bun"]))],
        [false, true]
    );
    run(&mut sim, "Clear", json!([]));
    assert_eq!(run(&mut sim, "IsPettable", json!(["bun"])), false);
}

#[test]
fn one_predicate_at_two_priorities_is_two_rules_and_any_spelling_takes_one_back() {
    let mut sim = yard(json!([]));
    for (text, priority) in [("high", 0), ("low", 200)] {
        run(&mut sim, "RegisterPettableNpc", json!([{"not": {"baby": true}}, {"button_text": text}, priority]));
    }
    assert_eq!(run(&mut sim, "GetDefinition", json!(["1", "bun"]))["button_text"], "high");
    assert_eq!(run(&mut sim, "UnregisterPettableNpcRule", json!([{"Not": {"Baby": true}}, null, "High"])), true);
    assert_eq!(button(&mut sim, "bun"), "low");
}
