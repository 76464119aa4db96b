use petwright_sdk::{Event, Guest, Manifest, On, Result, Start, json};

#[derive(Default, serde::Deserialize, schemars::JsonSchema)]
#[serde(default, deny_unknown_fields)]
struct Config {
    greeting: String,
}

pub struct Doorman {
    config: Config,
}

impl Guest for Doorman {
    fn declare() -> Manifest {
        Manifest::new("doorman").config::<Config>()
    }

    fn start(start: &Start) -> Result<Self> {
        start.listen(On::Appeared, json!({"kind": "player"}))?;
        Ok(Self { config: start.config()? })
    }

    fn event(&mut self, event: Event) -> Result<()> {
        if let Event::Appeared { entity, .. } = event {
            entity.message("doorman.greeting", &self.config.greeting)?;
        }
        Ok(())
    }
}
