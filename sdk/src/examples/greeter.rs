use petwright_sdk::{Click, Guest, Manifest, On, Result, Start, json};

pub struct Greeter;

impl Guest for Greeter {
    fn declare() -> Manifest {
        Manifest::new("greeter")
    }

    fn start(start: &Start) -> Result<Self> {
        start.listen(On::Used, json!({}))?;
        Ok(Self)
    }

    fn used(&mut self, click: &Click) -> Result<bool> {
        let Some(pet) = click.entity else { return Ok(false) };
        pet.sound("hello")?;
        Ok(true)
    }
}
