use super::*;
use crate::broker::between;

#[test]
fn versions_and_their_shapes() {
    let mut sim = yard(json!([]));
    let mut call = |command, args| sim.call("petting", command, args);
    assert_eq!(call("GetVersion", Value::Null).unwrap(), 2);
    assert_eq!(
        call("get-api", json!([])).unwrap(),
        json!({"major": 2, "minor": 0, "patch": 0, "version": "2.0.0", "name": "petting"})
    );
    assert_eq!(call("NoSuchCommand", json!([2, 1, 2])).unwrap(), Value::Null);
    for (command, args) in [
        ("RegisterPettableNpc", json!(["rabbit"])),
        ("RegisterPettableNpc", json!([1, {"baby": true}, null, "Low"])),
        ("RegisterPettablePlayer", json!([{}])),
        ("RegisterPettablePlayerRequirement", json!([{}])),
        ("RegisterPlayerRequirement", json!(["2", {}])),
        ("RegisterEvents", json!([{}])),
        ("UnregisterPettableNpcRule", json!([2, {"baby": true}])),
        ("UnregisterPettablePlayerRequirement", json!([2, {}])),
    ] {
        assert_eq!(call(command, args).unwrap(), true, "{command}");
    }
    assert_fails(call("IsPettable", json!([3, "bun"])), "version 3, and this engine has version 2: update");
}

#[test]
fn wrong_arguments_name_the_command_and_its_schema_and_change_nothing() {
    let mut sim = yard(json!([]));
    for (command, args, problem) in [
        ("GetVersion", json!([2]), "no arguments"),
        ("IsPettable", json!(["bun"]), "API version"),
        ("IsPettable", json!({"target": "bun"}), "an array"),
        ("RegisterEvents", json!([2, {}]), "only in version 1"),
        ("RegisterEvents", json!([{"CanPet": {"name": "x"}, "OnPet": {}}]), "unknown key `OnPet`"),
        ("RegisterPettableNpc", json!([2]), "is missing"),
        ("RegisterPettableNpc", json!([2, ""]), "empty"),
        ("RegisterPettableNpc", json!([2, "rabbit", {"buton_text": "x"}]), "unknown key `buton_text`"),
        ("RegisterPettableNpc", json!([2, "rabbit", {"button_text": 3}]), "in the definition"),
        ("RegisterPettableNpc", json!([2, "rabbit", null, "Highest"]), "High, Normal, Low"),
        ("RegisterPettableNpc", json!([2, "rabbit", null, 1, 1]), "no more arguments"),
        ("RegisterPetHandItem", json!([2, "brush"]), "a predicate"),
        ("Subscribe", json!([2, "OnPet", {"name": "x"}]), "unknown event `OnPet`"),
        ("Subscribe", json!([2, "CanPet", {}]), "needs a `name`"),
        ("Subscribe", json!([2, "CanPet", {"callback": "x"}]), "only a guest"),
        ("ApplyPet", json!([2, "ana", "bo", "Poke"]), "Tap, Hold"),
        ("ApplyPet", json!([2, "ana", "bo", 0, 3]), "Local, Synced, Manual"),
        ("SetLastPetTick", json!([2, "bo", 1.5]), "a tick"),
    ] {
        [problem, &format!("the schema is {command}(")]
            .into_iter()
            .for_each(|text| assert_fails(sim.call("petting", command, args.clone()), text));
    }
    assert_eq!((run(&mut sim, "ClearOwner", json!([])), story(&mut sim).len()), (json!(0), 0));
}

#[test]
fn constants_and_target_handles() {
    let mut sim = yard(json!([]));
    let constants = json!({"range": 3, "tap_cooldown": 20, "timeout": 20, "refresh": 10, "reach": 30, "arm_angle": 0.37,
        "morphed_arm_angle": 0.27, "priorities": {"High": 0, "Normal": 100, "Low": 200}});
    assert_eq!(run(&mut sim, "GetConstants", json!([])), constants);
    sim.act(json!({"do": "quit", "who": "bo"}));
    let handle = json!({"kind": 0, "id": "bo", "active": false, "alive": true, "centre": [2.5, 0.9, 2.5],
        "hit_box": {"width": 0.6, "height": 1.8}, "display_name": "bo"});
    assert_eq!(
        [run(&mut sim, "GetTarget", json!(["bo"])), run(&mut sim, "GetTarget", json!(["nobody"]))],
        [handle, Value::Null]
    );
}

#[test]
fn only_the_operator_resets_and_a_player_only_pets_as_themselves() {
    let mut sim = hutch(json!([{"name": "g"}]));
    for command in ["ResetWorld", "Clear"] {
        assert_fails(sim.call_by("ana", "petting", command, json!([2])), "only the operator");
        between(&mut sim, "g", json!({"request": ["petting", command, [2]]})).unwrap();
        assert_eq!(
            sim.events().count(json!({"what": "error", "about": format!("only the operator may run {command}")})),
            1
        );
    }
    for (command, args) in [
        ("ApplyPet", json!([2, "bo", "bun"])),
        ("ApplyPet", json!([2, "ana", "bun", "Hold"])),
        ("ClearOwner", json!([2])),
    ] {
        assert_fails(sim.call_by("ana", "petting", command, args), "`petting.admin`");
    }
    assert_eq!(sim.call_by("ana", "petting", "ApplyPet", json!([2, "ana", "bun"])).unwrap()["applied"], true);
}

#[test]
fn an_entry_that_makes_no_sense_breaks_nothing() {
    let junk = |topic, data: Value| json!({"put": {"topic": topic, "key": "k", "as_caller": false, "data": data}});
    let mut sim = hutch(json!([{"name": "g", "opening": [
        junk("petting/hook/CanPet", json!(7)),
        junk("petting/hook/PetStart", json!({"handler": {"callback": ""}})),
        junk("petting/hook/PetEnd", json!({"predicate": "missing"})),
    ]}]));
    run(&mut sim, "Subscribe", json!(["PetStart", {"name": "x"}]));
    assert_eq!((tap(&mut sim, "ana", "bun"), ran(&mut sim)), (json!("Applied"), vec!["x".into()]));
}
