//! What a pet says of why it is idle, and what a player is told of a click that did nothing.

use super::*;

fn reasons(trace: &Trace) -> Value {
    trace.column(json!({"event": "life:why", "id": PET}), "why")
}

#[test]
fn an_idle_pet_says_which_need_it_cannot_meet_and_why() {
    for (need, bowl, expected) in [
        ("hunger", "food_bowl", ["there is no food bowl nearby", "the food bowl is empty", "can't get to the food"]),
        (
            "thirst",
            "water_bowl",
            ["there is no water bowl nearby", "the water bowl is empty", "can't get to the water"],
        ),
    ] {
        let mut sim = with_pet("wolf", json!({need: 10, "order": "stay"}));
        let why = |sim: &mut Sim| {
            let told = reasons(&sim.after(3));
            assert_eq!(told, json!([sim.status(PET)["why"]]));
            told[0].as_str().unwrap().split_once(", and ").unwrap().1.to_owned()
        };
        assert_eq!(why(&mut sim), expected[0]);
        sim.furnish(bowl, [6, 0, 0], json!({}));
        assert_eq!(why(&mut sim), expected[1]);
        sim.act(json!({"do": "place", "block": "glass", "at": [4, 0, -2], "to": [8, 3, 2]}));
        sim.furnish(bowl, [6, 0, 0], json!({"servings": 2}));
        assert_eq!(why(&mut sim), expected[2]);

        sim.set(PET, json!({need: 100}));
        assert_eq!(reasons(&sim.after(1)), json!(["it was told to stay"]));
    }
}

#[test]
fn a_pet_that_is_busy_with_something_else_still_says_what_it_lacks() {
    let mut sim = with_pet("wolf", json!({"hunger": 10, "energy": 5}));
    let told = reasons(&sim.after(10));
    assert_eq!(sim.get(PET, "activity"), "sleep");
    let last = told.as_array().unwrap().last().unwrap();
    assert_eq!(last, "it is tired; it is hungry, and there is no food bowl nearby");
}

#[test]
fn a_contented_pet_gives_no_reason_when_the_guest_starts() {
    assert_eq!(reasons(&with_pet("wolf", json!({})).after(2)), json!([]));
}

#[test]
fn a_reason_is_put_right_after_a_reload() {
    let mut sim = with_pet("wolf", json!({"hunger": 10}));
    sim.after(2);
    sim.set(PET, json!({"hunger": 100}));
    sim.host.reload(built_in("life")).unwrap();
    assert_eq!(reasons(&sim.after(1)), json!(["it has nothing else to do"]));
}

#[test]
fn a_click_that_does_nothing_is_explained_to_whoever_made_it() {
    let mut sim = with_pet("cat", json!({"name": "Tom"}));
    sim.furnish("food_bowl", [2, 0, 0], json!({"servings": 4}));
    sim.furnish("litter_box", [3, 0, 0], json!({}));
    for (item, on, reason) in [
        ("meat", json!(PET), json!(["needs-bowl"])),
        ("water_bucket", json!(PET), json!(["needs-bowl"])),
        ("stick", json!(PET), json!([])),
        ("water_bucket", json!([2, 0, 0]), json!(["wrong-item"])),
        ("meat", json!([2, 0, 0]), json!(["full"])),
        ("shovel", json!([3, 0, 0]), json!(["clean"])),
        ("meat", json!([3, 0, 0]), json!(["wrong-item"])),
    ] {
        sim.set("ana", json!({"holding": item}));
        sim.events();
        sim.act(json!({"do": "use", "who": "ana", "on": on}));
        let declined = json!({"event": "life:declined", "who": "ana", "accepted": false});
        let trace = sim.events();
        assert_eq!(trace.column(declined, "reason"), reason, "{item} on {on}");
        // The id keeps a hidden pet's name from other players.
        assert_eq!(trace.count(json!({"id": PET, "reason": "needs-bowl"})), usize::from(reason[0] == "needs-bowl"));
    }
}
