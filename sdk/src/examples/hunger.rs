use petwright_sdk::{Attribute, Declared, Entity, Guest, Manifest, Result, Start, Tick, json};

static FOOD: Attribute<f64> = Attribute::new("hunger:food");

pub struct Hunger;

impl Guest for Hunger {
    fn declare() -> Manifest {
        let food = Declared::number(0.0..=20.0, 20.0).on(json!({"kind": "wolf"}));
        Manifest::new("hunger").attribute(&FOOD, food).tick_every(20)
    }

    fn start(_: &Start) -> Result<Self> {
        Ok(Self)
    }

    fn tick(&mut self, _: &Tick) -> Result<()> {
        for wolf in Entity::all(&json!({"kind": "wolf"}))? {
            let food = wolf.get(&FOOD)?;
            wolf.set(&FOOD, (food - 1.0).max(0.0))?;
        }
        Ok(())
    }
}
