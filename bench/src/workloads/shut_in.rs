//! Hungry dogs beside bowls that are shut in glass, and one far off that has only to go round a wall to its own.

use bench_common::worker::{Result, quantile, timed};
use petwright::Host;
use serde_json::json;

use super::*;

const DOGS_PER_BOWL: usize = 5;
const FAR_OFF: [f64; 3] = [-500.5, 0.0, 0.5];
const FAR_DOG: &str = "far";

pub fn prepare(dogs: usize, ticks: usize) -> Result<Sampler> {
    let alone = ticks_until_it_eats(&mut kennels(0)?)?;
    let in_a_crowd = ticks_until_it_eats(&mut kennels(dogs)?)?;
    Ok(Box::new(move || {
        let mut host = kennels(dogs)?;
        let times = (0..ticks).map(|_| timed(&mut || advance(&mut host, 1))).collect::<Result<Vec<_>>>()?;
        for index in spot_checks(dogs) {
            if read(&host, &dog(index), "hunger")?.as_f64().is_none_or(|hunger| hunger > 20.0) {
                return Err(format!("`{}` isn't hungry", dog(index)).into());
            }
        }
        Ok(vec![
            ("tick_ms", times.iter().sum::<f64>() * 1e3 / ticks as f64),
            ("worst_ms", quantile(&times, 1.0) * 1e3),
            ("delay", in_a_crowd - alone),
        ])
    }))
}

fn dog(index: usize) -> String {
    format!("dog{index}")
}

fn ticks_until_it_eats(host: &mut Host) -> Result<f64> {
    const MOST_TICKS: u32 = 2_000;
    for tick in 1..=MOST_TICKS {
        advance(host, 1)?;
        if read(host, FAR_DOG, "activity")? == "eat" {
            return Ok(tick.into());
        }
    }
    Err(format!("the far dog hasn't eaten after {MOST_TICKS} ticks").into())
}

fn kennels(dogs: usize) -> Result<Host> {
    let mut host = host_with("life")?;
    let hungry = json!({"owner": "ana", "order": "roam", "hunger": 20});
    let put_bowl = |host: &mut Host, at| fill(host, "food_bowl", at, at, json!({"servings": 4}));
    spawn(&mut host, "ana", "player", [-8.0, 0.0, -8.0], json!({}))?;
    for index in 0..dogs {
        let (bowl, place) = (plot(index / DOGS_PER_BOWL, dogs.div_ceil(DOGS_PER_BOWL), 12.0), index % DOGS_PER_BOWL);
        if place == 0 {
            fill(&mut host, "glass", offset(bowl, [-1.0, 0.0, -1.0]), offset(bowl, [1.0, 2.0, 1.0]), json!({}))?;
            put_bowl(&mut host, bowl)?;
        }
        spawn(&mut host, &dog(index), "wolf", offset(bowl, [place as f64 - 1.5, 0.0, 4.5]), hungry.clone())?;
    }
    // It is the last to arrive, and so the last to be asked.
    fill(&mut host, "stone", offset(FAR_OFF, [3.0, 0.0, -4.0]), offset(FAR_OFF, [3.0, 2.0, 4.0]), json!({}))?;
    put_bowl(&mut host, offset(FAR_OFF, [6.0, 0.0, 0.0]))?;
    spawn(&mut host, FAR_DOG, "wolf", FAR_OFF, hungry)?;
    Ok(host)
}
