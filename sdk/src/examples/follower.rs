use petwright_sdk::{Entity, Guest, Intents, Manifest, Result, Start, Table, Tick, Vec3, json, row};

row! {
    struct Pet { id: Entity, owner: Option<Owner> }
}
row! {
    struct Owner { at: Vec3, is_crouching: bool = "sneaking" }
}

pub struct Follower {
    pets: Table<Pet>,
}

impl Guest for Follower {
    fn declare() -> Manifest {
        Manifest::new("follower").claim(json!({"kind": "wolf"}), 100)
    }

    fn start(start: &Start) -> Result<Self> {
        Ok(Self { pets: start.table(json!({"driver": "follower"}))? })
    }

    fn tick(&mut self, tick: &Tick) -> Result<()> {
        let mut intents = Intents::new();
        for pet in tick.rows(&self.pets) {
            match pet.owner {
                Some(owner) if !owner.is_crouching => intents.go(pet.id, owner.at, 4.0),
                _ => intents.halt(pet.id),
            }
        }
        assert_eq!(intents.finish(), []);
        Ok(())
    }
}
