//! A tap that passes all five of the petting engine's gates, among other sessions and a tenth as many other kinds.

use bench_common::worker::{Result, timed};
use petwright::{Call, Host};
use serde_json::{Value, json};

use super::*;

const API: u32 = 2;

pub fn prepare(others: usize, taps: usize) -> Result<Sampler> {
    let mut host = host_with("petting")?;
    call(&mut host, "RegisterPettableNpc", json!([API, "rabbit"]))?;
    for index in 0..others / 10 {
        host.call(&Call::new("petting", "RegisterPettableNpc", json!([API, format!("kind_{index}")])))?;
    }
    // The engine keeps each of those, with a warning that no such species has been added yet.
    host.take_events();
    for index in 0..=others {
        let at = plot(index, others, 12.0);
        spawn(&mut host, &format!("p{index}"), "player", at, json!({}))?;
        spawn(&mut host, &format!("r{index}"), "rabbit", offset(at, [1.0, 0.0, 0.0]), json!({}))?;
    }
    // The clock never moves, so these sessions stay open.
    (1..=others).try_for_each(|index| tap(&mut host, index))?;

    Ok(Box::new(move || {
        let mut seconds = 0.0;
        for _ in 0..taps {
            seconds += timed(&mut || tap(&mut host, 0))?;
            call(&mut host, "EndPet", json!([API, "p0", "r0"]))?;
            call(&mut host, "SetLastPetTick", json!([API, "r0", null]))?;
        }
        for index in spot_checks(others + 1) {
            if call(&mut host, "IsPetActive", json!([API, format!("r{index}")]))? != (index > 0) {
                return Err(format!("the session with `r{index}` isn't as it was left").into());
            }
        }
        Ok(vec![("tap_us", seconds * 1e6 / taps as f64)])
    }))
}

fn call(host: &mut Host, command: &str, args: Value) -> Result<Value> {
    let result = host.call(&Call::new("petting", command, args))?;
    take_events(host).map(|()| result)
}

fn tap(host: &mut Host, index: usize) -> Result<()> {
    match call(host, "ApplyPet", json!([API, format!("p{index}"), format!("r{index}")]))? {
        result if result["applied"] == true => Ok(()),
        result => Err(format!("the tap was refused: {result}").into()),
    }
}
