//! Cows on leads, each with an endless wall between it and the holder.

use bench_common::worker::{Result, timed};
use serde_json::json;

use super::*;

/// In blocks: more than a lead reaches, and less than it slips at.
const GAP: f64 = 8.0;
/// No search gets round the end.
const WALL_REACH: f64 = 2_000.0;

pub fn prepare(cows: usize, ticks: usize) -> Result<Sampler> {
    let mut host = host_with("life")?;
    let place = |index: usize| [index as f64 * 4.0 + 0.5, 0.0, 0.5];
    fill(&mut host, "stone", [-WALL_REACH, 0.0, 4.0], offset(place(cows), [WALL_REACH, 2.0, 4.0]), json!({}))?;
    for index in 0..cows {
        let holder = format!("p{index}");
        spawn(&mut host, &holder, "player", offset(place(index), [0.0, 0.0, GAP]), json!({}))?;
        spawn(&mut host, &cow(index), "cow", place(index), json!({"leash": holder}))?;
    }

    Ok(Box::new(move || {
        let seconds = timed(&mut || advance(&mut host, ticks))?;
        for index in spot_checks(cows) {
            let cow = cow(index);
            if read(&host, &cow, "leash")?.is_null() || position(&host, &cow)? != place(index) {
                return Err(format!("`{cow}` is no longer straining at its lead").into());
            }
        }
        Ok(vec![("tick_us", seconds * 1e6 / ticks as f64)])
    }))
}

fn cow(index: usize) -> String {
    format!("cow{index}")
}
