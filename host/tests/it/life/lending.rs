use crate::guests::obey;
use crate::support::*;

fn dog_and_borrower(attributes: Value) -> Sim {
    let mut sim = Sim::new([(built_in("life"), json!({})), (puppet(json!({"name": "b"})), json!({}))]);
    sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({}));
    sim.spawn("rex", "wolf", [2.5, 0.0, 0.5], json!({"owner": "ana"}));
    sim.set("rex", attributes);
    // One turn. By the second, a dog that is outdoors has been to the toilet.
    sim.wait(5);
    sim
}

fn borrow(sim: &mut Sim) -> Value {
    obey(sim, "b", json!([{"borrow": ["rex", 100, 1200]}])).unwrap()
}

#[test]
fn a_pet_with_something_pressing_cannot_be_borrowed() {
    assert_eq!(borrow(&mut dog_and_borrower(json!({}))), true);
    for pressing in [
        json!({"hunger": 5}),
        json!({"thirst": 5}),
        json!({"bladder": 80}),
        json!({"order": "stay"}),
        json!({"leash": "ana"}),
    ] {
        assert_eq!(borrow(&mut dog_and_borrower(pressing.clone())), false, "{pressing}");
    }
}

#[test]
fn a_lent_pets_needs_run_on_and_win_it_back_until_they_are_met() {
    let mut sim = dog_and_borrower(json!({"hunger": 31}));
    assert_eq!(borrow(&mut sim), true);
    sim.wait(600);
    assert!(sim.number("rex", "hunger") < 30.0);
    assert_fails(obey(&mut sim, "b", json!([{"go": ["rex", [9, 0, 0]]}])), "doesn't drive");
    sim.set("rex", json!({"hunger": 100}));
    sim.wait(5);
    assert_eq!(borrow(&mut sim), true);
}

/// A dog that `a` has borrowed and reported on in one call, and another borrower, `b`.
fn fetching_dog() -> Sim {
    let borrower = |name: &str| modder(json!({"name": name, "grants": ["entities"]}), json!([]));
    let guests = [built_in("life"), built_in("petting"), borrower("a"), borrower("b")];
    let mut sim = Sim::new(guests.map(|guest| (guest, json!({}))));
    sim.spawn("ana", "player", [0.5, 0.0, 0.5], json!({}));
    sim.spawn("rex", "wolf", [2.5, 0.0, 0.5], json!({"owner": "ana", "mood": 50}));
    sim.wait(5);
    obey(&mut sim, "a", json!([{"borrow": ["rex", 100]}, {"life": ["doing", fetching()]}])).unwrap();
    sim
}

fn fetching() -> Value {
    json!({"pet": "rex", "activity": "fetch", "why": "a stick was thrown", "pose": "leap"})
}

fn status(sim: &mut Sim) -> [Value; 3] {
    let mut status = sim.call_by("ana", "life", "status", json!({"pet": "rex"})).unwrap();
    ["activity", "why", "lent"].map(|key| status[key].take())
}

fn ana_uses(sim: &mut Sim, item: Option<&str>) {
    sim.set("ana", json!({"holding": item}));
    sim.act(json!({"do": "use", "who": "ana", "on": "rex"}));
}

#[test]
fn a_borrower_says_what_a_pet_is_doing_and_only_it_may() {
    let mut sim = fetching_dog();
    sim.wait(40);
    assert_eq!(status(&mut sim), [json!("fetch"), json!("a stick was thrown"), json!(true)]);
    assert_eq!([sim.get("rex", "life:activity"), sim.get("rex", "pose")], ["fetch", "leap"]);
    assert_eq!(sim.events().column(json!({"event": "activity"}), "why"), json!(["a stick was thrown"]));

    assert_fails(sim.call("life", "doing", fetching()), "only the guest that has borrowed `rex`");
    obey(&mut sim, "b", json!([{"life": ["doing", fetching()]}])).unwrap();
    assert_eq!(sim.events().count(json!({"guest": "b", "what": "refusal"})), 1);
    sim.host.reload(built_in("life")).unwrap();
    assert_eq!(status(&mut sim)[1], "a stick was thrown");
}

#[test]
fn what_a_borrower_said_ends_with_its_loan() {
    let endings: [fn(&mut Sim); 5] = [
        |sim| drop(obey(sim, "a", json!([{"give_back": "rex"}])).unwrap()),
        |sim| drop(obey(sim, "b", json!([{"borrow": ["rex", 90]}])).unwrap()),
        |sim| sim.host.unload("a").unwrap(),
        |sim| sim.set("rex", json!({"hunger": 5})),
        |sim| sim.act(json!({"do": "restart", "crash": true})),
    ];
    for (number, end) in endings.into_iter().enumerate() {
        let mut sim = fetching_dog();
        end(&mut sim);
        sim.wait(5);
        assert_eq!(
            [sim.get("rex", "life:activity"), sim.get("rex", "pose")],
            [Value::Null, json!("stand")],
            "{number}"
        );
        assert_ne!(status(&mut sim)[1], "a stick was thrown", "{number}");
    }
}

#[test]
fn a_lent_pet_can_be_petted_hurt_and_adjusted_and_stays_lent() {
    let mut sim = fetching_dog();
    ana_uses(&mut sim, None);
    assert_eq!(sim.number("rex", "mood"), 55.0);
    sim.act(json!({"do": "attempt", "what": "damage", "target": "rex"}));
    sim.call("life", "adjust", json!({"pet": "rex", "needs": {"mood": 1}})).unwrap();
    assert_eq!((sim.number("rex", "mood"), status(&mut sim)[0].clone()), (46.0, json!("fetch")));
    assert!(sim.get("rex", "bladder").is_number());
    assert_eq!(sim.events().all(json!({"event": "log"})), Vec::<&Value>::new());
}

#[test]
fn a_whistle_an_order_or_a_lead_wins_a_pet_back_unless_its_borrower_outranks_hunger() {
    let calls: [fn(&mut Sim); 3] = [
        |sim| ana_uses(sim, Some("pet_whistle")),
        |sim| drop(sim.call_by("ana", "life", "order", json!({"pet": "rex", "order": "follow"})).unwrap()),
        |sim| ana_uses(sim, Some("lead")),
    ];
    for (number, call) in calls.into_iter().enumerate() {
        for (priority, stays_lent) in [(100, false), (10, true)] {
            let mut sim = fetching_dog();
            obey(&mut sim, "a", json!([{"borrow": ["rex", priority]}])).unwrap();
            call(&mut sim);
            assert!(sim.get("rex", "order") == "follow" || sim.get("rex", "leash") == "ana", "{number}");
            assert_eq!(status(&mut sim)[2], stays_lent, "{number}");
            sim.wait(10);
            assert_eq!(obey(&mut sim, "a", json!([{"borrow": ["rex", priority]}])).unwrap(), stays_lent || number < 2);
            assert_eq!(sim.events().all(json!({"event": "log"})), Vec::<&Value>::new());
        }
    }
}
