use petwright_sdk::service::{self, Registration, Whose};
use petwright_sdk::{Guest, Manifest, Result, Start, emit, json};

pub struct Shelter;

impl Guest for Shelter {
    fn declare() -> Manifest {
        Manifest::new("shelter").event("shelter:hide", &["from"])
    }

    fn start(_: &Start) -> Result<Self> {
        service::callback("weather", "hide", |_: &mut Self, storm: String| {
            emit("shelter:hide", &json!({"from": storm}))
        });
        let registration = Registration {
            topic: "weather/storm".into(),
            key: "cover".into(),
            data: json!("hide"),
            ..Registration::default()
        };
        registration.put(Whose::Own)?;
        Ok(Self)
    }
}
