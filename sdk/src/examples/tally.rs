use petwright_sdk::{Call, Command, Guest, Json, Manifest, Result, Start, rows};

pub struct Tally;

impl Guest for Tally {
    fn declare() -> Manifest {
        Manifest::new("tally").command("count", Command::unchecked())
    }

    fn start(_: &Start) -> Result<Self> {
        Ok(Self)
    }

    fn command(&mut self, _: &Call) -> Result<Json> {
        let count = rows::get::<u32>("count")?.unwrap_or(0) + 1;
        rows::set("count", &count)?;
        Ok(count.into())
    }
}
