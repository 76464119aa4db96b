//! The follow rule as a petwright guest.

use bench_common::rule::{Intent, follow};
use petwright_sdk::{Entity, Guest, Intents, Manifest, Result, Start, Table, Tick, Vec3, json, row};

row! {
    struct Pet { id: Entity, at: Vec3, owner: Owner }
}
row! {
    struct Owner { at: Vec3, yaw: f64 }
}

struct Follow {
    pets: Table<Pet>,
}

impl Guest for Follow {
    fn declare() -> Manifest {
        Manifest::new("follow").fuel(5_000_000_000, 0)
    }

    fn start(start: &Start) -> Result<Self> {
        Ok(Self { pets: start.table(json!({"driver": "follow"}))? })
    }

    fn tick(&mut self, tick: &Tick) -> Result<()> {
        let mut intents = Intents::new();
        for pet in tick.rows(&self.pets) {
            match follow(pet.at.into(), pet.owner.at.into(), pet.owner.yaw) {
                Intent::Look(at) => intents.look(pet.id, at.into()),
                Intent::Place(at, yaw) => intents.place(pet.id, at.into(), yaw),
            }
        }
        Ok(())
    }
}

petwright_sdk::export!(Follow);
