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
