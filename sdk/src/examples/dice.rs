use petwright_sdk::{Call, Command, Error, Guest, Json, Manifest, Result, Start, world};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Roll {
    sides: u32,
}

pub struct Dice;

impl Guest for Dice {
    fn declare() -> Manifest {
        Manifest::new("dice").command("roll", Command::args::<Roll>().permission("dice.roll"))
    }

    fn start(_: &Start) -> Result<Self> {
        Ok(Self)
    }

    fn command(&mut self, call: &Call) -> Result<Json> {
        let roll: Roll = call.args()?;
        if roll.sides == 0 {
            return Err(Error::new("a die needs a side"));
        }
        let face = 1 + world::random(0.0, roll.sides.into()) as u32;
        Ok(face.into())
    }
}
