//! A mirror looks only at what may have changed, and still misses nothing.

use super::*;
use crate::guests::obey;

const MOBS: [&str; 2] = ["rex", "tom"];

/// With a guest that drives Rex, and declares these attributes.
fn with_warden(attributes: Value) -> Sim {
    let manifest = json!({
        "name": "warden", "grants": ["entities"], "claims": [{"pattern": {"id": "rex"}, "priority": 0}],
        "attributes": attributes,
    });
    let mut sim = lawn(Mirror::HostWalks, &[]);
    sim.host.load(modder(manifest, json!([])), Value::Null).unwrap();
    for id in MOBS {
        apply(&mut sim, Spawn::new(id, "wolf", ANA));
    }
    sim
}

fn change() -> impl Strategy<Value = Value> {
    let who = || prop::sample::select(&MOBS[..]);
    let patterns = [
        json!(null),
        json!({"yaw": {"min": 10}}),
        json!({"at": [3, 0, 3]}),
        json!({"baby": true}),
        json!({"hostile": true}),
        json!({"world": "nether"}),
        json!({"driver": "warden"}),
    ];
    let place = || (2..5, prop::sample::select(&[0, 20][..])).prop_map(|(x, yaw)| ([x, 0, 3], yaw));
    prop_oneof![
        prop::sample::select(patterns.to_vec()).prop_map(|pattern| json!([{"shield": pattern}])),
        place().prop_map(|(at, yaw)| json!([{"place": ["rex", at, yaw]}])),
        (who(), place())
            .prop_map(|(who, (to, yaw))| json!({"do": "move", "entities": [{"who": who, "to": to, "yaw": yaw}]})),
        (who(), any::<bool>()).prop_map(|(who, baby)| json!({"do": "set", "who": who, "to": {"baby": baby}})),
        (who(), prop::sample::select(&["overworld", "nether"][..]))
            .prop_map(|(who, world)| json!({"do": "teleport", "who": who, "to": [3, 0, 3], "world": world})),
        any::<bool>().prop_map(|hostile| json!({"do": "declare", "species": {"wolf": {"hostile": hostile}}})),
        Just(json!([{"borrow": ["tom", 0]}])),
        Just(json!([{"give_back": "tom"}])),
    ]
}

/// What a game would know of the mobs, from what it said and what it was told.
struct Game(Value);

impl Game {
    fn make(&mut self, sim: &mut Sim, change: Value) {
        if change.is_array() {
            obey(sim, "warden", change).unwrap();
        } else if apply(sim, Action::from_json(change.clone()).unwrap()) {
            let said = change.get("entities").map_or(&change, |moves| &moves[0]);
            for (said_as, key) in [("to", "at"), ("yaw", "yaw"), ("world", "world")] {
                if said.get(said_as).is_some_and(|value| !value.is_object()) {
                    self.0[said["who"].as_str().unwrap()][key] = said[said_as].clone();
                }
            }
        }
    }

    fn tick(&mut self, sim: &mut Sim) {
        sim.wait(1);
        for update in sim.events().all(json!({"event": "update"})) {
            for (key, value) in update.as_object().unwrap() {
                self.0[update["id"].as_str().unwrap()][key] = value.clone();
            }
        }
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn a_game_always_knows_where_each_entity_is_and_what_guards_refuse(
        steps in prop::collection::vec(prop::collection::vec(change(), 0..3), 150),
    ) {
        let mut sim = with_warden(json!({}));
        apply(&mut sim, Declare::default().world("nether"));
        let mut game = Game(json!({}));
        for changes in steps {
            changes.into_iter().for_each(|change| game.make(&mut sim, change));
            game.tick(&mut sim);
            for id in MOBS {
                for key in ["at", "yaw", "world"] {
                    prop_assert_eq!(&game.0[id][key], &sim.get(id, key), "{} of {}", key, id);
                }
                let is_allowed = apply(&mut sim, Attempt::new(Deed::Damage).on(id));
                prop_assert_eq!(game.0[id]["guarded"]["target"] == json!([]), is_allowed, "{}", id);
            }
        }
    }
}

#[test]
fn a_guard_on_an_attribute_that_depends_on_a_pose_follows_a_turn() {
    let mut sim = with_warden(
        json!({"warden:turned": {"holds": {"type": "flag", "default": true}, "for": {"yaw": {"min": 10}}}}),
    );
    obey(&mut sim, "warden", json!([{"shield": {"warden:turned": true}}])).unwrap();
    let mut game = Game(json!({}));
    for (yaw, refused) in [(0, json!([])), (20, json!(["damage"])), (0, json!([]))] {
        game.make(&mut sim, json!({"do": "move", "entities": [{"who": "tom", "to": ANA, "yaw": yaw}]}));
        game.tick(&mut sim);
        assert_eq!(game.0["tom"]["guarded"]["target"], refused);
    }
}

#[test]
fn guards_are_not_tested_on_entities_that_have_only_moved() {
    let mut sim = lawn(Mirror::HostWalks, &[]);
    let manifest = json!({"name": "warden", "grants": ["entities"]});
    sim.host.load(modder(manifest, json!([{"shield": {"baby": true}}])), Value::Null).unwrap();
    let ids: Vec<String> = (0..2000).map(|index| format!("mob{index}")).collect();
    for id in &ids {
        apply(&mut sim, Spawn::new(id, "wolf", ANA));
    }
    let mut work_after_moves = |x| {
        apply(&mut sim, Action::moves(ids.iter().map(|id| Move::new(id, [x, 0.0, 2.0]))));
        sim.host.take_profiles();
        sim.wait(1);
        sim.host.take_profiles()[0].worst.host_work
    };
    assert!(work_after_moves(3.0) > 2000);
    assert!(work_after_moves(4.0) < 2000);
}
