//! Whatever one owner adds, `life` runs on, and so do the others' additions.

use super::*;
use crate::guests::obey;

fn crowd(sim: &mut Sim, attributes: &Value) {
    for number in 0..200 {
        let at = [f64::from(number % 20) - 25.5, 0.0, f64::from(number / 20) + 0.5];
        sim.adopt(&format!("pig{number}"), "pig", at, attributes.clone());
    }
}

#[track_caller]
fn assert_no_fault(trace: &Trace) {
    assert_eq!(trace.all(json!({"event": "guest", "state": "faulted"})), Vec::<&Value>::new());
}

#[test]
fn the_costliest_searches_keep_no_pet_from_its_bowl() {
    let mut sim = yard();
    sim.fill("stone", [-40, -20, -40], [40, -1, 40]);
    sim.full_bowl("food_bowl", [12, 0, 0]);
    sim.fill("glass", [6, 0, -2], [6, 2, 2]);
    sim.adopt(PET, "wolf", ORIGIN, json!({"hunger": 5}));
    crowd(&mut sim, &json!({"hunger": 5}));
    let nothing: Vec<_> = (0..20).map(|number| json!({"name": format!("nobody{number}")})).collect();
    for owner in ["a", "b", "c", "d"] {
        sim.try_add(owner, "furniture", json!({"block": "stone", "like": "food_bowl"})).unwrap();
        for number in 0..16 {
            let mut activity = json!({"name": format!("{owner}{number}"), "when": {}, "urgency": "pressing"});
            let (key, place) =
                if number % 2 == 0 { ("entity", json!({"any": nothing})) } else { ("block", json!("stone")) };
            activity[key] = place;
            sim.try_add(owner, "activity", activity).unwrap();
        }
    }
    let trace = sim.after(10);
    assert_no_fault(&trace);
    assert!(trace.deeds(PET).contains(&"eat"));
}

#[test]
fn one_owners_hopeless_path_searches_leave_room_for_anothers() {
    let mut sim = bored_cat(json!({}));
    sim.fill("glass", [3, 0, -2], [3, 2, 2]);
    sim.wall_off([-6, 0, 0]);
    sim.spawn("caged", "chicken", [-5.5, 0.0, 0.5], json!({}));
    for number in 0..16 {
        let stalking =
            json!({"name": format!("a{number}"), "when": {}, "urgency": "errand", "entity": {"id": "caged"}});
        sim.try_add("hunt", "activity", stalking).unwrap();
    }
    sim.until_added(PET, "batting", 6);
}

#[test]
fn entries_that_are_made_directly_cannot_fault_life() {
    let mut sim = bored_cat(json!({}));
    sim.host.load(modder(json!({"name": "sly"}), json!([])), json!({})).unwrap();
    for (topic, key) in
        [("need", "name"), ("activity", "name"), ("furniture", "block"), ("food", "item"), ("when", "x")]
    {
        for number in 0..64 {
            let lists = vec![[0]; if number % 2 == 0 { 1000 } else { 480 }];
            let data = json!({"pets": {"at": lists}, key: "x"});
            obey(&mut sim, "sly", json!([{"put": [format!("life/{topic}"), number.to_string(), data]}])).unwrap();
        }
    }
    sim.host.reload(built_in("life")).unwrap();
    assert_no_fault(&sim.events());
    sim.until_added(PET, "batting", 5);
}

#[test]
fn long_words_and_long_lists_of_them_cannot_fault_life() {
    let mut sim = bored_cat(json!({}));
    let species = (0..256).map(|number| (format!("{number:x<47}z"), json!({"like": "cow"})));
    sim.act(json!({"do": "declare", "species": species.collect::<serde_json::Map<_, _>>()}));
    let near_misses: Vec<_> = (0..15).map(|number| json!({"kind": format!("{number:y<48}")})).collect();
    for pattern in [
        json!({"kind": "x".repeat(900)}),
        json!({"any": near_misses}),
        json!({"any": vec![json!({"kind": "cow"}); 60]}),
    ] {
        sim.add("activity", json!({"name": "a", "pets": pattern, "when": pattern}));
    }
    let adjustment = json!({"pet": PET, "needs": {"x".repeat(60_000): 1}});
    assert_fails(sim.call("life", "adjust", adjustment), "must be a word");
    assert_no_fault(&sim.events());
}

#[test]
fn a_huge_answer_to_wants_cannot_fault_life() {
    let mut sim = yard();
    crowd(&mut sim, &json!({}));
    let asking = |number| ("activity", json!({"name": format!("a{number}"), "wants": {"callback": "ramble"}}));
    sim.host.load(mod_adding("toys", &Vec::from_iter((0..16).map(asking))), json!({})).unwrap();
    sim.wait(3 * SECOND);
    let trace = sim.events();
    assert_no_fault(&trace);
    assert_eq!(trace.count(json!({"event": "log"})), 16);
}
