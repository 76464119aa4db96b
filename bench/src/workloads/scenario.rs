//! Reading and playing a scenario whose blocks, entities, steps and expectations all grow with its size.

use bench_common::worker::{Result, timed};
use petwright::Compiler;
use petwright::scenario::Runner;
use serde_json::{Value, json};

use super::*;

pub fn prepare(homes: usize, ticks: usize) -> Result<Sampler> {
    let mut runner = Runner::new(Compiler::with_cache(None)?);
    // A runner compiles each guest once, and that is no part of a scenario's cost.
    play(&mut runner, &write(1, ticks), 1)?;
    let text = write(homes, ticks);
    let bytes = memory::peak_growth(|| play(&mut runner, &text, homes))?;
    Ok(Box::new(move || {
        let seconds = timed(&mut || play(&mut runner, &text, homes))?;
        Ok(vec![("run_ms", seconds * 1e3), ("peak_mib", bytes / f64::from(1 << 20))])
    }))
}

fn play(runner: &mut Runner, text: &str, homes: usize) -> Result<()> {
    match runner.read("homes.json", text.as_bytes())?.play(&mut ()) {
        outcome if outcome.passed() && outcome.held == homes => Ok(()),
        outcome => Err(format!("{} of {homes} expectations held: {:?}", outcome.held, outcome.failures.first()).into()),
    }
}

/// Each home has a fence, a dog and a player, who picks a cosmetic pet and leads it round the fence. Only text is
/// kept, since memory freed here would hide what the run takes.
fn write(homes: usize, ticks: usize) -> String {
    let each = |item: &dyn Fn(&str, [f64; 3]) -> Value| {
        let mut text = String::new();
        (0..homes).for_each(|home| text += &format!("{},\n", item(&format!("p{home}"), plot(home, homes, 24.0))));
        text
    };
    let goal = |at| offset(at, [0.5, 0.0, 8.5]);
    let fences = each(
        &|_, at| json!({"block": "planks", "at": offset(at, [-2.0, 0.0, 4.0]), "to": offset(at, [2.0, 1.0, 4.0])}),
    );
    let players = each(&|who, at| json!({"id": who, "kind": "player", "at": at, "permissions": ["petwright.pet.*"]}));
    let dogs = each(&|who, at| json!({"id": format!("{who}-dog"), "kind": "wolf", "at": at, "owner": who}));
    let picks = each(
        &|who, _| json!({"do": "call", "guest": "pets", "command": "select", "args": {"player": who, "pet": "fox"}}),
    );
    let walks = each(&|who, at| json!({"do": "walk", "who": who, "to": goal(at)}));
    let checks =
        each(&|who, at| json!({"do": "expect", "who": format!("{who}/pet"), "near": goal(at), "distance": {"max": 4}}));
    format!(
        r#"{{"worlds": {{"overworld": {{"blocks": [{fences}]}}}}, "entities": [{players}{dogs}],
            "steps": [{picks}{walks} {{"do": "wait", "for": {ticks}}}, {checks}]}}"#
    )
}
