//! What a game pays, beside the tick of the host's own world.

use super::{Target, figure, pets_a_core, quartiles, table};
use crate::suite::{CHUNKS, PETS, PLAYERS, Results};
use crate::workload::Workload::{self, *};

fn over_the_tick(results: &Results, workload: Workload) -> f64 {
    results.spread(workload, PETS, "tick_ms").median / results.spread(Cosmetic, PETS, "tick_ms").median
}

pub fn step_table(results: &Results) -> String {
    let row = |(workload, label): (_, &str)| {
        let step = results.spread(workload, PETS, "tick_ms");
        let ratio = figure(over_the_tick(results, workload));
        [label.into(), figure(step.median), quartiles(step), ratio, pets_a_core(PETS, step.median)]
    };
    let ways = [
        (Poses, "With poses"),
        (PosesEndless, "With poses, on endless ground"),
        (Events, "With one `move` kept up, and events"),
        (EventsRead, "With a new `move`, and each event read"),
        (Bridge, "Over the bridge"),
    ];
    table(["A step in a game, 10,000 cosmetic pets", "ms", "Quartiles", "Times the tick", "Pets a core"], ways.map(row))
}

pub fn terrain_table(results: &Results) -> String {
    let rows = [
        ("A rough chunk, ms", Chunks, CHUNKS, "chunk_ms"),
        ("Its size as JSON, KiB", Chunks, CHUNKS, "chunk_kib"),
        ("100 players exploring for an hour: a tick, ms", Server, PLAYERS, "tick_ms"),
        ("Chunks sent", Server, PLAYERS, "chunks"),
        ("Peak memory in the first ten minutes, MiB", Server, PLAYERS, "first_mib"),
        ("In the last ten, MiB", Server, PLAYERS, "last_mib"),
    ];
    let row = |(label, workload, size, name): (&str, _, _, _)| {
        [label.into(), figure(results.spread(workload, size, name).median)]
    };
    table(["Terrain over the bridge", "Measured"], rows.map(row))
}

pub(super) fn targets(results: &Results) -> [(&'static str, f64, Target); 6] {
    use Target::AtMost;
    let median = |workload, size, name| results.spread(workload, size, name).median;
    let chunk_in_pets = median(Chunks, CHUNKS, "chunk_ms") * 1e6 / median(Cosmetic, PETS, "ns_per_pet");
    let growth = median(Server, PLAYERS, "last_mib") / median(Server, PLAYERS, "first_mib");
    [
        ("A step with poses, over the tick", over_the_tick(results, Poses), AtMost(1.3)),
        ("A step with one `move` kept up, over the tick", over_the_tick(results, Events), AtMost(2.5)),
        ("The same with a new `move`, and events read", over_the_tick(results, EventsRead), AtMost(2.5)),
        ("A step over the bridge, over the tick", over_the_tick(results, Bridge), AtMost(6.0)),
        ("A rough chunk, as a tick of this many pets", chunk_in_pets, AtMost(3000.0)),
        ("A server's memory after an hour, over at first", growth, AtMost(1.1)),
    ]
}
