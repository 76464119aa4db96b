use petwright_sdk::{Call, Command, Guest, Json, Manifest, Result, Start, service};

pub struct Weather;

impl Guest for Weather {
    fn declare() -> Manifest {
        Manifest::new("weather").command("storm", Command::unchecked())
    }

    fn start(_: &Start) -> Result<Self> {
        Ok(Self)
    }

    fn command(&mut self, _: &Call) -> Result<Json> {
        // In this service, an entry's data is the name of its owner's callback.
        let entries = service::entries::<String>("weather/storm")?;
        let recipients = entries.iter().map(|entry| entry.recipient(&entry.data)).collect();
        service::notify(recipients, &"thunder")?;
        Ok(entries.len().into())
    }
}
