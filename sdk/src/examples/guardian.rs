use petwright_sdk::{Grant, Guest, Manifest, Result, Start, json, rules};

pub struct Guardian;

impl Guest for Guardian {
    fn declare() -> Manifest {
        Manifest::new("guardian").grants(&[Grant::Entities])
    }

    fn start(_: &Start) -> Result<Self> {
        rules::protect("babies", &["damage"], &json!({"baby": true}))?;
        Ok(Self)
    }
}
