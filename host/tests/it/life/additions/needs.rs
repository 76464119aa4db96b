use super::*;

#[test]
fn a_need_runs_at_its_rate_for_its_pets_only_and_is_shown_with_its_label() {
    let mut sim = with_pet("cat", json!({}));
    sim.adopt("rex", "wolf", [2.5, 0.0, 0.5], json!({}));
    sim.add("need", boredom());
    sim.add("need", json!({"name": "toys:inner-calm", "rate": -30, "threshold": 20, "start": 80}));
    assert_eq!((sim.level("boredom"), sim.level("toys:inner_calm")), (0.0, 80.0));
    sim.after(10);
    assert_eq!(sim.get(PET, "life:needs"), json!({"boredom": 10, "toys:inner_calm": 75}));
    assert_eq!(sim.get("rex", "life:needs"), json!({"toys:inner_calm": 75}));
    assert_eq!(sim.status("rex")["needs"]["boredom"], Value::Null);

    let legend: Value = serde_json::from_str(sim.get(PET, "life:legend").as_str().unwrap()).unwrap();
    let calm = json!({"label": "inner calm", "best": 100});
    assert_eq!(legend, json!({"boredom": {"label": "Boredom", "best": 0}, "toys:inner_calm": calm}));
    sim.after(120);
    assert_eq!(sim.level("boredom"), 100.0);
}

#[test]
fn a_need_slows_in_sleep_as_hunger_does() {
    let mut sim = with_pet("cat", json!({"energy": 0}));
    sim.until(PET, "sleep", 10);
    sim.add("need", boredom());
    sim.after(20);
    assert_near(sim.level("boredom"), 1.0, 0.01);
}

#[test]
fn a_level_outlasts_each_loss_of_memory() {
    for (name, lose_memory) in MEMORY_LOSSES {
        let mut sim = with_pet("cat", json!({}));
        sim.host.load(mod_adding("toys", &[("need", with(boredom(), json!({"rate": 0.001})))]), json!({})).unwrap();
        sim.adjust(json!({"boredom": 42}));
        lose_memory(&mut sim);
        sim.after(2);
        assert!((42.0..42.1).contains(&sim.level("boredom")), "{name}");
    }
}

#[test]
fn a_level_is_in_a_snapshot_and_waits_for_an_owner_that_has_gone() {
    let toys = || mod_adding("toys", &[("need", boredom())]);
    let mut sim = with_pet("cat", json!({}));
    sim.host.load(toys(), json!({})).unwrap();
    sim.after(7);

    let restored = Host::builder().restore(sim.host.snapshot()).guest(built_in("life"), json!({}));
    let mut sim = Sim { host: restored.build().unwrap() };
    sim.after(5);
    assert_eq!((sim.status(PET)["needs"]["boredom"].clone(), sim.get(PET, "life:legend")), (Value::Null, Value::Null));
    sim.host.load(toys(), json!({})).unwrap();
    assert_eq!(sim.level("boredom"), 7.0);
}

#[test]
fn adjust_adds_to_any_need_and_clamps() {
    let mut sim = with_pet("cat", json!({"mood": 50, "hunger": 90}));
    sim.add("need", boredom());
    let changes = json!({"mood": 20, "Hunger": 1000, "bladder": -5, "energy": "-30", "boredom": 12.5});
    let status = sim.call("life", "adjust", json!({"pet": PET, "needs": changes})).unwrap();
    let levels = ["mood", "hunger", "bladder", "energy", "boredom"].map(|need| status["needs"][need].as_f64().unwrap());
    assert_eq!(levels, [70.0, 100.0, 0.0, 70.0, 12.5]);
    assert_eq!(sim.number(PET, "mood"), 70.0);
}

#[test]
fn adjust_changes_nothing_if_a_need_is_unknown_or_the_player_is_no_admin() {
    let mut sim = with_pet("pig", json!({"mood": 50}));
    let args = |needs: Value| json!({"pet": PET, "needs": needs});
    assert_fails(sim.call("life", "adjust", args(json!({"mood": 5, "hungr": 5}))), "did you mean `hunger`?");
    assert_fails(sim.call("life", "adjust", args(json!({"mood": 5, "bladder": 5}))), "unknown need `bladder`");
    assert_fails(sim.call_by("ana", "life", "adjust", args(json!({"mood": 5}))), "petwright.admin");
    assert_eq!(sim.number(PET, "mood"), 50.0);
}
