//! A guest that takes as much stack and memory as it is told to. Tests write its manifest over [`PART`] in its bytes.
//!
//! It uses the bare WIT, so that nothing but its own recursion is on its stack.

#![cfg(target_family = "wasm")]
#![allow(unsafe_code, missing_docs)]

wit_bindgen::generate!({ path: "../../../../wit", world: "plugin" });

use std::hint::black_box;

use exports::petwright::plugin::{callbacks, commands, lifecycle, listener, ticker};
use petwright::plugin::types::Error;
use petwright::plugin::*;

const MARK: &[u8] = b"@@part@@{}";
const ROOM: usize = 256;
const TOPIC: &str = "asker/questions";
/// Close to the deepest JSON that the host reads.
const NESTING: usize = 120;

static PART: [u8; ROOM] = {
    let mut bytes = [b' '; ROOM];
    bytes.split_at_mut(MARK.len()).0.copy_from_slice(MARK);
    bytes
};

struct Greedy;

#[inline(never)]
fn descend(depth: usize, at_the_bottom: &dyn Fn() -> Result<String, Error>) -> Result<String, Error> {
    if depth == 0 {
        return at_the_bottom();
    }
    let answer = descend(depth - 1, at_the_bottom);
    black_box(depth);
    answer
}

fn have_the_host_recurse() -> Result<String, Error> {
    let pattern = format!("{}{{}}{}", r#"{"not":"#.repeat(NESTING), "}".repeat(NESTING));
    entity::all(&pattern)?;
    assert!(entity::all(&"[".repeat(4000)).is_err());
    Ok("true".into())
}

fn ask_to_descend(depth: usize) -> Result<String, Error> {
    let entry = registry::entries(TOPIC)?[0].id;
    Ok(registry::ask(entry, "descend", &depth.to_string())?.unwrap_or("null".into()))
}

fn grow(pages: usize) -> bool {
    core::arch::wasm32::memory_grow(0, pages) != usize::MAX
}

impl lifecycle::Guest for Greedy {
    fn declare() -> String {
        String::from_utf8_lossy(&black_box(&PART)[8..]).into()
    }

    fn start(_: String, _: String) -> Result<(), lifecycle::StartError> {
        Ok(())
    }

    fn stop(_: String) -> Result<(), Error> {
        Ok(())
    }
}

impl commands::Guest for Greedy {
    fn call(command: String, args: String, _: commands::Caller) -> Result<String, Error> {
        let numbers: Vec<usize> = args.split(['[', ',', ']']).filter_map(|word| word.parse().ok()).collect();
        match &*command {
            "register" => registry::put(registry::Whose::Own, TOPIC, "k", 0, None, "{}").map(|()| "null".into()),
            "descend" => descend(numbers[0], &have_the_host_recurse),
            "ask" => descend(numbers[0], &|| ask_to_descend(numbers[1])),
            "grow" => Ok(grow(numbers[0]).to_string()),
            "grow-or-trap" if grow(numbers[0]) => Ok("true".into()),
            _ => core::arch::wasm32::unreachable(),
        }
    }
}

impl callbacks::Guest for Greedy {
    fn call_back(_: String, _: String, depth: String) -> Result<String, Error> {
        descend(depth.parse().unwrap(), &have_the_host_recurse)
    }

    fn reply(_: u64, _: Result<String, Error>) {}
}

impl ticker::Guest for Greedy {
    fn tick(_: u64, _: Vec<Vec<f64>>) -> Result<(), Error> {
        Ok(())
    }
}

impl listener::Guest for Greedy {
    fn handle(_: Vec<listener::Event>) {}
}

export!(Greedy);
