use petwright::Limits;

use super::*;

#[test]
fn a_new_lavae_is_full_healthy_and_tagged() {
    let sim = ember(json!({"tags": ["mine", "cooker"]}));
    let tags = "mine cooker companion noauradamage character scarytoprey notraptrigger smallcreature trader";
    assert_eq!(sim.get(PET, "tags"), json!(tags.split(' ').collect::<Vec<_>>()));
    assert_eq!([sim.number(PET, "hunger"), sim.number(PET, "health")], [100.0, 250.0]);
}

#[test]
fn a_run_with_upsets_ends_just_as_one_without() {
    let run = |upset: fn(&mut Sim)| {
        let mut sim = ember(json!({"hunger": 55, "health": 100, "inventory": {"ash": 2}}));
        set_sky(&mut sim, json!({"time": "night"}));
        suffer(&mut sim, "damage", json!({}));
        let mut history = Vec::new();
        for _ in 0..40 {
            sim.wait(7);
            upset(&mut sim);
            history.push(sim.host.state(PET).unwrap());
        }
        clean_events(&mut sim);
        history
    };
    let calm = run(|_| ());
    assert!(calm[39]["asleep"] == true && calm[39]["health"] == 139);
    for upset in UPSETS {
        assert_eq!(run(upset), calm);
    }
}

#[test]
fn after_traps_and_a_quarantine_it_carries_on_where_it_was() {
    let start = || {
        let mut sim = ember(json!({"hunger": 55, "health": 100, "inventory": {"ash": 2}}));
        sim.fill("hay", [0, 0, 1], [0, 0, 1]);
        sim.wait(SECOND + 5);
        sim
    };
    let (mut calm, mut trapped) = (start(), start());
    let mut no_fuel = Limits::default();
    no_fuel.fuel = 1;
    trapped.host.set_limits("lavae", no_fuel);
    trapped.wait(60 * SECOND);
    assert_eq!(trapped.events().count(json!({"event": "guest", "state": "quarantined"})), 1);
    trapped.host.set_limits("lavae", Limits::default());

    for sim in [&mut calm, &mut trapped] {
        sim.wait(10 * SECOND);
        let lit = clean_events(sim).column(json!({"event": "block", "block": "fire"}), "tick");
        assert_eq!(lit, json!([sim.host.now() - 5 * SECOND - 5]));
    }
    assert_eq!(trapped.host.state(PET), calm.host.state(PET));
}

#[test]
fn a_cosmetic_lavae_is_left_alone() {
    let mut sim = Sim::new([(built_in("lavae"), json!({})), (built_in("pets"), json!({}))]);
    sim.spawn("ana", "player", HOME, json!({"permissions": ["petwright.pet.*"], "holding": "ash"}));
    sim.call("pets", "select", json!({"player": "ana", "pet": "lavae"})).unwrap();
    sim.fill("hay", [-6, -1, -6], [6, -1, 6]);
    sim.act(json!({"do": "use", "who": "ana", "on": "ana/pet"}));
    sim.act(json!({"do": "attempt", "what": "haunt", "target": "ana/pet"}));
    sim.wait(30 * SECOND);
    assert_eq!(clean_events(&mut sim).column(json!({"guest": "lavae"}), "event"), json!(["guest"]));
    assert_eq!((sim.get("ana/pet", "hunger"), sim.get("ana/pet", "tags")), (Value::Null, json!(["petwright-pet"])));
    assert_close(sim.number("ana", "temperature"), 20.0);
    assert_fails(sim.call("lavae", "inspect", json!({"pet": "ana/pet"})), "isn't a living Lavae");
}

#[test]
fn a_species_that_is_like_a_lavae_lives_as_one() {
    check(json!({
        "guests": ["lavae"],
        "species": {"cinder": {"like": "lavae", "height": 0.3}},
        "entities": [{"id": PET, "kind": "cinder", "at": HOME, "hunger": 50}],
        "steps": [{"do": "expect", "who": PET, "has": {"status": "HUNGRY", "heat": 57.5, "animal": false}}],
    }));
}

#[test]
fn kept_supplied_it_thrives_for_ten_days_and_is_quiet() {
    let mut sim = ember(json!({}));
    set_sky(&mut sim, json!({"cycle": true}));
    sim.spawn("pile", "item", east(-6.0), json!({"item": "charcoal", "count": 100}));
    for _ in 0..10 * 24_000 / SECOND {
        sim.wait(SECOND);
        assert!(sim.number(PET, "hunger") > 0.0);
    }
    let (trace, meals) = (clean_events(&mut sim), 100 - sim.number("pile", "count") as usize);
    assert!((56..=59).contains(&meals), "{meals} meals");
    assert_eq!((trace.count(json!({"event": "sound"})), trace.count(json!({"event": "attempt"}))), (meals, meals));
}

#[test]
fn an_unload_leaves_no_player_warm() {
    let mut sim = ember(json!({}));
    sim.wait(20 * SECOND);
    assert!(sim.number("ana", "temperature") > 21.0);
    sim.host.unload("lavae").unwrap();
    assert_eq!(sim.number("ana", "temperature"), 20.0);
}
