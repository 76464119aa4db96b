//! Each import at its worst. A case's name starts with its import's, and ends with "refused" if it should be.

use std::hint::black_box;

use crate::petwright::plugin::registry::{Recipient, Whose};
use crate::petwright::plugin::types::{Cell, Value, Vec3};
use crate::petwright::plugin::*;
use crate::stage::*;
use crate::wasi;

/// Takes the number of the round, and returns whether the call was accepted.
type Case = Box<dyn Fn(u32) -> bool>;

const HUGE: usize = 15_000_000;
const CELL: Cell = Cell { x: 900, y: 0, z: 890 };

#[derive(Default)]
pub struct Cases(Vec<(&'static str, Case)>);

impl Cases {
    pub fn names(&self) -> Vec<&str> {
        self.0.iter().map(|(name, _)| *name).collect()
    }

    pub fn find(&self, wanted: &str) -> &Case {
        &self.0.iter().find(|(name, _)| *name == wanted).unwrap().1
    }

    fn add<T>(&mut self, name: &'static str, call: impl Fn(u32) -> Result<T, types::Error> + 'static) {
        self.0.push((name, Box::new(move |round| call(round).is_ok())));
    }

    fn add_unfailing<T>(&mut self, name: &'static str, call: impl Fn(u32) -> T + 'static) {
        self.add(name, move |round| Ok(call(round)));
    }
}

fn keep<T>(value: T) -> &'static T {
    Box::leak(Box::new(value))
}

pub fn all(stage: &Stage) -> Cases {
    let huge = keep("x".repeat(HUGE));
    let mut cases = Cases::default();
    cases.add_unfailing("plain loop", |round| {
        let mut state = u64::from(round);
        for _ in 0..black_box(1000) {
            state = black_box(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
        }
    });
    reading_entities(&mut cases, *stage, huge);
    changing_entities(&mut cases, *stage, huge);
    moving(&mut cases, *stage);
    terrain(&mut cases, *stage);
    subscribing(&mut cases, *stage, huge);
    telling(&mut cases, *stage, huge);
    keeping(&mut cases);
    serving(&mut cases, *stage);
    using_wasi(&mut cases);
    cases
}

fn reading_entities(cases: &mut Cases, Stage { cow, hoarder, player, .. }: Stage, huge: &'static str) {
    let wide = keep(wide_pattern());
    let capitals = keep("É".repeat(500_000));
    let slip = keep("z".repeat(256));
    let tags = attribute("tags");
    let inventory = attribute("inventory");
    let health = attribute("health");
    cases.add("entity.attribute: a 15 MB name, refused", |_| entity::attribute(huge));
    cases.add("entity.attribute: accented capitals, refused", |_| entity::attribute(capitals));
    cases.add("entity.attribute: a long slip, refused", |_| entity::attribute(slip));
    cases.add("entity.get: a number", move |_| entity::get(cow, health));
    cases.add("entity.get: many words", move |_| entity::get(hoarder, tags));
    cases.add("entity.get: many counts", move |_| entity::get(hoarder, inventory));
    let levels = attribute("costly:levels");
    cases.add("entity.get: many numbers", move |_| entity::get(hoarder, levels));
    cases.add("entity.get: no such entity, refused", move |_| entity::get(0, health));
    cases.add("entity.find", |_| entity::find("cow"));
    cases.add("entity.label", move |_| entity::label(cow));
    cases.add("entity.kind", move |_| entity::kind(cow));
    cases.add("entity.body-of", move |_| entity::body_of(cow));
    cases.add("entity.has-permission", move |_| entity::has_permission(player, "z"));
    cases.add("entity.has-permission: accented capitals", move |_| entity::has_permission(player, capitals));
    for (name, option) in [
        ("entity.matches: empty patterns", r#"{"not":{}}"#),
        ("entity.matches: parts of a long name", r#"{"name":{"contains":"aab"}}"#),
        ("entity.matches: many words", r#"{"tags":{"contains":"?"}}"#),
        ("entity.matches: whole lists of words", r#"{"tags":[]}"#),
        ("entity.matches: many counts", r#"{"inventory":{"contains":"?"}}"#),
    ] {
        let pattern = any_of(option);
        cases.add(name, move |_| entity::matches(hoarder, &pattern));
    }
    let nested = format!(
        "{}{}{}",
        r#"{"not":"#.repeat(100),
        any_of(r#"{"yaw":7}"#)[..3000].rsplit_once(',').unwrap().0.to_owned() + "]}",
        "}".repeat(100)
    );
    cases.add("entity.matches: a deep pattern", move |_| entity::matches(cow, &nested));
    cases.add("entity.all", |_| entity::all("{}"));
    cases.add("entity.all: a wide pattern", |_| entity::all(wide));
    for (name, option) in [("entity.all: places", r#"{"at":[]}"#), ("entity.all: flags", r#"{"baby":true}"#)] {
        let pattern = any_of(option);
        cases.add(name, move |_| entity::all(&pattern));
    }
    cases.add("entity.nearest: a crowd", |_| entity::nearest(0, FIELD, 128.0, "{}", u32::MAX));
    cases.add("entity.nearest: nobody", |_| entity::nearest(0, IN_ROCK, 128.0, "{}", 1));
    cases.add("entity.nearest: a wide pattern", |_| entity::nearest(0, FIELD, 128.0, wide, 1));
    cases.add("sight.in-line: a crowd", move |_| sight::in_line(cow, 128.0));
}

fn changing_entities(cases: &mut Cases, Stage { cow, hoarder, .. }: Stage, huge: &str) {
    let health = attribute("health");
    cases.add("entity.set: a number", move |round| entity::set(cow, health, &Value::Number(f64::from(5 + round % 2))));
    for (name, attribute, values) in [
        ("entity.set: many words", attribute("tags"), [399, 400].map(|count| Value::Words(words(count)))),
        ("entity.set: many counts", attribute("inventory"), [199, 200].map(counts)),
        ("entity.set: many numbers", attribute("costly:levels"), [1, 2].map(levels)),
    ] {
        cases.add(name, move |round| entity::set(hoarder, attribute, &values[round as usize % 2]));
    }
    let too_many = counts(100_000);
    cases.add("entity.set: too many counts, refused", move |_| entity::set(hoarder, health, &too_many));
    let choice = attribute("costly:choice");
    for (name, text) in [
        ("entity.set: the last of many choices", "w1023".into()),
        ("entity.set: a choice in capitals", "W1023".into()),
        ("entity.set: a 15 MB choice, refused", huge.to_ascii_uppercase()),
    ] {
        let value = Value::Text(text);
        cases.add(name, move |_| entity::set(cow, choice, &value));
    }
    cases.add("entity.spawn", |round| spawn(&round.to_string(), "cow", FIELD, &[]));
    cases.add("entity.spawn: a long slip, refused", |_| spawn("x", &"z".repeat(256), FIELD, &[]));
    cases.add("entity.remove", |_| entity::remove(spawn("brief", "cow", FIELD, &[])?, "x"));
    cases.add("entity.give: a full inventory", move |_| entity::give(hoarder, "w1", 1));
    cases.add("leases.take", move |_| leases::take(cow, 0, 10));
    cases.add("leases.give-back", move |_| leases::give_back(cow));
    cases.add("leases.insist", move |_| leases::insist(cow, Some(1)));
}

fn moving(cases: &mut Cases, Stage { cow, giant, .. }: Stage) {
    let ahead = |round: u32| Vec3 { x: FIELD.x + 40.0 + f64::from(round % 2), ..FIELD };
    let over = |y| Vec3 { y, ..UNDER_LATTICE };
    cases.add("motion.go", move |round| motion::go(cow, ahead(round), 1.0, 0.0));
    cases.add("motion.go: a giant", move |round| motion::go(giant, over(f64::from(1 + round % 9)), 1.0, 0.0));
    cases.add("motion.halt", move |_| motion::halt(cow));
    cases.add("motion.look", move |round| motion::look(cow, ahead(round)));
    cases.add("motion.place", move |round| motion::place(cow, if round % 2 == 0 { FIELD } else { ahead(0) }, 0.0));
    cases.add("motion.teleport", move |round| motion::teleport(cow, 0, if round % 2 == 0 { FIELD } else { ahead(0) }));
    for (name, id) in [("motion.steer: a full batch", cow as f64), ("motion.steer: a batch of mistakes", 0.0)] {
        let batch = [2.0, id, 1.0, 0.0, 1.0, 0.0, 0.0].map(f64::to_le_bytes).concat().repeat(4096);
        cases.add(name, move |_| motion::steer(&batch));
    }
    cases.add("motion.is-clear", move |round| motion::is_clear(cow, ahead(round)));
    cases.add("motion.is-clear: a giant", move |_| motion::is_clear(giant, Vec3 { x: 3040.5, ..UNDER_LATTICE }));
    cases.add("motion.foothold", move |_| motion::foothold(cow, Vec3 { y: 99.0, ..FIELD }));
    cases.add("motion.foothold: a giant", move |_| motion::foothold(giant, over(40.0)));
    cases.add("motion.hazard", move |_| motion::hazard(cow, IN_ROCK));
    cases.add("motion.hazard: a giant", move |_| motion::hazard(giant, UNDER_LATTICE));
    cases.add("motion.nearest-safe: where it is", move |_| motion::nearest_safe(cow, FIELD, 64.0, true));
    cases.add("motion.nearest-safe: in the sky", move |_| {
        motion::nearest_safe(cow, Vec3 { y: 50.0, ..FIELD }, 1.0, true)
    });
    cases.add("motion.leap: a giant", move |_| motion::leap(giant, over(3.0)));
    for (name, anchor, size) in [("motion.spot-beside", cow, 1.0), ("motion.spot-beside: a giant", giant, 128.0)] {
        let needs = motion::Footprint { width: size, height: size, airborne: false };
        cases.add(name, move |_| motion::spot_beside(anchor, Vec3 { y: 9.0, ..FIELD }, needs));
    }
    // A guest's share of searches soon ends these, and the rest are refused.
    let goals: Vec<_> = (0..64).map(|step| Vec3 { x: FIELD.x + f64::from(step), y: 50.0, ..FIELD }).collect();
    cases.add("motion.nearest-reachable: goals in the sky", move |_| motion::nearest_reachable(cow, &goals, 2.0));
    cases.add("motion.nearest-reachable: a goal in glass", move |_| motion::nearest_reachable(cow, &[IN_GLASS], 1.0));
    for (name, floors) in [("motion.nearest-outdoors", words(1)), ("motion.nearest-outdoors: many floors", words(2000))]
    {
        cases.add(name, move |_| motion::nearest_outdoors(cow, &floors, FIELD, 64.0));
    }
}

fn terrain(cases: &mut Cases, Stage { cow, .. }: Stage) {
    let stone = keep(["stone".to_owned()]);
    let kinds = keep(words(50_000));
    cases.add_unfailing("world.now", |_| world::now());
    cases.add_unfailing("world.random", |_| world::random());
    cases.add("world.names", |_| world::names());
    cases.add("world.sky", |_| world::sky(0));
    cases.add("world.species", |_| world::species());
    cases.add("world.block", |_| world::block(0, CELL));
    cases.add("world.is-under-sky", |_| world::is_under_sky(0, Cell { x: 2976, y: 0, z: 2976 }));
    cases.add("world.set-block: new states", |round| world::set_block(0, CELL, "x", &format!(r#"{{"n":{round}}}"#)));
    cases.add("world.set-block: new sections", |round| {
        world::set_block(0, Cell { y: 16 * round as i32, ..CELL }, "stone", "")
    });
    cases.add("world.block-matches", |_| world::block_matches(0, CELL, stone));
    cases.add("world.block-matches: many kinds", |_| world::block_matches(0, CELL, kinds));
    cases.add("world.item-matches", |_| world::item_matches("beef", stone));
    cases.add("world.item-matches: many kinds", |_| world::item_matches("beef", kinds));
    cases.add("world.find-blocks: nothing", |_| world::find_blocks(0, FIELD, 64.0, stone, 1));
    cases.add("world.find-blocks: in rock", |_| world::find_blocks(0, IN_ROCK, 64.0, stone, 1));
    cases.add("world.find-blocks: many kinds", |_| world::find_blocks(0, IN_ROCK, 64.0, kinds, 1));
    cases.add("world.attempt", move |_| world::attempt("sound", Some(cow), None, ""));
    let long_cause = format!(r#"{{"cause":"{}"}}"#, ",".repeat(1000));
    cases
        .add("world.attempt: on nobody, with a long cause", move |_| world::attempt("damage", None, None, &long_cause));
    for (name, details) in [
        ("world.attempt: an explosion in the air", r#"{"at":[900,99,900],"amount":8}"#),
        ("world.attempt: an explosion over a crowd", r#"{"at":[900,15,910],"amount":8}"#),
    ] {
        cases.add(name, move |_| world::attempt("explode", None, None, details));
    }
    cases.add("world.attempt: an explosion in rock", |round| {
        world::attempt("explode", None, None, &format!(r#"{{"at":[{},70,2070],"amount":8}}"#, 2010 + round % 7 * 17))
    });
}

fn subscribing(cases: &mut Cases, Stage { cow, .. }: Stage, huge: &'static str) {
    let wide = keep(wide_pattern());
    let columns = keep(vec!["gaze.x".to_owned(); 64]);
    let sounds = keep(vec!["sound".to_owned(); 64]);
    cases.add("tables.open: wide patterns, and their tick", |_| tables::open(wide, &[]));
    cases.add("tables.open: many columns, and their tick", |_| tables::open("{}", columns));
    cases.add("tables.skip", move |_| tables::skip(cow, 5));
    cases.add("events.listen: wide patterns, and their events", move |round| {
        if round < 64 {
            events::listen("arrived", wide)?;
        }
        motion::go(entity::find(&format!("cow{}", round % CROWD))?.unwrap(), FIELD, 1.0, 30.0)
    });
    cases.add("events.listen: details, and their events", move |round| {
        if round == 0 {
            requests::send("other", "listen to sounds", "0")?;
        }
        world::attempt("sound", Some(cow), None, "")
    });
    let fields = format!(r#"{{"id":"cow","about":{}}}"#, small_objects(60_000));
    cases.add("events.listen: another guest's events", move |round| {
        if round == 0 {
            requests::send("other", "listen to costly", "0")?;
        }
        events::emit("heard", &fields)
    });
    let health = attribute("health");
    cases.add("events.listen: deaths", move |round| {
        if round == 0 {
            requests::send("other", "listen to deaths", "0")?;
        }
        entity::set(spawn("doomed", "cow", FIELD, &[])?, health, &Value::Number(0.0))
    });
    cases.add_unfailing("events.consume", |_| events::consume());
    cases.add("rules.guard", |_| rules::guard("k", sounds, rules::Role::Actor, wide));
    cases.add("rules.guard: wide patterns, and their attempts", move |round| {
        if round < 64 {
            rules::guard(&round.to_string(), &sounds[..1], rules::Role::Actor, wide)?;
        }
        events::sound(cow, "moo")
    });
    cases.add("rules.unguard: a 15 MB name", |_| rules::unguard(huge));
}

fn telling(cases: &mut Cases, Stage { cow, hoarder, player, .. }: Stage, huge: &'static str) {
    for (name, value) in [("events.emit: numbers", zeros(60_000)), ("events.emit: objects", small_objects(60_000))] {
        let fields = format!(r#"{{"about":{value}}}"#);
        cases.add(name, move |_| events::emit("heard", &fields));
    }
    let last_keys = nulls(&words(MANY_WORDS)[MANY_WORDS - 100..]);
    cases.add("events.emit: the last of many keys", move |_| events::emit("wide", &last_keys));
    let dialog = format!(r#"[{{"key":"k","value":{}}}]"#, small_objects(60_000));
    cases.add("events.dialog", move |_| events::dialog(player, &dialog));
    let fields: Vec<_> = words(56).iter().map(|key| format!(r#"{{"key":"{key}","choices":{}}}"#, zeros(512))).collect();
    let form = format!(r#"{{"command":"x","fields":[{}]}}"#, fields.join(","));
    cases.add("events.dialog: a form of many choices", move |_| events::dialog(player, &form));
    cases.add("events.sound", move |_| events::sound(cow, "moo"));
    cases.add("events.sound: from a large entity", move |_| events::sound(hoarder, "moo"));
    cases.add("events.particle", move |_| events::particle(cow, "heart"));
    cases.add("events.message", move |_| events::message(player, "k", &huge[..60_000]));
    cases.add_unfailing("log.write", |_| log::write(log::Level::Info, &huge[..5000]));
    cases.add_unfailing("log.last-words", |_| log::last_words(&huge[..5000]));
}

fn keeping(cases: &mut Cases) {
    let long = keep("x".repeat(200_000));
    cases.add("rows.get", |_| rows::get("open/500"));
    cases.add("rows.set: new keys", |round| rows::set(&round.wrapping_mul(2_654_435_761).to_string(), Some("")));
    cases.add("rows.set: a long key", |_| rows::set(long, Some("")));
    cases.add("rows.scan: many small rows", |_| rows::scan(""));
    cases.add("requests.query: many small rows", |_| requests::query("costly", "open/"));
    cases.add("requests.query: the last of many prefixes", |_| requests::query("costly", "open/none"));
    cases.add("store.get: a large value", |_| store::get("large"));
    cases.add("store.get: new keys", |round| store::get(&round.to_string()));
    cases.add("store.put: new keys, refused", |round| store::put(&format!("new{round}"), Some("1"), 0));
    let large = keep(format!(r#"{{"a":{}}}"#, small_objects(250_000)));
    cases.add("store.put: a large value", |_| store::put("large", Some(large), store::get("large")?.version));
    cases.add("store.merge: one key", |_| store::merge("small", r#"{"b":1}"#));
    cases.add("store.merge: into a large value", |_| store::merge("large", r#"{"b":1}"#));
    cases.add("store.unwatch", |_| store::unwatch("k"));
}

fn serving(cases: &mut Cases, Stage { cow, player, own_entry, others_entry, shy_entry, keys_entry, .. }: Stage) {
    let condition = keep(format!(r#"{{"id":{}}}"#, zeros(4000)));
    let numbers = keep(zeros(60_000));
    let objects = keep(small_objects(60_000));
    cases.add("registry.put: conditions", |round| {
        registry::put(Whose::Own, &format!("costly/{round}"), "k", 0, Some(condition), "0")
    });
    cases.add("registry.put: conditions, for the caller", |round| {
        registry::put(Whose::Callers, "costly/callers", &round.to_string(), 0, Some(condition), "0")
    });
    cases.add("registry.remove", |_| registry::remove(Whose::Own, "costly/many", "none"));
    cases.add("registry.clear", |_| registry::clear(Whose::Own, "nobody"));
    cases.add("registry.entries", |_| registry::entries("costly/many"));
    cases.add("registry.is-loaded", |_| registry::is_loaded("No Body"));
    cases.add("registry.holds-for", move |_| registry::holds_for(own_entry, cow));
    cases.add("registry.holds-for: another's condition", move |_| registry::holds_for(others_entry, cow));
    cases.add("registry.holds-for-value", move |_| registry::holds_for_value(own_entry, r#"{"A B":1}"#));
    cases.add("registry.holds-for: a slow `for`", move |_| registry::holds_for(shy_entry, player));
    let capital_keys = nulls(&words(2000)).replace('w', "K");
    cases.add("registry.holds-for-value: many keys", move |_| registry::holds_for_value(keys_entry, &capital_keys));
    cases.add("registry.ask", move |_| registry::ask(others_entry, "x", "1"));
    cases.add("registry.ask: one that never answers, refused", move |_| registry::ask(others_entry, "spin", "1"));
    for (name, callback, notice) in [
        ("registry.notify", "x", "0"),
        ("registry.notify: a large notice", "x", numbers),
        ("registry.notify: large answers", "large", "0"),
        ("registry.notify: failures", "fail", "0"),
    ] {
        let recipients: Vec<_> = (0..100).map(|_| Recipient::Callback((own_entry, callback.into()))).collect();
        cases.add(name, move |_| registry::notify(&recipients, notice));
    }
    cases.add("registry.clear-all", |_| registry::clear_all());
    cases.add("requests.send", |_| requests::send("costly", "nothing", "0"));
    cases.add("requests.send: objects", |_| requests::send("costly", "nothing", objects));
    cases.add("requests.send: large results", |_| requests::send("costly", "large", "0"));
    cases.add("requests.send: to a long slip", |_| requests::send(&"z".repeat(256), "x", "0"));
    cases.add("requests.send-when-loaded: numbers", |_| requests::send_when_loaded("nobody", "x", numbers));
}

fn using_wasi(cases: &mut Cases) {
    for (name, text) in [
        ("wasi.print: empty lines", b"\n".repeat(4096)),
        ("wasi.print: short lines", b"x\n".repeat(2048)),
        ("wasi.print: a line that isn't text", [&[0xff; 4095][..], b"\n"].concat()),
    ] {
        cases.add_unfailing(name, move |_| wasi::print(&text));
    }
    cases.add_unfailing("wasi.random", |_| wasi::random());
    cases.add_unfailing("wasi.now", |_| wasi::now());
}
