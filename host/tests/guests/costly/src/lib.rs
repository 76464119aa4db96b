//! A guest that calls each import at its most expensive, for the tests and the benchmark.
//!
//! They write its manifest over [`PART`] in its bytes, and do the actions of `world.json`. Its commands are `prepare`,
//! `cases`, which lists them, and `run`, which takes `[case, times]` and returns how many calls were accepted.

#![cfg(target_family = "wasm")]
#![allow(unsafe_code, missing_docs)]

wit_bindgen::generate!({ path: "../../../../wit", world: "plugin" });

mod cases;
mod stage;
mod wasi;

use std::cell::RefCell;
use std::hint::black_box;

use exports::petwright::plugin::{callbacks, commands, lifecycle, listener, ticker};
use petwright::plugin::types::Error;

use crate::cases::Cases;

const MARK: &[u8] = b"@@part@@{}";
const ROOM: usize = 200_000;

static PART: [u8; ROOM] = {
    let mut bytes = [b' '; ROOM];
    bytes.split_at_mut(MARK.len()).0.copy_from_slice(MARK);
    bytes
};

thread_local! {
    /// Made beforehand, so that a case's arguments cost nothing while it runs.
    static CASES: RefCell<Cases> = RefCell::default();
}

struct Costly;

fn spin() -> ! {
    loop {
        black_box(());
    }
}

fn run(args: &str) -> String {
    let (name, times) = args.trim_matches(['[', ']']).rsplit_once(',').unwrap();
    CASES.with_borrow(|cases| {
        let case = cases.find(name.trim_matches('"'));
        (0..times.parse().unwrap()).filter(|&round| case(round)).count().to_string()
    })
}

impl lifecycle::Guest for Costly {
    fn declare() -> String {
        stage::fill_in_manifest(std::str::from_utf8(&black_box(&PART)[8..]).unwrap().trim_end())
    }

    fn start(_: String, config: String) -> Result<(), lifecycle::StartError> {
        if config.contains("spin") {
            spin();
        }
        Ok(())
    }

    fn stop(_: String) -> Result<(), Error> {
        Ok(())
    }
}

impl commands::Guest for Costly {
    fn call(command: String, args: String, _: commands::Caller) -> Result<String, Error> {
        match &*command {
            "register" => stage::register_with_costly()?,
            "prepare" => CASES.set(cases::all(&stage::prepare()?)),
            "cases" => return Ok(CASES.with_borrow(|cases| format!("{:?}", cases.names()))),
            "run" => return Ok(run(&args)),
            "spin" => spin(),
            "long search" => drop(petwright::plugin::entity::all(&stage::any_of(r#"{"costly:shy":true}"#))?),
            "listen to sounds" => stage::listen_often("attempted:sound")?,
            "listen to costly" => stage::listen_often("emitted:costly/heard")?,
            "listen to deaths" => stage::listen_often("petwright:died")?,
            "guard by tags" => stage::guard_by_tags()?,
            "large" => return Ok(stage::zeros(1_000_000)),
            _ => {}
        }
        Ok("null".into())
    }
}

impl callbacks::Guest for Costly {
    fn call_back(_: String, callback: String, _: String) -> Result<String, Error> {
        match &*callback {
            "spin" => spin(),
            "large" => Ok(" ".repeat(1_000_000)),
            "fail" => Err(Error { code: "failed".into(), message: "x".repeat(5000) }),
            _ => Ok("true".into()),
        }
    }

    fn reply(_: u64, _: Result<String, Error>) {}
}

impl ticker::Guest for Costly {
    fn tick(_: u64, _: Vec<Vec<f64>>) -> Result<(), Error> {
        Ok(())
    }
}

impl listener::Guest for Costly {
    fn handle(_: Vec<listener::Event>) {}
}

export!(Costly);
