//! A guest that does whatever a test tells it to, and reports what it is told.
//!
//! Tests make different guests of this one build by writing a part over [`PART`] in its bytes.

mod between;
mod steering;

use petwright_sdk::attribute::{NAME, TAGS};
use petwright_sdk::*;
use serde::Deserialize;

const MARK: &[u8] = b"@@part@@{}";
const ROOM: usize = 2048;

static PART: [u8; ROOM] = {
    let mut bytes = [b' '; ROOM];
    bytes.split_at_mut(MARK.len()).0.copy_from_slice(MARK);
    bytes
};

static MOOD: Attribute<f64> = Attribute::new("mood");

#[derive(Default, Deserialize)]
#[serde(default)]
struct Part {
    name: String,
    claim: Option<(Json, i32)>,
    /// Declares `mood`, from 0 to this.
    mood: Option<f64>,
    species: Option<(String, Json)>,
    /// Guards to set as it starts: each forbids one kind of attempt to everything.
    forbids: Vec<String>,
    /// `panic` or `refuse`.
    start: String,
    /// What to do as it starts.
    opening: Vec<between::Order>,
    consumes: bool,
    tick_every: Option<u32>,
    requires: Option<(String, String)>,
}

fn part() -> Part {
    serde_json::from_slice(&std::hint::black_box(&PART)[8..]).expect("the part is JSON")
}

row! {
    struct Row { id: Entity, at: Vec3, health: f64, owner: Option<Owner> }
}

row! {
    struct Owner { at: Vec3, sneaking: bool }
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Order {
    Panic(String),
    Spin,
    Hog,
    /// Panics on every tick, in this instance and the next, until told not to.
    Rot(bool),
    SetRow(String, Json),
    GetRow(String),
    /// Adds to a stored number, by compare-and-set.
    Add(String, u32),
    Put(String, Option<Json>),
    Merge(String, Json),
    Get(String),
    Unwatch(String),
    IdOf(String),
    Spawn {
        id: String,
        kind: String,
        bound: bool,
    },
    Go(String, [f64; 3]),
    GoNowhere(String),
    Steer(steering::Order),
    /// Returns the bits of 0 / 0.
    MakeNan,
    SetMood(String, f64),
    Nearest([f64; 3], f64, u32),
    Reachable(String, Vec<Vec3>),
    Random,
    /// Forbids one kind of attempt to everything.
    Forbid(String),
    /// Answers each change of a name with another.
    Bicker,
    ReportTicks,
    Skip(String, u64),
    Borrow(String, i32, u64),
    Insist(String, Option<i32>),
    Between(between::Order),
}

struct Puppet {
    table: Table<Row>,
    is_bickering: bool,
    reports_ticks: bool,
}

fn find(label: &str) -> Result<Entity> {
    Entity::find(label)?.ok_or_else(|| Error::new("no such entity"))
}

fn report(what: &str, about: Json) -> Result<()> {
    emit("heard", &json!({"what": what, "about": about}))
}

impl Guest for Puppet {
    fn declare() -> Manifest {
        let part = part();
        let mut manifest = (Manifest::new(&part.name).fuel(5_000_000, 50_000).tick_every(part.tick_every.unwrap_or(1)))
            .event("heard", &["what", "about"])
            .grants(&[Grant::Spawn, Grant::Entities, Grant::Store])
            .publish("open/")
            .command("obey", Command::unchecked())
            .command("secret", Command::unchecked().permission("puppet.secret"));
        if let Some((pattern, priority)) = part.claim {
            manifest = manifest.claim(pattern, priority);
        }
        if let Some((guest, versions)) = part.requires {
            manifest = manifest.requires(&guest, &versions);
        }
        if let Some(max) = part.mood {
            manifest = manifest.attribute(&MOOD, Declared::number(0.0..=max, max));
        }
        part.species.into_iter().fold(manifest, |manifest, (id, traits)| manifest.species(&id, traits))
    }

    fn start(start: &Start) -> Result<Self> {
        let part = part();
        part.forbids.iter().try_for_each(|what| rules::forbid(what, &[what], &json!({})))?;
        match &*part.start {
            "panic" => panic!("stage fright"),
            "refuse" => return Err(Error::new("not today")),
            _ => report("start", format!("{:?}", start.cause()).into())?,
        }
        part.opening.into_iter().try_for_each(|order| between::obey(order).map(drop))?;
        for on in [On::Gained, On::Lost, On::Arrived, On::Blocked, On::Used, On::Changed("name"), On::Stored] {
            start.listen(on, json!({}))?;
        }
        Ok(Self { table: start.table(json!({"driver": part.name}))?, is_bickering: false, reports_ticks: false })
    }

    fn tick(&mut self, tick: &Tick) -> Result<()> {
        assert!(rows::get::<bool>("rot")? != Some(true), "rotten");
        if !self.reports_ticks {
            return Ok(());
        }
        let describe = |row: Row| {
            json!([row.id.label().ok(), row.at, row.health, row.owner.map(|owner| json!([owner.at, owner.sneaking]))])
        };
        report("tick", tick.rows(&self.table).map(describe).collect())
    }

    fn event(&mut self, event: Event) -> Result<()> {
        let (what, entity) = match event {
            Event::Gained(entity) => ("gained", entity),
            Event::Lost(entity) => ("lost", entity),
            Event::Arrived(entity) => ("arrived", entity),
            Event::Blocked(entity) => ("blocked", entity),
            Event::Stored { key, refused, .. } => {
                return report(if refused { "refused" } else { "stored" }, key.into());
            }
            Event::Changed { entity, .. } if self.is_bickering => return entity.set(&NAME, part().name),
            _ => return Ok(()),
        };
        report(what, entity.label().ok().into())
    }

    fn used(&mut self, click: &Click) -> Result<bool> {
        report("used", json!([click.item, format!("{:?}", click.button)])).map(|()| part().consumes)
    }

    fn command(&mut self, call: &Call) -> Result<Json> {
        call.args::<Option<Vec<Order>>>()?.into_iter().flatten().try_fold(Json::Null, |_, order| self.obey(order))
    }

    fn stop(&mut self, cause: StopCause) -> Result<()> {
        report("stop", format!("{cause:?}").into())
    }
}

impl Puppet {
    fn obey(&mut self, order: Order) -> Result<Json> {
        let world = World::all()?[0].0;
        match order {
            Order::Panic(message) => panic!("{message}"),
            Order::Spin => loop {
                std::hint::black_box(());
            },
            Order::Hog => loop {
                std::mem::forget(std::hint::black_box(Vec::<u8>::with_capacity(1 << 24)));
            },
            Order::Rot(is_rotten) => rows::set("rot", &is_rotten)?,
            Order::SetRow(key, value) => rows::set(&key, &value)?,
            Order::GetRow(key) => return Ok(rows::get(&key)?.unwrap_or_default()),
            Order::Add(key, more) => store::update(&key, |total: Option<u32>| Some(total.unwrap_or(0) + more))?,
            Order::Put(key, value) => store::update(&key, |_| value)?,
            Order::Merge(key, patch) => store::merge(&key, &patch)?,
            Order::Get(key) => {
                return Ok(match store::get::<Json>(&key)? {
                    store::Stored::Loading(so_far) => json!({"loading": so_far}),
                    store::Stored::Loaded(value) => value.into(),
                });
            }
            Order::IdOf(id) => return Ok(find(&id)?.to_bits().into()),
            Order::Unwatch(key) => store::unwatch(&key)?,
            Order::Spawn { id, kind, bound } => {
                let spawn = Spawn::new(&id, &kind).driven().with(&TAGS, vec!["puppet".to_owned()]);
                if bound { spawn.bound() } else { spawn }.at(world, Vec3::new(0.5, 0.0, 0.5))?;
            }
            Order::Go(id, to) => find(&id)?.go(to.into(), 5.0)?,
            Order::GoNowhere(id) => find(&id)?.go(Vec3::UP * f64::NAN, 5.0)?,
            Order::Steer(order) => return steering::obey(order),
            Order::MakeNan => return Ok((std::hint::black_box(0.0_f64) / std::hint::black_box(0.0)).to_bits().into()),
            Order::SetMood(id, mood) => find(&id)?.set(&MOOD, mood)?,
            Order::Nearest(at, range, limit) => {
                return world.nearest(at.into(), range, &json!({}), limit)?.into_iter().map(Entity::label).collect();
            }
            Order::Reachable(id, goals) => return Ok(find(&id)?.nearest_reachable(&goals, 0.0)?.into()),
            Order::Random => return Ok(world::random(0.0, 1.0).into()),
            Order::Forbid(what) => return rules::forbid(&what, &[&what], &json!({})).map(|()| Json::Null),
            Order::Between(order) => return between::obey(order),
            Order::Borrow(id, priority, ticks) => return find(&id)?.borrow(priority, Ticks(ticks)).map(Json::from),
            Order::Insist(id, priority) => find(&id)?.insist(priority)?,
            Order::Bicker => self.is_bickering = true,
            Order::Skip(id, until) => find(&id)?.skip_until(until)?,
            Order::ReportTicks => self.reports_ticks = true,
        }
        Ok(Json::Null)
    }
}

export!(Puppet);
