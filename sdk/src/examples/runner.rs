use petwright_sdk::{Event, Guest, Manifest, On, Result, Start, Vec3, json};

pub struct Runner;

impl Guest for Runner {
    fn declare() -> Manifest {
        Manifest::new("runner").claim(json!({"kind": "wolf"}), 100)
    }

    fn start(start: &Start) -> Result<Self> {
        start.listen(On::Gained, json!({}))?;
        start.listen(On::Arrived, json!({}))?;
        Ok(Self)
    }

    fn event(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Gained(wolf) => wolf.go(Vec3::new(8.0, 0.0, 0.0), 4.0),
            Event::Arrived(wolf) => wolf.sound("bark"),
            _ => Ok(()),
        }
    }
}
