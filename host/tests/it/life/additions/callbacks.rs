use super::*;

fn cat_with_callbacks(callbacks: Value) -> Sim {
    let mut posing = json!({"name": "posing", "when": {}, "length": "2s", "cooldown": "60s"});
    for (key, name) in callbacks.as_object().unwrap() {
        posing[key] = json!({"callback": name});
    }
    let mut sim = with_pet("cat", json!({}));
    sim.host.load(mod_adding("toys", &[("activity", posing)]), json!({})).unwrap();
    sim
}

fn remove_posing(sim: &mut Sim) {
    crate::guests::obey(sim, "toys", json!([{"life": ["remove", {"what": "activity", "name": "posing"}]}])).unwrap();
}

#[test]
fn its_owner_hears_it_start_and_end_once_each_however_it_ends() {
    let endings: [(Upset, bool); 6] = [
        (("its length", |sim| sim.wait(2 * SECOND)), true),
        (("a blow", |sim| sim.hit(PET)), false),
        (("death", |sim| sim.set(PET, json!({"health": 0}))), false),
        (("being given away", |sim| sim.set(PET, json!({"owner": null}))), false),
        (("its removal", remove_posing), false),
        (("a reload of life", |sim| sim.host.reload(built_in("life")).unwrap()), false),
    ];
    for ((name, end), is_finished) in endings {
        let mut sim = cat_with_callbacks(json!({"on_start": "began", "on_end": "ended"}));
        sim.until_added(PET, "posing", 2);
        end(&mut sim);
        let trace = sim.events();
        assert_eq!(trace.column(json!({"event": "heard"}), "what"), json!(["began", "ended"]), "{name}");
        let about = &trace.all(json!({"what": "ended"}))[0]["about"];
        assert_eq!([&about["activity"], &about["pet"]["label"]], ["posing", PET], "{name}");
        assert_eq!(about["finished"], is_finished, "{name}");
    }
}

#[test]
fn a_callback_decides_whether_it_is_wanted_why_and_where() {
    for (answer, is_wanted) in [("true", true), ("false", false), ("null", false)] {
        let mut sim = cat_with_callbacks(json!({"wants": answer}));
        assert_eq!(sim.after(3).activities(PET).contains(&"posing"), is_wanted, "{answer}");
    }
    let mut sim =
        cat_with_callbacks(json!({"wants": r#"{"why": "it saw ana", "entity": "ana"}"#, "on_start": "began"}));
    sim.until_added(PET, "posing", 4);
    assert_eq!(sim.status(PET)["why"], "it saw ana");
    assert!(sim.apart(PET, "ana") < 1.5);
    assert_eq!(sim.events().all(json!({"what": "began"}))[0]["about"]["entity"]["label"], "ana");
}

#[test]
fn a_callback_that_goes_wrong_holds_nothing_up() {
    for hook in ["wants", "on_start", "on_end"] {
        for trouble in ["panic", "spin", "fail", "[7]"] {
            let mut sim = cat_with_callbacks(json!({hook: trouble}));
            sim.ration("toys", Some(5_000_000));
            sim.put_down("yarn", YARN);
            sim.try_add("other", "activity", json!({"name": "sniffing", "when": {}, "block": "yarn", "priority": 200}))
                .unwrap();
            sim.until_added(PET, "sniffing", 7);
            sim.full_bowl("food_bowl", [0, 0, -3]);
            sim.set(PET, json!({"hunger": 5}));
            sim.until(PET, "eat", 4);

            let trace = sim.events();
            assert_eq!(trace.count(json!({"guest": "life", "state": "faulted"})), 0, "{hook} {trouble}");
            let has_faulted = trace.count(json!({"guest": "toys", "state": "faulted"})) > 0;
            assert_eq!(has_faulted, ["panic", "spin"].contains(&trouble), "{hook} {trouble}");
            assert_eq!(trace.activities(PET).contains(&"posing"), hook != "wants", "{hook} {trouble}");
        }
    }
}
