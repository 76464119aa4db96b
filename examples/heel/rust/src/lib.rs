//! A wolf runs to its owner when they get too far away, unless they are sneaking, and counts its trips.

use petwright_sdk::{Attribute, Declared, Entity, Guest, Manifest, Result, Start, Table, Tick, Vec3, World};
use petwright_sdk::{json, log, row};

/// In blocks.
const TOO_FAR: f64 = 5.0;
const CLOSE_ENOUGH: f64 = 2.0;
/// In blocks a second.
const SPEED: f64 = 6.0;
const MAX_TRIPS: f64 = 1_000_000.0;

// An attribute is kept by the host, so it outlasts a reload or a fault. The guest's own memory doesn't.
static TRIPS: Attribute<f64> = Attribute::new("heel:trips");

row! {
    struct Wolf { id: Entity, world: World, at: Vec3, moving: bool, trips: f64 = "heel:trips", owner: Option<Owner> }
}
row! {
    struct Owner { world: World, at: Vec3, sneaking: bool }
}

struct Behaviour {
    wolves: Table<Wolf>,
}

impl Guest for Behaviour {
    fn declare() -> Manifest {
        Manifest::new("heel")
            .fuel(50_000_000, 50_000)
            .claim(json!({"kind": "wolf"}), 100)
            .attribute(&TRIPS, Declared::number(0.0..=MAX_TRIPS, 0.0))
    }

    fn start(start: &Start) -> Result<Self> {
        Ok(Self { wolves: start.table(json!({"driver": "heel"}))? })
    }

    fn tick(&mut self, tick: &Tick) -> Result<()> {
        for wolf in tick.rows(&self.wolves) {
            let Some(owner) = wolf.owner.filter(|owner| owner.world == wolf.world && !owner.sneaking) else { continue };
            if !wolf.moving && wolf.at.distance(owner.at) > TOO_FAR {
                wolf.id.go_within(owner.at, SPEED, CLOSE_ENOUGH)?;
                wolf.id.set(&TRIPS, MAX_TRIPS.min(wolf.trips + 1.0))?;
                log::info(&format!("{} sets off", wolf.id.label()?));
            }
        }
        Ok(())
    }
}

petwright_sdk::export!(Behaviour);
