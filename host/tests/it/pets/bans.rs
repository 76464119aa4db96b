//! A region that bans pets holds for the pet, and not only for its owner.

use super::*;

fn is_banned([x, _, z]: [f64; 3]) -> bool {
    (6.0..10.0).contains(&x) && (-4.0..5.0).contains(&z)
}

#[test]
fn a_pet_never_enters_one_on_its_way_at_its_owners_back_or_in_orbit() {
    for (species, has_wall) in [("pig", false), ("pig", true), ("parrot", false), ("bat", false)] {
        let mut sim = ana(json!({"disabled_regions": [{"at": [6, -5, -4], "to": [9, 20, 4]}]}));
        // The straight way past the region is walled, so the path bends into it.
        if has_wall {
            sim.fill("stone", [7, 0, 5], [7, 5, 40]);
        }
        ask(&mut sim, "select", json!({"pet": species})).unwrap();
        for (verb, to) in [
            ("teleport", [18.5, 0.0, 0.5]),
            ("teleport", [0.5, 0.0, 6.5]),
            ("teleport", [14.5, 0.0, 6.5]),
            ("walk", [10.2, 0.0, 0.5]),
            ("walk", [3.5, 0.0, 0.5]),
            ("walk", [5.8, 0.0, 0.5]),
        ] {
            sim.act(json!({"do": verb, "who": "ana", "to": to}));
            let trespasses = sim.watch(300, |sim| sim.exists(PET) && is_banned(sim.at(PET)));
            assert!(!trespasses.contains(&true), "{species} {has_wall} {to:?}");
            assert!(sim.apart(PET, "ana") <= 4.0, "{species} {has_wall} {to:?}");
        }
    }
}
