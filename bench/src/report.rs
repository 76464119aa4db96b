//! The results, as Markdown.

mod in_game;

use std::fs;
use std::path::Path;

use bench_common::worker::Result;
use petwright::TICKS_PER_SECOND;

use crate::suite::{HILL_PETS, HOMES, MANY_HOMES, MANY_PETS, MANY_YARD_PETS, PETS, Results, Spread, YARD_PETS};
use crate::workload::Workload::*;

const MARKS: [&str; 2] = ["<!-- measured -->", "<!-- /measured -->"];

/// Three significant figures, or a whole number with commas.
pub fn figure(number: f64) -> String {
    match number {
        ..9.995 => format!("{number:.2}"),
        ..99.95 => format!("{number:.1}"),
        999.5.. if number.is_finite() => {
            let whole = number.round() as u64;
            let thousands = if whole < 100_000 { (whole / 1000).to_string() } else { figure((whole / 1000) as f64) };
            format!("{thousands},{:03}", whole % 1000)
        }
        _ => format!("{number:.0}"),
    }
}

fn quartiles(Spread { low, high, .. }: Spread) -> String {
    format!("{} to {}", figure(low), figure(high))
}

/// The first column is set left and the rest right, so that it reads well in a terminal too.
pub fn table<const N: usize>(heading: [&str; N], rows: impl IntoIterator<Item = [String; N]>) -> String {
    let mut rows: Vec<_> = [heading.map(String::from)].into_iter().chain(rows).collect();
    let widths: [_; N] = std::array::from_fn(|at| rows.iter().map(|row| row[at].chars().count()).fold(3, usize::max));
    rows.insert(1, std::array::from_fn(|at| "-".repeat(widths[at] - 1) + if at == 0 { "-" } else { ":" }));
    let cell = |(at, text): (usize, &String)| match widths[at] {
        width if at == 0 => format!("| {text:width$} "),
        width => format!("| {text:>width$} "),
    };
    rows.iter().map(|row| row.iter().enumerate().map(cell).collect::<String>() + "|\n").collect()
}

pub fn follow_table(results: &Results) -> String {
    let native = results.spread(Native, PETS, "ns_per_pet").median;
    let row = |(_, label, time): (_, &str, Spread)| {
        [label.into(), figure(time.median), quartiles(time), figure(time.median / native)]
    };
    table(["The follow rule", "ns a pet", "Quartiles", "Times native"], results.variants().into_iter().map(row))
}

/// How many pets would fill a tick, in whole thousands.
fn pets_a_core(pets: usize, tick_ms: f64) -> String {
    let held = pets as f64 * 1e3 / TICKS_PER_SECOND as f64 / tick_ms;
    figure((held / 1e3).floor() * 1e3)
}

fn tick_table(results: &Results) -> String {
    let row = |(workload, size, label): (_, _, &str)| {
        let tick = results.spread(workload, size, "tick_ms");
        let label = format!("{} {label}", figure(size as f64));
        [label, figure(tick.median), quartiles(tick), pets_a_core(size, tick.median)]
    };
    let kinds = [(Cosmetic, "cosmetic pets, owners walking"), (Living, "living pets")];
    let ticks = kinds.into_iter().flat_map(|(workload, label)| [PETS, MANY_PETS].map(|size| (workload, size, label)));
    table(["A whole tick", "ms", "Quartiles", "Pets a core, at 20 ticks a second"], ticks.map(row))
}

fn other_table(results: &Results) -> String {
    let rows = [
        ("10,000 pets sent to bed: the median tick, ms".into(), Bedtime, PETS, "median_ms"),
        ("The worst tick, ms".into(), Bedtime, PETS, "worst_ms"),
        ("Ticks until every pet is asleep in a bed".into(), Bedtime, PETS, "ticks"),
        ("Applying a pet, µs".into(), Petting, 0, "tap_us"),
        ("Among 10,000 sessions and 1,000 kinds, µs".into(), Petting, PETS, "tap_us"),
        ("Compiling the four guests, ms".into(), Loading, PETS, "compile_ms"),
        ("Loading them from the cache, ms".into(), Loading, PETS, "cached_ms"),
    ];
    let scenarios = [HOMES, MANY_HOMES].into_iter().flat_map(|homes| {
        let label = format!("A scenario of {} homes, ms", figure(homes as f64));
        [(label, Scenario, homes, "run_ms"), ("Its peak memory, MiB".into(), Scenario, homes, "peak_mib")]
    });
    let row = |(label, workload, size, name)| {
        let spread = results.spread(workload, size, name);
        [label, figure(spread.median), quartiles(spread)]
    };
    table(["Other work", "Median", "Quartiles"], rows.into_iter().chain(scenarios).map(row))
}

fn awkward_table(results: &Results) -> String {
    let rows = [
        ("2,000 cosmetic pets on hills, ms a tick", HillyCosmetic, HILL_PETS, "tick_ms"),
        ("2,000 living pets on hills, ms a tick", HillyLiving, HILL_PETS, "tick_ms"),
        ("A cow on a lead behind a wall, µs a tick", Lead, 1, "tick_us"),
        ("500 dogs by shut-in bowls, ms a tick", ShutIn, YARD_PETS, "tick_ms"),
        ("Their worst tick, ms", ShutIn, YARD_PETS, "worst_ms"),
        ("500 puppies in a yard, ns a pet", Puppies, YARD_PETS, "ns_per_pet"),
        ("5,000 puppies, ns a pet", Puppies, MANY_YARD_PETS, "ns_per_pet"),
        ("500 cats that need the toilet, ns a pet", Cats, YARD_PETS, "ns_per_pet"),
        ("5,000 cats, ns a pet", Cats, MANY_YARD_PETS, "ns_per_pet"),
        ("Loading and saving 10,000 pets, ms", Snapshot, PETS, "both_ms"),
        ("Loading and saving 100,000 pets, ms", Snapshot, MANY_PETS, "both_ms"),
    ];
    let row = |(label, workload, size, name): (&str, _, _, _)| {
        let spread = results.spread(workload, size, name);
        [label.into(), figure(spread.median), quartiles(spread)]
    };
    table(["Awkward worlds", "Median", "Quartiles"], rows.map(row))
}

enum Target {
    AtMost(f64),
    Over(f64),
}

fn target_table(results: &Results) -> String {
    use Target::*;
    let median = |workload, size, name| results.spread(workload, size, name).median;
    let cost = |workload| median(workload, PETS, "ns_per_pet");
    let growth =
        |workload, [small, large]: [usize; 2], name| median(workload, large, name) / median(workload, small, name);
    let rows = [
        ("With canonical NaNs off, over native", cost(RustRawNans) / cost(Native), AtMost(1.5)),
        ("LuaJIT, over the Rust guest", cost(Luajit) / cost(Rust), Over(1.0)),
        ("Luau, over the Rust guest", cost(Luau) / cost(Rust), Over(1.0)),
        ("Extism, over the Rust guest", cost(Extism) / cost(Rust), Over(1.0)),
        ("Lua for each pet, over the Rust guest", cost(Lua) / cost(Rust), Over(8.0)),
        ("The cosmetic tick, over the native rule", cost(Cosmetic) / cost(Native), AtMost(12.0)),
        ("The living tick, over the cosmetic tick", cost(Living) / cost(Cosmetic), AtMost(2.0)),
        ("A cosmetic pet among 100,000, over 10,000", growth(Cosmetic, [PETS, MANY_PETS], "ns_per_pet"), AtMost(1.3)),
        ("A living pet among 100,000, over 10,000", growth(Living, [PETS, MANY_PETS], "ns_per_pet"), AtMost(1.3)),
        ("Bytes a cosmetic pet, among 100,000", median(Cosmetic, MANY_PETS, "bytes_per_pet"), AtMost(2000.0)),
        ("Bytes a living pet, among 100,000", median(Living, MANY_PETS, "bytes_per_pet"), AtMost(2000.0)),
        ("Bedtime's worst tick, over its median", median(Bedtime, PETS, "worst_over_median"), AtMost(3.0)),
        ("Applying a pet in a crowd, over alone", growth(Petting, [0, PETS], "tap_us"), AtMost(1.3)),
        ("Compiling, over loading from the cache", median(Loading, PETS, "speed_up"), Over(10.0)),
        ("A scenario ten times the size: time", growth(Scenario, [HOMES, MANY_HOMES], "run_ms"), AtMost(13.0)),
        ("A scenario ten times the size: memory", growth(Scenario, [HOMES, MANY_HOMES], "peak_mib"), AtMost(13.0)),
        ("A cow on a lead behind a wall, µs a tick", median(Lead, 1, "tick_us"), AtMost(50.0)),
        ("Ticks that shut-in bowls delay a far dog", median(ShutIn, YARD_PETS, "delay"), AtMost(40.0)),
        ("A puppy among 5,000, over 500", growth(Puppies, [YARD_PETS, MANY_YARD_PETS], "ns_per_pet"), AtMost(1.5)),
        ("A cat among 5,000, over 500", growth(Cats, [YARD_PETS, MANY_YARD_PETS], "ns_per_pet"), AtMost(1.5)),
        ("A snapshot ten times the size: time", growth(Snapshot, [PETS, MANY_PETS], "both_ms"), AtMost(13.0)),
    ];
    let row = |(label, found, target): (&str, f64, Target)| {
        let (target, is_met) = match target {
            AtMost(most) => (format!("at most {most}"), found <= most),
            Over(least) => (format!("over {least}"), found > least),
        };
        [label.into(), figure(found), target, if is_met { "yes" } else { "no" }.into()]
    };
    table(
        ["Against the targets", "Measured", "Target", "Met"],
        in_game::targets(results).into_iter().chain(rows).map(row),
    )
}

fn machine() -> String {
    let about = fs::read_to_string("/proc/cpuinfo").unwrap_or_default();
    let model = about.lines().find_map(|line| line.strip_prefix("model name")?.split_once(": "));
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    format!("Measured on {cores} cores of: {}.\n", model.map_or(std::env::consts::ARCH, |(_, model)| model))
}

pub fn tables(results: &Results) -> String {
    [
        in_game::step_table(results),
        in_game::terrain_table(results),
        follow_table(results),
        tick_table(results),
        other_table(results),
        awkward_table(results),
        target_table(results),
        machine(),
    ]
    .join("\n")
}

/// Replaces what lies between the page's marks.
pub fn rewrite(page: &Path, tables: &str) -> Result<()> {
    let ([opening, closing], text) = (MARKS, fs::read_to_string(page)?);
    let parts = text.split_once(opening).and_then(|(before, rest)| Some((before, rest.split_once(closing)?.1)));
    let (before, after) = parts.ok_or(format!("{} lacks {opening} and {closing}", page.display()))?;
    let plot = page.with_extension("svg");
    let plot = format!("![The follow rule's time for each pet]({})", plot.file_name().unwrap_or_default().display());
    Ok(fs::write(page, format!("{before}{opening}\n\n{plot}\n\n{tables}\n{closing}{after}"))?)
}
