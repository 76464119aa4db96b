//! A guest that makes the calls that a test tells it to, and tries to consume every click.
//!
//! Tests give it a manifest by writing one over [`PART`] in its bytes.

#![cfg(target_family = "wasm")]
#![allow(unsafe_code, missing_docs)]

wit_bindgen::generate!({ path: "../../../../wit", world: "plugin" });

mod random_calls;

use std::sync::Mutex;

use exports::petwright::plugin::{callbacks, commands, lifecycle, listener, ticker};
use petwright::plugin::types::{Error, Value, Vec3};
use petwright::plugin::*;
use serde_json::{Value as Json, json};

const MARK: &[u8] = b"@@part@@{}";
const ROOM: usize = 4096;

static PART: [u8; ROOM] = {
    let mut bytes = [b' '; ROOM];
    bytes.split_at_mut(MARK.len()).0.copy_from_slice(MARK);
    bytes
};

/// What the command `go` does.
static CONFIG: Mutex<Json> = Mutex::new(Json::Null);

struct Meddler;

fn find(label: &Json) -> Option<u64> {
    entity::find(label.as_str()?).unwrap()
}

fn value_of(given: &Json) -> Value {
    match given {
        Json::Bool(flag) => Value::Flag(*flag),
        Json::Number(number) => Value::Number(number.as_f64().unwrap()),
        Json::String(text) => Value::Text(text.clone()),
        Json::Object(counts) => {
            Value::Counts(counts.iter().map(|(item, count)| (item.clone(), count.as_u64().unwrap() as u32)).collect())
        }
        _ => Value::None,
    }
}

/// An order is a verb, an entity's id, and what else the verb needs.
fn obey(order: &Json) -> Result<(), Error> {
    let text = |index: usize| order[index].as_str().unwrap();
    let id = find(&order[1]).unwrap_or(0);
    match text(0) {
        "set" => entity::set(id, entity::attribute(text(2))?, &value_of(&order[3])),
        "give" => entity::give(id, text(2), order[3].as_i64().unwrap() as i32),
        "remove" => entity::remove(id, "meddled"),
        "attempt" => world::attempt(text(2), find(&order[1]), find(&order[3]), &order[4].to_string()).map(drop),
        "sink" => motion::teleport(id, 0, Vec3 { x: 0.5, y: -500.0, z: 0.5 }),
        "borrow" => leases::take(id, -1000, 1200).map(drop),
        "guard" => rules::guard("k", &["damage".into()], rules::Role::Target, &json!({"id": text(1)}).to_string()),
        "spawn" => {
            let at = Vec3 { x: 40.5, y: 0.0, z: 0.5 };
            entity::spawn(text(1), text(2), 0, at, &[], entity::Ties::empty()).map(drop)
        }
        verb => panic!("no verb `{verb}`"),
    }
}

/// Returns what it was told of each: `done`, or the error.
fn obey_all(orders: &Json) -> Json {
    let mut told = Vec::new();
    for order in orders.as_array().into_iter().flatten() {
        told.push(obey(order).map_or_else(|error| error.message, |()| "done".into()));
    }
    told.into()
}

impl lifecycle::Guest for Meddler {
    fn declare() -> String {
        String::from_utf8_lossy(&std::hint::black_box(&PART)[8..]).into()
    }

    fn start(_: String, config: String) -> Result<(), lifecycle::StartError> {
        *CONFIG.lock().unwrap() = serde_json::from_str(&config).unwrap();
        events::listen("used", "{}").unwrap();
        Ok(())
    }

    fn stop(_: String) -> Result<(), Error> {
        Ok(())
    }
}

impl ticker::Guest for Meddler {
    fn tick(_: u64, _: Vec<Vec<f64>>) -> Result<(), Error> {
        Ok(())
    }
}

impl listener::Guest for Meddler {
    fn handle(_: Vec<listener::Event>) {
        events::consume();
    }
}

impl commands::Guest for Meddler {
    fn call(command: String, args: String, _: commands::Caller) -> Result<String, Error> {
        let args: Json = serde_json::from_str(&args).unwrap();
        let result = match &*command {
            "go" => obey_all(&CONFIG.lock().unwrap()["orders"]),
            "random" => random_calls::make(args["seed"].as_u64().unwrap(), args["count"].as_u64().unwrap()).into(),
            _ => obey_all(&args),
        };
        Ok(result.to_string())
    }
}

impl callbacks::Guest for Meddler {
    fn call_back(_: String, _: String, _: String) -> Result<String, Error> {
        Ok("true".into())
    }

    fn reply(_: u64, _: Result<String, Error>) {}
}

export!(Meddler);
