use petwright_sdk::{Guest, Manifest, Result, Start, Tick, emit, json};

pub struct Firefly;

impl Guest for Firefly {
    fn declare() -> Manifest {
        Manifest::new("firefly")
            .species("firefly:bug", json!({"width": 0.1, "height": 0.1}))
            .claim(json!({"kind": "firefly:bug"}), 100)
            .event("firefly:blink", &[])
            .tick_every(20)
    }

    fn start(_: &Start) -> Result<Self> {
        Ok(Self)
    }

    fn tick(&mut self, _: &Tick) -> Result<()> {
        emit("firefly:blink", &json!({}))
    }
}
