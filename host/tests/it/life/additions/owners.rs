use super::*;

fn yarn_mod() -> petwright::Plugin {
    let batting = with(batting(), json!({"needs": {"boredom": -60, "wander:itch": 5}}));
    mod_adding("yarn", &[("need", boredom()), ("activity", batting)])
}

fn wander_mod() -> petwright::Plugin {
    let itch = json!({"name": "wander:itch", "rate": -50, "threshold": 50});
    let sniffing = json!({"name": "sniffing", "need": "wander:itch", "block": "poppy", "needs": {"wander:itch": 50}});
    mod_adding("wander", &[("need", itch), ("activity", sniffing)])
}

fn garden(guests: [petwright::Plugin; 3]) -> Sim {
    let mut sim = Sim::new([]);
    for guest in guests {
        sim.host.load(guest, json!({})).unwrap();
    }
    sim.put_down("yarn", YARN);
    sim.put_down("poppy", [-4, 0, 0]);
    sim.adopt(PET, "cat", ORIGIN, json!({}));
    assert_eq!(sim.events().all(json!({"what": "refusal"})), Vec::<&Value>::new());
    sim
}

#[test]
fn two_mods_work_together_in_any_order_of_loading() {
    let life = || built_in("life");
    let orders =
        [[life(), yarn_mod(), wander_mod()], [life(), wander_mod(), yarn_mod()], [wander_mod(), yarn_mod(), life()]];
    let [first, second, third] = orders.map(|guests| {
        let mut sim = garden(guests);
        (sim.after(150), sim.status(PET))
    });
    assert!(first.0.deeds(PET).contains(&"batting") && first.0.deeds(PET).contains(&"sniffing"));
    assert_eq!(first, second);
    assert_eq!(first, third);
}

#[test]
fn unloading_a_mod_in_mid_activity_frees_the_pet_at_once_and_leaves_the_other() {
    for is_there_yet in [false, true] {
        let mut sim = garden([built_in("life"), yarn_mod(), wander_mod()]);
        sim.adjust(json!({"boredom": 70}));
        if is_there_yet {
            sim.until_added(PET, "batting", 5);
        } else {
            sim.until(PET, "go", 2);
        }
        assert_eq!(sim.status(PET)["reserved"], json!(YARN));
        sim.host.unload("yarn").unwrap();
        let status = sim.status(PET);
        assert_eq!(
            [&status["activity"], &status["reserved"], &status["needs"]["boredom"]],
            [&json!("idle"), &Value::Null, &Value::Null]
        );
        assert_eq!((sim.get(PET, "pose"), sim.host.path(PET).count()), (json!("stand"), 0));
        sim.events();
        let trace = sim.after(90);
        assert!(trace.deeds(PET).contains(&"sniffing") && !trace.deeds(PET).contains(&"batting"));
    }
}

#[test]
fn an_activity_goes_on_through_its_owners_fault_and_reload_but_not_a_build_without_it() {
    let mut sim = garden([built_in("life"), yarn_mod(), wander_mod()]);
    sim.adjust(json!({"boredom": 70}));
    sim.until_added(PET, "batting", 5);
    sim.events();
    sim.call("yarn", "obey", json!(["panic"])).unwrap_err();
    sim.host.reload(yarn_mod()).unwrap();
    sim.wait(SECOND);
    assert_eq!((sim.events().activities(PET), sim.get(PET, "life:activity")), (vec![], json!("batting")));

    sim.host.reload(mod_adding("yarn", &[("need", boredom())])).unwrap();
    assert_eq!(sim.get(PET, "life:activity"), Value::Null);
}

#[test]
fn layers_of_one_name_go_by_priority_for_each_pet_and_come_off_one_by_one() {
    let mut sim = with_pet("cat", json!({}));
    sim.adopt("rex", "wolf", [2.5, 0.0, 0.5], json!({}));
    let posing = |pose: &str| json!({"name": "posing", "when": {}, "pose": pose, "length": "60s"});
    sim.try_add("base", "activity", posing("sit")).unwrap();
    sim.try_add("top", "activity", with(posing("lying"), json!({"priority": 10, "pets": {"kind": "cat"}}))).unwrap();
    sim.try_add("base", "need", with(boredom(), json!({"rate": 6}))).unwrap();
    sim.try_add("top", "need", with(boredom(), json!({"priority": 10}))).unwrap();
    sim.after(10);
    assert_eq!([sim.get(PET, "pose"), sim.get("rex", "pose")], ["lying", "sit"]);
    assert_near(sim.level("boredom"), 10.0, 1e-9);
    let listed = sim.call("life", "additions", json!({})).unwrap();
    assert_eq!(
        listed["needs"],
        json!([{"name": "boredom", "owner": "top", "priority": 10}, {"name": "boredom", "owner": "base", "priority": 100}])
    );

    sim.host.unload("top").unwrap();
    sim.after(10);
    assert_eq!(sim.get(PET, "pose"), "sit");
    assert_near(sim.level("boredom"), 11.0, 1e-9);
}

#[test]
fn only_its_owner_can_remove_an_addition_and_a_player_can_add_none() {
    let mut sim = bored_cat(json!({}));
    sim.until_added(PET, "batting", 5);
    let removal = json!({"what": "activity", "name": "Batting"});
    assert_eq!(sim.call_as("other", "life", "remove", removal.clone()).unwrap(), false);
    assert_eq!(sim.get(PET, "life:activity"), "batting");
    assert_eq!(sim.call_as("toys", "life", "remove", removal).unwrap(), true);
    assert_eq!(sim.get(PET, "life:activity"), Value::Null);
    assert_fails(sim.call_by("ana", "life", "add-need", boredom()), "petwright.admin");
}

#[test]
fn a_pattern_may_test_an_attribute_of_a_guest_that_loads_later() {
    let mut sim = with_pet("cat", json!({}));
    sim.add("activity", json!({"name": "boasting", "when": {"ranks:level": {"min": 3}}}));
    sim.wait(SECOND);
    assert_eq!(sim.events().count(json!({"event": "log", "guest": "toys"})), 1, "its owner is told why it is idle");
    let level = json!({"holds": {"type": "number", "min": 0, "max": 9}});
    sim.host
        .load(modder(json!({"name": "ranks", "attributes": {"ranks:level": level}}), json!([])), json!({}))
        .unwrap();
    assert!(!sim.after(2).deeds(PET).contains(&"boasting"));
    sim.set(PET, json!({"ranks:level": 3}));
    sim.until_added(PET, "boasting", 6);
}
