//! Whether each import costs the fuel that it should: its time for each unit, over a plain wasm loop's.

use std::path::Path;
use std::time::Instant;

use bench_common::worker::{Result, quantile};
use petwright::{Action, Call, Compiler, Host, Plugin};
use serde_json::{Value, json};

use crate::report::{figure, table};

const MANIFEST: &str = include_str!("../../host/tests/guests/costly/manifest.json");
const WORLD: &str = include_str!("../../host/tests/guests/costly/world.json");
const PLAIN_LOOP: &str = "plain loop";
/// Its time is all another guest's.
const LEFT_OUT: &str = "registry.ask: one that never answers, refused";
const MOST_TIMES_A_PLAIN_LOOP: f64 = 10.0;
/// A case is repeated until it has cost this much, so that the tick after it hardly counts.
const FUEL_FOR_A_SAMPLE: u64 = 20_000_000;

struct Sample {
    nanoseconds: f64,
    fuel: u64,
}

/// The guest `costly`, and a copy under another name for it to ask.
struct Guests([Plugin; 2]);

impl Guests {
    fn open(built: &Path) -> Result<Self> {
        let compiler = Compiler::with_cache(None)?;
        let wasm = std::fs::read(built.join("costly.wasm"))?;
        let part = wasm.windows(12).position(|window| window == b"@@part@@{}  ").ok_or("the guest has no part")? + 8;
        let named = |name: &str| {
            let manifest = MANIFEST.replace("costly", name);
            let mut wasm = wasm.clone();
            wasm[part..part + manifest.len()].copy_from_slice(manifest.as_bytes());
            compiler.compile(&wasm)
        };
        Ok(Self([named("costly")?, named("other")?]))
    }

    fn new_host(&self) -> Result<Host> {
        let [costly, other] = self.0.clone();
        let mut host = Host::builder().guest(costly, json!({})).guest(other, json!({})).build()?;
        for action in serde_json::from_str::<Vec<Value>>(WORLD)? {
            host.apply(&Action::from_json(action)?)?;
        }
        host.call(&Call::new("other", "register", Value::Null))?;
        host.call(&Call::new("costly", "prepare", Value::Null))?;
        host.tick();
        host.take_events();
        host.take_profiles();
        Ok(host)
    }

    /// Runs a case in a new host, with all that follows from it until the end of the next tick.
    fn sample(&self, case: &str, times: u32) -> Result<Sample> {
        let mut host = self.new_host()?;
        let began = Instant::now();
        let accepted = host.call(&Call::new("costly", "run", json!([case, times])))?;
        host.tick();
        drop(host.take_events());
        let nanoseconds = began.elapsed().as_nanos() as f64;
        if (accepted == 0) != case.ends_with("refused") {
            return Err(format!("`{case}` was accepted {accepted} times of {times}").into());
        }
        // A guest has an allowance for each, so it is the greater that stops it.
        let fuel = host.take_profiles().iter().map(|guest| guest.worst.fuel.max(guest.worst.host_work)).sum();
        Ok(Sample { nanoseconds, fuel })
    }

    fn times_for_a_sample(&self, case: &str) -> Result<u32> {
        let mut times = 1;
        while self.sample(case, times)?.fuel < FUEL_FOR_A_SAMPLE {
            times *= 4;
        }
        Ok(times)
    }

    fn cases(&self) -> Result<Vec<String>> {
        let mut cases: Vec<String> =
            serde_json::from_value(self.new_host()?.call(&Call::new("costly", "cases", Value::Null))?)?;
        cases.retain(|case| case != LEFT_OUT);
        Ok(cases)
    }
}

/// Prints each case's ratio, the worst first, and fails if any is over the limit.
pub fn measure(built: &Path, rounds: usize, only: &str) -> Result<()> {
    let guests = Guests::open(built)?;
    let mut cases = Vec::new();
    for case in guests.cases()?.into_iter().filter(|case| case == PLAIN_LOOP || case.contains(only)) {
        let times = guests.times_for_a_sample(&case)?;
        cases.push((case, times, Vec::new()));
    }
    for _ in 0..rounds {
        for (case, times, samples) in &mut cases {
            let Sample { nanoseconds, fuel } = guests.sample(case, *times)?;
            samples.push(nanoseconds / fuel as f64);
        }
    }

    let mut medians: Vec<_> = cases.iter().map(|(case, _, samples)| (case, quantile(samples, 0.5))).collect();
    medians.sort_by(|a, b| b.1.total_cmp(&a.1));
    let plain = medians.iter().find(|(case, _)| *case == PLAIN_LOOP).ok_or("there is no plain loop")?.1;
    let rows = medians.iter().map(|&(case, time)| [case.clone(), figure(time), figure(time / plain)]);
    println!("{}", table(["An import at its worst", "ns a unit of fuel", "Times a plain loop"], rows));
    match medians.iter().filter(|(_, time)| time / plain > MOST_TIMES_A_PLAIN_LOOP).count() {
        0 => Ok(()),
        over => Err(format!("{over} cases are over {MOST_TIMES_A_PLAIN_LOOP} times a plain loop").into()),
    }
}

/// Runs one case, for its checks. The host's tests run them all.
pub fn check(built: &Path) -> Result<()> {
    Guests::open(built)?.times_for_a_sample(PLAIN_LOOP)?;
    Ok(())
}
