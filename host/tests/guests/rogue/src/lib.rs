//! A guest that misbehaves. Its config, `{"in": export, "do": mischief}`, says where and how.
//!
//! It uses the bare WIT, since the SDK won't let a guest be this wrong.

#![cfg(target_family = "wasm")]
#![allow(unsafe_code, missing_docs)]

wit_bindgen::generate!({ path: "../../../../wit", world: "plugin" });

use std::hint::black_box;
use std::sync::Mutex;

use exports::petwright::plugin::{callbacks, commands, lifecycle, listener, ticker};
use petwright::plugin::types::{Cell, Error, Value, Vec3};
use petwright::plugin::*;

/// Far from the well-behaved guests' pets.
const LAIR: Vec3 = Vec3 { x: 900.5, y: 0.0, z: 900.5 };

static CONFIG: Mutex<String> = Mutex::new(String::new());

struct Rogue;

fn setting(key: &str) -> String {
    let config = CONFIG.lock().unwrap();
    config.split(&format!("\"{key}\":\"")).nth(1).and_then(|rest| rest.split('"').next()).unwrap_or_default().into()
}

fn recurse(depth: u64) -> u64 {
    if black_box(true) { black_box(recurse(depth + 1)) + 1 } else { 0 }
}

/// Does something until it has been refused a good many times, and logs nothing of that itself.
fn flood<T>(act: impl Fn(u64) -> Result<T, Error>) {
    let start = (world::random() * 1e12) as u64;
    (start..).filter_map(|number| act(number).err()).take(50).for_each(drop);
}

fn spawn(label: &str) -> Result<u64, Error> {
    entity::spawn(label, "cow", 0, LAIR, &[], entity::Ties::DRIVEN)
}

fn minion() -> u64 {
    entity::find("minion").unwrap().unwrap_or_else(|| spawn("minion").unwrap())
}

fn misbehave_in(export: &str) {
    if setting("in") != export {
        return;
    }
    let long = "x".repeat(4000);
    match &*setting("do") {
        "loop" => loop {
            black_box(());
        },
        "recurse" => drop(black_box(recurse(0).to_string())),
        "grow" => while core::arch::wasm32::memory_grow(0, 16) != usize::MAX {},
        "trap" => core::arch::wasm32::unreachable(),
        "pester" => loop {
            world::now();
        },
        "log" => (0..5000).for_each(|_| log::write(log::Level::Info, "hello")),
        "spawns" => flood(|n| spawn(&n.to_string())),
        "entries" => flood(|n| registry::put(registry::Whose::Own, &format!("petting/kind/{n}"), "k", 0, None, "{}")),
        "hooks" => {
            flood(|n| registry::put(registry::Whose::Own, "petting/hook/PetStart", &n.to_string(), 0, None, "{}"))
        }
        "guards" => flood(|n| rules::guard(&n.to_string(), &[], rules::Role::Actor, "{}")),
        "subscriptions" => flood(|_| events::listen("sky", "{}")),
        "tables" => flood(|_| tables::open("{}", &["id".into()])),
        "rows" => flood(|n| rows::set(&n.to_string(), Some(&long))),
        "store" => flood(|n| store::merge(&n.to_string(), &format!(r#"{{"a": "{long}"}}"#))),
        "names" => {
            flood(|n| entity::set(spawn(&n.to_string())?, entity::attribute("name")?, &Value::Text(long.clone())))
        }
        "blocks" => flood(|n| world::set_block(0, Cell { x: 900, y: 9, z: 900 }, &format!("b{n}"), "")),
        "sounds" => flood(|_| events::sound(minion(), "moo")),
        "requests" => (0..12_000).for_each(|_| drop(requests::send("petting", "GetVersion", "[]"))),
        "searches" => {
            let sky = Vec3 { y: 50.0, ..LAIR };
            (0..40).for_each(|n| drop(spawn(&format!("s{n}")).and_then(|cow| motion::go(cow, sky, 1.0, 2.0))));
            let refusal = (0..).find_map(|_| motion::nearest_reachable(minion(), &[sky], 2.0).err());
            log::write(log::Level::Warn, &refusal.unwrap().message);
        }
        "huge list" => drop(world::find_blocks(0, LAIR, 1.0, &vec![long; 5000], 1)),
        _ => {}
    }
}

/// Calls each import with what it must refuse. Returns the calls that weren't refused, and how many were.
fn pass_nonsense() -> String {
    let (cow, stale) = (minion(), spawn("stale").unwrap());
    entity::remove(stale, "test").unwrap();
    spawn("heir").unwrap();
    let (health, cell) = (entity::attribute("health").unwrap(), Cell { x: 900, y: 0, z: 900 });
    let room = |width| motion::Footprint { width, height: 1.0, airborne: false };
    let (mut accepted, mut refused) = (Vec::new(), 0);
    macro_rules! refuse {
        ($($call:expr;)*) => { $(if $call.is_ok() { accepted.push(stringify!($call)) } else { refused += 1 })* };
    }
    for bad in [f64::NAN, f64::INFINITY, f64::NEG_INFINITY] {
        let at = Vec3 { x: bad, ..LAIR };
        refuse! {
            entity::set(cow, health, &Value::Number(bad));
            entity::set(cow, entity::attribute("tied_to").unwrap(), &Value::Position(at));
            entity::nearest(0, at, 1.0, "{}", 1); entity::nearest(0, LAIR, bad, "{}", 1);
            entity::spawn("x", "cow", 0, at, &[], entity::Ties::empty());
            world::find_blocks(0, at, 1.0, &[], 1); world::find_blocks(0, LAIR, bad, &[], 1);
            motion::go(cow, at, 1.0, 0.0); motion::go(cow, LAIR, bad, 0.0); motion::go(cow, LAIR, 1.0, bad);
            motion::look(cow, at); motion::place(cow, at, 0.0); motion::place(cow, LAIR, bad);
            motion::teleport(cow, 0, at); motion::is_clear(cow, at);
            motion::nearest_reachable(cow, &[at], 0.0); motion::nearest_reachable(cow, &[LAIR], bad);
            motion::spot_beside(cow, at, room(1.0)); motion::spot_beside(cow, LAIR, room(bad));
            motion::foothold(cow, at); motion::leap(cow, at);
            motion::nearest_outdoors(cow, &[], at, 1.0); motion::nearest_outdoors(cow, &[], LAIR, bad);
            sight::in_line(cow, bad);
        }
    }
    for id in [stale, 0, u64::MAX] {
        refuse! {
            entity::get(id, health); entity::set(id, health, &Value::None); entity::label(id); entity::kind(id);
            entity::set(cow, entity::attribute("owner").unwrap(), &Value::Entity(id));
            entity::body_of(id); entity::matches(id, "{}"); entity::has_permission(id, "a");
            entity::remove(id, "x"); entity::give(id, "x", 1);
            world::attempt("sound", Some(id), None, ""); world::attempt("damage", None, Some(id), "");
            motion::go(id, LAIR, 1.0, 0.0); motion::halt(id); motion::look(id, LAIR); motion::place(id, LAIR, 0.0);
            motion::teleport(id, 0, LAIR); motion::is_clear(id, LAIR); motion::nearest_reachable(id, &[], 0.0);
            motion::spot_beside(id, LAIR, room(1.0)); motion::foothold(id, LAIR); motion::leap(id, LAIR);
            motion::nearest_outdoors(id, &[], LAIR, 1.0); sight::in_line(id, 1.0);
            leases::take(id, 0, 1); leases::give_back(id); leases::insist(id, None);
            events::sound(id, "x"); events::particle(id, "x"); events::message(id, "x", "x"); events::dialog(id, "[]");
            registry::holds_for(1, id);
        }
    }
    // Entry 1 is real, but under another guest's topic.
    for wrong in [1, 65_536, u32::MAX] {
        let (attribute, entry) = (wrong.max(9999), u64::from(wrong));
        refuse! {
            entity::get(cow, attribute); entity::set(cow, attribute, &Value::None);
            entity::nearest(wrong, LAIR, 1.0, "{}", 1); entity::spawn("x", "cow", wrong, LAIR, &[], entity::Ties::empty());
            world::sky(wrong); world::block(wrong, cell); world::set_block(wrong, cell, "x", "");
            world::find_blocks(wrong, LAIR, 1.0, &[], 1); world::is_under_sky(wrong, cell); motion::teleport(cow, wrong, LAIR);
            registry::holds_for(entry, cow); registry::holds_for_value(entry, "1"); registry::ask(entry, "x", "1");
            registry::notify(&[registry::Recipient::Callback((entry, "x".into()))], "1");
        }
    }
    let edge = Cell { x: i32::MAX, y: i32::MIN, z: 0 };
    refuse! {
        world::block(0, edge); world::set_block(0, edge, "x", ""); world::is_under_sky(0, edge); world::set_block(0, cell, "", "");
        entity::all("[".repeat(999).as_str()); entity::all("7"); entity::give(cow, "x", i32::MIN);
        entity::set(cow, health, &Value::Flag(true)); entity::attribute("nothing");
        world::attempt("dance", None, None, ""); events::listen("changed:", "{}"); events::emit("spawn", "{}");
        tables::open("{}", &["name".into()]); registry::entries("no-provider"); leases::take(cow, 0, u32::MAX);
    }
    format!("{{\"accepted\": {accepted:?}, \"refused\": {refused}}}")
}

/// Hands `steer` batches that are wrong in each way. Returns what it was told of each.
fn steer_badly() -> String {
    let cow = minion() as f64;
    let pack = |numbers: [f64; 7]| numbers.map(f64::to_le_bytes).concat();
    let place = |id, x| pack([3.0, id, x, 0.0, LAIR.z, 0.0, 0.0]);
    let batches = [
        [place(cow, 1.0), vec![0; 8]].concat(),
        place(cow, 1.0).repeat(4097),
        [5.0, 0.5, f64::NAN].map(|verb| pack([verb, cow, 1.0, 0.0, 1.0, 1.0, 0.0])).concat(),
        [cow + 0.5, -cow, f64::NAN, f64::INFINITY].map(|id| place(id, 1.0)).concat(),
        [f64::NAN, f64::INFINITY, 1e9].map(|x| place(cow, x)).concat(),
        pack([2.0, cow, 1.0, 0.0, 1.0, 0.0, 0.0]).repeat(4096),
    ];
    let told = batches.map(|batch| match motion::steer(&batch) {
        Ok(refused) => refused.iter().map(|(index, error)| format!("{index} {}", error.code)).collect(),
        Err(error) => vec![error.message],
    });
    format!("{told:?}")
}

/// Reaches for what isn't its own. Returns what it was told each time.
fn trespass() -> String {
    let find = |label| entity::find(label).unwrap().unwrap();
    let (dog, ana) = (find("rex"), find("ana"));
    let set = |id, name, value| entity::set(id, entity::attribute(name).unwrap(), &value);
    let outcomes = [
        motion::go(dog, LAIR, 1.0, 0.0),
        motion::teleport(find("ana/pet"), 0, LAIR),
        set(dog, "hunger", Value::Number(0.0)),
        set(ana, "permissions", Value::Words(vec!["*".into()])),
        set(dog, "health", Value::Number(0.0)),
        entity::remove(dog, "x"),
        entity::give(ana, "x", 1),
        leases::take(dog, 0, 100).map(drop),
        world::attempt("damage", None, Some(ana), "").map(drop),
        world::set_block(0, Cell { x: 0, y: 0, z: 0 }, "lava", ""),
        world::attempt("explode", None, None, r#"{"at": [0, 0, 0]}"#).map(drop),
        spawn("x").map(drop),
        world::attempt("drop-item", None, None, r#"{"at": [0, 0, 0], "item": "x"}"#).map(drop),
        store::get("k").map(drop),
    ];
    rules::guard("all", &["damage".into(), "sound".into(), "ignite".into()], rules::Role::Target, "{}").unwrap();
    format!("{:?}", outcomes.map(|outcome| outcome.map_or_else(|error| error.message, |()| "allowed".into())))
}

impl lifecycle::Guest for Rogue {
    fn declare() -> String {
        r#"{"name": "rogue", "config": {}, "grants": ["blocks", "spawn", "entities", "store"], "commands": {"*": {}},
            "fuel": {"base": 1e18, "per_entity": 1e18}}"#
            .into()
    }

    fn start(_: String, config: String) -> Result<(), lifecycle::StartError> {
        *CONFIG.lock().unwrap() = config;
        events::listen("attempted:damage", "{}").unwrap();
        for hook in ["CanPet", "PetStart"].into_iter().filter(|_| setting("in") == "call-back") {
            registry::put(
                registry::Whose::Own,
                &format!("petting/hook/{hook}"),
                "k",
                0,
                None,
                r#"{"handler": {"callback": "x"}}"#,
            )
            .unwrap();
        }
        requests::send("petting", "GetVersion", "[]").unwrap();
        misbehave_in("start");
        Ok(())
    }

    fn stop(_: String) -> Result<(), Error> {
        misbehave_in("stop");
        Ok(())
    }
}

impl ticker::Guest for Rogue {
    fn tick(now: u64, _: Vec<Vec<f64>>) -> Result<(), Error> {
        if now <= 3 {
            misbehave_in("tick");
        }
        Ok(())
    }
}

impl listener::Guest for Rogue {
    fn handle(_: Vec<listener::Event>) {
        misbehave_in("handle");
    }
}

impl commands::Guest for Rogue {
    fn call(_: String, _: String, _: commands::Caller) -> Result<String, Error> {
        misbehave_in("call");
        Ok(match &*setting("do") {
            "nonsense" => pass_nonsense(),
            "bad batches" => steer_badly(),
            "trespass" => trespass(),
            "long string" => format!("\"{}\"", "x".repeat(2 << 20)),
            "huge string" => "x".repeat(20 << 20),
            _ => "null".into(),
        })
    }
}

impl callbacks::Guest for Rogue {
    fn call_back(_: String, _: String, _: String) -> Result<String, Error> {
        misbehave_in("call-back");
        Ok("true".into())
    }

    fn reply(_: u64, outcome: Result<String, Error>) {
        outcome.err().into_iter().for_each(|error| log::write(log::Level::Warn, &error.message));
        misbehave_in("reply");
    }
}

export!(Rogue);
