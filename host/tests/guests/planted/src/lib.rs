//! A guest with one planted bug, which its config chooses. Each needs three or more particular steps, in order.

use petwright_sdk::attribute::{HEALTH, ONLINE, VANISHED};
use petwright_sdk::{
    Attribute, Call, Click, Command, Declared, Entity, Error, Event, Guest, Json, Manifest, On, Result, Start,
    StartCause, Tick, emit, json, rows,
};
use schemars::JsonSchema;
use serde::Deserialize;

static CURSED: Attribute<Option<bool>> = Attribute::new("planted:cursed");
const PROGRESS: &str = "progress";

#[derive(Clone, Copy, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Bug {
    #[default]
    None,
    Trap,
    Curse,
    Error,
    Loop,
    Forget,
    /// A trap inside a command.
    Command,
    /// No bug, but a flood of events on every tick.
    Flood,
}

#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
struct Config {
    bug: Bug,
}

#[derive(Deserialize, JsonSchema)]
struct Tune {
    pitch: Pitch,
}

#[derive(PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
enum Pitch {
    Low,
    Middle,
    High,
}

impl Bug {
    /// What sets it off. Anything else may come between, except that `calm` starts it over.
    fn sequence(self) -> &'static [&'static str] {
        match self {
            Self::Trap => &["ring", "quit", "reload"],
            Self::Curse => &["high", "teleport", "vanish"],
            Self::Error => &["shrine", "unload", "die"],
            Self::Loop => &["sky", "hit", "restart"],
            Self::Forget => &["vanish", "ring", "teleport", "quit"],
            Self::Command => &["ring", "quit", "high"],
            Self::None | Self::Flood => &[],
        }
    }
}

struct Planted(Bug);

impl Planted {
    fn note(&self, happening: &str) -> Result<()> {
        let progress: usize = rows::get(PROGRESS)?.unwrap_or(0);
        let sequence = self.0.sequence();
        if sequence.get(progress) != Some(&happening) {
            return Ok(());
        }
        if progress + 1 < sequence.len() {
            return rows::set(PROGRESS, &(progress + 1));
        }
        let rex = Entity::find("rex")?;
        match self.0 {
            Bug::Trap | Bug::Command => panic!("the bell rang for nobody"),
            Bug::Error => Err(Error::new("the shrine is lost")),
            Bug::Loop => loop {
                std::hint::black_box(());
            },
            _ => rex.map_or(Ok(()), |rex| rex.set(&CURSED, true)),
        }
    }
}

impl Guest for Planted {
    fn declare() -> Manifest {
        Manifest::new("planted")
            .config::<Config>()
            .fuel(1_000_000_000_000_000, 0)
            .attribute(&CURSED, Declared::flag(false))
            .items(&["planted:bell"])
            .block("planted:shrine", "solid", json!({}))
            .event("planted:noise", &[])
            .command("tune", Command::args::<Tune>().description("Tune the bell"))
            .command("calm", Command::unchecked().description("Start over"))
    }

    fn start(start: &Start) -> Result<Self> {
        for event in [On::Changed("online"), On::Changed("vanished"), On::Changed("health"), On::Teleported] {
            start.listen(event, json!({"kind": "player"}))?;
        }
        for event in [On::Used, On::Block, On::Sky, On::Removed, On::Attempted("damage")] {
            start.listen(event, json!({}))?;
        }
        let guest = Self(start.config::<Config>()?.bug);
        match start.cause() {
            StartCause::Reload => rows::set("pending", &"reload")?,
            StartCause::Restart => rows::set("pending", &"restart")?,
            _ => {}
        }
        Ok(guest)
    }

    fn tick(&mut self, _: &Tick) -> Result<()> {
        if self.0 == Bug::Flood {
            (0..2000).try_for_each(|_| emit("planted:noise", &json!({})))?;
        }
        let Some(happening) = rows::get::<String>("pending")? else { return Ok(()) };
        rows::remove("pending")?;
        self.note(&happening)
    }

    fn event(&mut self, event: Event) -> Result<()> {
        self.note(match event {
            Event::Changed { entity, attribute: "online", .. } if !entity.get(&ONLINE)? => "quit",
            Event::Changed { entity, attribute: "vanished", .. } if entity.get(&VANISHED)? => "vanish",
            Event::Changed { entity, attribute: "health", .. } if entity.get(&HEALTH)? <= 0.0 => "die",
            Event::Teleported { .. } => "teleport",
            Event::Block { world, at, .. } if world.block(at)?.kind == "planted:shrine" => "shrine",
            Event::Sky(_) => "sky",
            Event::Removed { reason, .. } if reason == "unloaded" => "unload",
            Event::Attempted { .. } => "hit",
            _ => return Ok(()),
        })
    }

    fn used(&mut self, click: &Click) -> Result<bool> {
        let is_rung = click.entity.is_some() && click.item.as_deref() == Some("planted:bell");
        if is_rung { self.note("ring").map(|()| true) } else { Ok(false) }
    }

    fn command(&mut self, call: &Call) -> Result<Json> {
        if call.command() == "calm" {
            rows::remove(PROGRESS)?;
        } else if call.args::<Tune>()?.pitch == Pitch::High {
            self.note("high")?;
        }
        Ok(Json::Null)
    }
}

petwright_sdk::export!(Planted);
