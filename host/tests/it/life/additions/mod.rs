//! What other owners add to living pets.

mod activities;
mod callbacks;
mod costs;
mod furniture;
mod needs;
mod owners;
mod refusals;

use super::*;

const YARN: [i32; 3] = [5, 0, 0];

fn boredom() -> Value {
    json!({"name": "boredom", "label": "Boredom", "pets": {"kind": "cat"}, "rate": 60, "threshold": 60})
}

fn batting() -> Value {
    json!({
        "name": "batting", "need": "boredom", "block": "yarn", "pose": "crouch", "sound": "purr", "length": "6s",
        "needs": {"boredom": -60, "mood": 20}, "why": "it is bored", "story": "bats the yarn",
    })
}

/// A cat that is bored enough to bat the yarn, with the activity changed as given.
fn bored_cat(changes: Value) -> Sim {
    let mut sim = with_pet("cat", json!({"mood": 50, "life:needs": {"boredom": 70}}));
    sim.put_down("yarn", YARN);
    sim.add("need", boredom());
    sim.add("activity", with(batting(), changes));
    sim
}

/// A mod with no grant that registers each of these as it starts.
fn mod_adding(name: &str, additions: &[(&str, Value)]) -> petwright::Plugin {
    let orders = additions.iter().map(|(sort, terms)| json!({"life": [format!("add-{sort}"), terms]}));
    modder(json!({"name": name}), orders.collect())
}

impl Sim {
    fn try_add(&mut self, owner: &str, sort: &str, terms: Value) -> Result<Value, petwright::Error> {
        self.call_as(owner, "life", &format!("add-{sort}"), terms)
    }

    #[track_caller]
    fn add(&mut self, sort: &str, terms: Value) {
        assert_eq!(self.try_add("toys", sort, terms).unwrap(), true);
    }

    #[track_caller]
    fn level(&mut self, need: &str) -> f64 {
        self.status(PET)["needs"][need].as_f64().unwrap()
    }

    #[track_caller]
    fn adjust(&mut self, needs: Value) {
        self.call("life", "adjust", json!({"pet": PET, "needs": needs})).unwrap();
    }

    #[track_caller]
    fn until_added(&mut self, pet: &str, activity: &str, seconds: u64) {
        for _ in 0..seconds * SECOND {
            if self.get(pet, "life:activity") == activity {
                return;
            }
            self.wait(1);
        }
        panic!("no `{activity}`: at {:?}, {}", self.at(pet), self.status(pet));
    }
}

#[track_caller]
fn assert_near(found: f64, wanted: f64, give_or_take: f64) {
    assert!((found - wanted).abs() <= give_or_take, "{found} isn't {wanted}, give or take {give_or_take}");
}
