//! A species of a guest's own, with an attribute and a command: a snail whose shell dulls until it is polished.

use petwright_sdk::{
    Attribute, Call, Command, Declared, Entity, Error, Guest, Json, Manifest, Result, Start, Table, Tick, json, row,
};

static SHINE: Attribute<f64> = Attribute::new("snail:shine");

row! {
    struct Snail { id: Entity, shine: f64 = "snail:shine" }
}

struct Snails(Table<Snail>);

impl Guest for Snails {
    fn declare() -> Manifest {
        Manifest::new("snail")
            .species("snail:snail", json!({"width": 0.3, "height": 0.3, "speed": 0.1, "health": 2, "egg": false}))
            .claim(json!({"kind": "snail:snail"}), 100)
            .attribute(&SHINE, Declared::number(0.0..=100.0, 100.0))
            .command("polish", Command::unchecked().permission("snail.polish"))
            .tick_every(20)
    }

    fn start(start: &Start) -> Result<Self> {
        start.table(json!({"driver": "snail"})).map(Self)
    }

    fn tick(&mut self, tick: &Tick) -> Result<()> {
        tick.rows(&self.0)
            .filter(|snail| snail.shine > 0.0)
            .try_for_each(|snail| snail.id.set(&SHINE, (snail.shine - 1.0).max(0.0)))
    }

    /// Takes a snail's id, and returns how shiny it was.
    fn command(&mut self, call: &Call) -> Result<Json> {
        let label: String = call.args()?;
        let snail = Entity::find(&label)?.filter(|found| found.matches(&json!({"driver": "snail"})) == Ok(true));
        let snail = snail.ok_or_else(|| Error::new(format!("`{label}` is no snail")))?;
        let before = snail.get(&SHINE)?;
        snail.set(&SHINE, 100.0)?;
        snail.particle("sparkle").map(|()| before.into())
    }
}

petwright_sdk::export!(Snails);
