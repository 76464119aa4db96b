use petwright_sdk::{Guest, Manifest, Result, Start, json, life};

/// A dog that has been idle for too long digs in the sand.
pub struct Digger;

impl Guest for Digger {
    fn declare() -> Manifest {
        Manifest::new("digger")
    }

    fn start(_: &Start) -> Result<Self> {
        let throw_sand = life::callback("dig", |_: &mut Self, dig| dig.pet().particle("sand"));
        life::add_need(json!({"name": "restlessness", "pets": {"kind": "wolf"}, "rate": 120, "threshold": 10}))?;
        life::add_activity(json!({
            "name": "digging", "need": "restlessness", "block": "sand", "length": "3s",
            "needs": {"restlessness": -100}, "on_start": throw_sand,
        }))?;
        Ok(Self)
    }
}
