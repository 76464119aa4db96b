//! One owner's pets in one fenced yard, which is the same size however many there are.

use bench_common::worker::{Result, timed};
use petwright::Host;
use serde_json::{Value, json};

use super::*;

/// In blocks.
const WIDTH: f64 = 32.0;
const LITTER_BOXES: usize = 16;
/// A puppy idles for a while before its first game.
const TICKS_BEFORE_PLAY: usize = 100;

pub fn prepare_puppies(pets: usize, ticks: usize) -> Result<Sampler> {
    Ok(Box::new(move || {
        let mut host = yard(pets, "wolf", |_| json!({"owner": "ana", "order": "roam", "baby": true}))?;
        advance(&mut host, TICKS_BEFORE_PLAY)?;
        time_while_some_do(&mut host, "pounce", pets, ticks)
    }))
}

pub fn prepare_cats(pets: usize, ticks: usize) -> Result<Sampler> {
    Ok(Box::new(move || {
        // The boxes soon fill, and the cats that are left have accidents one after another.
        let bladder = |index: usize| 90.0 + (index % 97) as f64 / 10.0;
        let mut host = yard(pets, "cat", |index| json!({"owner": "ana", "order": "roam", "bladder": bladder(index)}))?;
        for index in 0..LITTER_BOXES {
            let at = offset(plot(index, LITTER_BOXES, 8.0), [4.0, 0.0, 4.0]);
            fill(&mut host, "litter_box", at, at, json!({}))?;
        }
        time_while_some_do(&mut host, "toilet", pets, ticks)
    }))
}

fn yard(pets: usize, kind: &str, attributes: impl Fn(usize) -> Value) -> Result<Host> {
    let mut host = host_with("life")?;
    fill(&mut host, "fence", [-1.0, 0.0, -1.0], [WIDTH, 0.0, WIDTH], json!({}))?;
    fill(&mut host, "air", [0.0; 3], [WIDTH - 1.0, 0.0, WIDTH - 1.0], json!({}))?;
    spawn(&mut host, "ana", "player", [-4.0, 0.0, -4.0], json!({}))?;
    for index in 0..pets {
        // Steps by irrational fractions of the yard fill it evenly, in no order.
        let across = |step: f64| 0.5 + (index as f64 * step).fract() * (WIDTH - 1.0);
        let at = [across(2.0_f64.sqrt()), 0.0, across(3.0_f64.sqrt())];
        spawn(&mut host, &format!("pet{index}"), kind, at, attributes(index))?;
    }
    Ok(host)
}

/// Times the ticks, and fails unless pets took up this activity in them.
fn time_while_some_do(host: &mut Host, activity: &str, pets: usize, ticks: usize) -> Result<Figures> {
    let (mut seconds, mut times_done) = (0.0, 0);
    for _ in 0..ticks {
        let mut events = Vec::new();
        seconds += timed(&mut || {
            host.tick();
            events = host.take_events();
            Ok(())
        })?;
        events.iter().try_for_each(check_for_trouble)?;
        let changes = events.iter().filter(|event| event.name() == "activity");
        times_done += changes.filter(|event| event.to_json()["activity"] == activity).count();
    }
    if times_done == 0 {
        return Err(format!("no pet got as far as `{activity}`").into());
    }
    Ok(vec![("ns_per_pet", seconds * 1e9 / (ticks * pets) as f64), ("times_done", times_done as f64)])
}
