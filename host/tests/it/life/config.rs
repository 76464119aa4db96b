use super::*;

#[test]
fn nonsense_is_refused_at_load_by_name() {
    for (config, named) in [
        (json!({"needs": {"hunger_rate": -1}}), "needs.hunger_rate"),
        (json!({"needs": {"hungry": 101}}), "needs.hungry"),
        (json!({"needs": {"thirsty": 100}}), "needs.thirsty"),
        (json!({"needs": {"tired": 96}}), "sleep.rested"),
        (json!({"needs": {"hungy": 10}}), "did you mean `hungry`"),
        (json!({"meals": {"serving": 0}}), "meals.serving"),
        (json!({"search": {"range": 1000}}), "search.range"),
        (json!({"movement": {"idle_radius": 30}}), "movement.snap_radius"),
        (json!({"sleep": {"tree_chance": 1.5}}), "sleep.tree_chance"),
        (json!({"sleep": {"stay_up": -5}}), "sleep.stay_up"),
        (json!({"toilet": {"whine_every": 1}}), "toilet.whine_every"),
        (json!({"toilet": {"pad_uses": 0}}), "toilet.pad_uses"),
        (json!({"toilet": {"urge": 100}}), "toilet.urge"),
        (json!({"species": {"pig": {"activities": ["juggle"]}}}), "juggle"),
        (json!({"species": {"pig": {"beds": ["hammock"]}}}), "hammock"),
        (json!({"species": {"pig": {"like": "dragon"}}}), "dragon"),
        (json!({"species": {"wolff": {}}}), "did you mean `wolf`"),
    ] {
        assert_fails(Host::builder().guest(built_in("life"), config).build().map(drop), named);
    }
}

#[test]
fn config_gives_a_species_new_ways_with_no_code() {
    let pig =
        json!({"like": "wolf", "sleep_pose": "sprawled", "toilets": ["litter_box"], "sounds": {"lying_down": "grunt"}});
    let mut sim = yard_with(0, json!({"species": {"Pig": pig}}));
    sim.put_down("litter_box", [-3, 0, 0]);
    sim.put_down("pet_bed", [3, 0, 0]);
    sim.adopt(PET, "pig", ORIGIN, json!({"bladder": 80, "energy": 5}));
    let trace = sim.after(15);
    assert_eq!((trace.deeds(PET), trace.sounds("grunt")), (words("toilet circle sleep"), 1));
    assert_eq!((sim.at(PET), sim.get(PET, "pose")), (floor([3, 0, 0]), json!("sprawled")));
}

#[test]
fn a_species_added_to_the_world_behaves_as_what_it_is_like() {
    let trace = check(json!({
        "guests": ["life"],
        "species": {"corgi": {"like": "wolf", "height": 0.5}},
        "config": {"life": {"species": {"wolf": {"sleep_pose": "sploot"}}}},
        "entities": [{"id": "ana", "kind": "player"}, {"id": PET, "kind": "corgi", "owner": "ana", "energy": 5}],
        "steps": [{"do": "expect", "who": PET, "has": {"pose": "sploot", "bladder": {"max": 5}}, "within": "5s"}],
    }));
    assert_eq!(trace.deeds(PET), words("circle sleep"));
}
