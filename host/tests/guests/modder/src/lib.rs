//! A guest that is whatever mod a test describes: any manifest, and a list of calls to make as it starts.
//!
//! It uses the bare WIT, so that tests see the very JSON that a guest in any language would. It reports all that it is
//! told with the event `heard`.

#![cfg(target_family = "wasm")]
#![allow(unsafe_code, missing_docs)]

wit_bindgen::generate!({ path: "../../../../wit", world: "plugin" });

use exports::petwright::plugin::{callbacks, commands, lifecycle, listener, ticker};
use petwright::plugin::types::{Error, Value};
use petwright::plugin::*;
use serde::Deserialize;
use serde_json::{Value as Json, json};

const MARK: &[u8] = b"@@part@@{}";
const ROOM: usize = 8192;

/// Tests write a [`Part`] over this.
static PART: [u8; ROOM] = {
    let mut bytes = [b' '; ROOM];
    bytes.split_at_mut(MARK.len()).0.copy_from_slice(MARK);
    bytes
};

#[derive(Deserialize)]
struct Part {
    manifest: Json,
    opening: Vec<Order>,
}

#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Order {
    Listen(String, Json),
    Emit(String, Json),
    /// Runs one of the commands of `life`.
    Life(String, Json),
    /// Makes an entry directly: its topic, key and data.
    Put(String, String, Json),
    Dialog(String, Json),
    /// Has one entity deal another a deadly blow.
    Kill(String, String),
    Borrow(String, i32),
    GiveBack(String),
    /// Keeps damage from those that match, or with null, from nobody.
    Shield(Json),
    /// Puts an entity that it drives somewhere, with a yaw.
    Place(String, [f64; 3], f64),
    GetText(String, String),
    SetText(String, String, String),
    Panic,
}

struct Modder;

fn part() -> Part {
    serde_json::from_slice(&std::hint::black_box(&PART)[8..]).expect("the part is JSON")
}

fn parse(text: &str) -> Json {
    serde_json::from_str(text).unwrap_or_default()
}

fn find(label: &str) -> Result<u64, Error> {
    Ok(entity::find(label)?.expect("the entity is there"))
}

/// It fails inside an ask, which may only read.
fn report(what: &str, about: Json) {
    events::emit("heard", &json!({"what": what, "about": about}).to_string()).ok();
}

fn obey(order: Order) -> Result<Json, Error> {
    match order {
        Order::Listen(event, pattern) => drop(events::listen(&event, &pattern.to_string())?),
        Order::Emit(event, fields) => events::emit(&event, &fields.to_string())?,
        Order::Life(command, args) => drop(requests::send_when_loaded("life", &command, &args.to_string())?),
        Order::Put(topic, key, data) => registry::put(registry::Whose::Own, &topic, &key, 0, None, &data.to_string())?,
        Order::Dialog(to, form) => events::dialog(find(&to)?, &form.to_string())?,
        Order::Kill(killer, victim) => {
            world::attempt("damage", Some(find(&killer)?), Some(find(&victim)?), r#"{"amount":999}"#)?;
        }
        Order::Borrow(pet, priority) => return leases::take(find(&pet)?, priority, 1200).map(Json::from),
        Order::GiveBack(pet) => leases::give_back(find(&pet)?)?,
        Order::Shield(Json::Null) => rules::unguard("shield")?,
        Order::Shield(pattern) => {
            rules::guard("shield", &["damage".into()], rules::Role::Target, &pattern.to_string())?
        }
        Order::Place(id, [x, y, z], yaw) => motion::place(find(&id)?, types::Vec3 { x, y, z }, yaw)?,
        Order::GetText(id, attribute) => {
            if let Value::Text(text) = entity::get(find(&id)?, entity::attribute(&attribute)?)? {
                return Ok(text.into());
            }
        }
        Order::SetText(id, attribute, text) => {
            entity::set(find(&id)?, entity::attribute(&attribute)?, &Value::Text(text))?;
        }
        Order::Panic => panic!("as ordered"),
    }
    Ok(Json::Null)
}

impl lifecycle::Guest for Modder {
    fn declare() -> String {
        let mut manifest = part().manifest;
        manifest["events"]["heard"] = json!({"keys": ["what", "about"]});
        manifest["commands"]["obey"] = json!({});
        manifest.to_string()
    }

    fn start(_: String, _: String) -> Result<(), lifecycle::StartError> {
        let started = part().opening.into_iter().try_for_each(|order| obey(order).map(drop));
        started.map_err(|error| lifecycle::StartError { message: error.message, config_path: None })
    }

    fn stop(_: String) -> Result<(), Error> {
        Ok(())
    }
}

impl ticker::Guest for Modder {
    fn tick(_: u64, _: Vec<Vec<f64>>) -> Result<(), Error> {
        Ok(())
    }
}

impl listener::Guest for Modder {
    fn handle(events: Vec<listener::Event>) {
        for listener::Event { subscription, subject, other, details } in events {
            let [subject, other] = [subject, other].map(|id| entity::label(id).ok());
            let about =
                json!({"subscription": subscription, "subject": subject, "other": other, "details": parse(&details)});
            report("event", about);
        }
    }
}

impl commands::Guest for Modder {
    fn call(command: String, args: String, _: commands::Caller) -> Result<String, Error> {
        if command != "obey" {
            return Ok(args);
        }
        let orders: Vec<Order> = serde_json::from_str(&args).expect("these are orders");
        Ok(orders.into_iter().try_fold(Json::Null, |_, order| obey(order))?.to_string())
    }
}

impl callbacks::Guest for Modder {
    /// A callback's name says what it does. One that is JSON is the answer to give.
    fn call_back(_: String, callback: String, message: String) -> Result<String, Error> {
        match &*callback {
            "panic" => panic!("as named"),
            "spin" => loop {
                std::hint::black_box(());
            },
            "ramble" => Ok(format!("[{}0]", "0,".repeat(30_000))),
            "fail" => Err(Error { code: "failed".into(), message: "as named".into() }),
            _ => {
                report(&callback, parse(&message));
                Ok(parse(&callback).to_string())
            }
        }
    }

    fn reply(_: u64, outcome: Result<String, Error>) {
        if let Err(error) = outcome {
            report("refusal", error.message.into());
        }
    }
}

export!(Modder);
