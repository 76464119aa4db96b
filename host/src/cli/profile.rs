//! The table of what each guest costs, for `run --profile` and the playground.

use std::fmt;
use std::time::Duration;

use petwright::{Cost, Profile};
use serde::Serialize;

/// A heading, and how to write what goes under it.
type Figure = (&'static str, fn(&Cost) -> String);

const FIGURES: [Figure; 4] = [
    ("time, ms", |cost| milliseconds(cost.time)),
    ("fuel", |cost| with_suffix(cost.fuel)),
    ("host work", |cost| with_suffix(cost.host_work)),
    ("memory, MiB", |cost| format!("{:.1}", cost.memory as f64 / f64::from(1 << 20))),
];
const CELL_WIDTH: usize = 8;

/// What each guest costs in a tick, the slowest first.
#[derive(Debug, Serialize)]
pub struct ProfileTable {
    figures: [&'static str; FIGURES.len()],
    rows: Vec<ProfileRow>,
}

#[derive(Debug, Serialize)]
struct ProfileRow {
    guest: String,
    /// The mean and the worst of each figure.
    cells: [[String; 2]; FIGURES.len()],
}

impl ProfileTable {
    pub fn new(profiles: &[Profile]) -> Self {
        let mut slowest_first: Vec<_> = profiles.iter().collect();
        slowest_first.sort_by_key(|profile| std::cmp::Reverse(profile.mean.time));
        let rows = slowest_first.into_iter().map(|profile| ProfileRow {
            guest: profile.guest.clone(),
            cells: FIGURES.map(|(_, write)| [write(&profile.mean), write(&profile.worst)]),
        });
        Self { figures: FIGURES.map(|(heading, _)| heading), rows: rows.collect() }
    }
}

impl fmt::Display for ProfileTable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CORNER: &str = "each tick";
        let name_width = self.rows.iter().map(|row| row.guest.len()).fold(CORNER.len(), usize::max);
        write!(f, "{CORNER:name_width$}")?;
        for heading in self.figures {
            write!(f, "  {heading:>0$}", 2 * CELL_WIDTH + 1)?;
        }
        let cells = FIGURES.map(|_| ["mean", "worst"].map(String::from));
        let subheadings = ProfileRow { guest: String::new(), cells };
        for row in [&subheadings].into_iter().chain(&self.rows) {
            write!(f, "\n{:name_width$}", row.guest)?;
            for [mean, worst] in &row.cells {
                write!(f, "  {mean:>CELL_WIDTH$} {worst:>CELL_WIDTH$}")?;
            }
        }
        Ok(())
    }
}

pub fn milliseconds(time: Duration) -> String {
    let milliseconds = time.as_secs_f64() * 1000.0;
    let decimals = if milliseconds < 10.0 { 2 } else { 0 };
    format!("{milliseconds:.decimals$}")
}

/// Such as `950`, `12.3k` or `5.0G`.
fn with_suffix(number: u64) -> String {
    for (suffix, unit) in [("G", 1e9), ("M", 1e6), ("k", 1e3)] {
        if number as f64 >= unit {
            return format!("{:.1}{suffix}", number as f64 / unit);
        }
    }
    number.to_string()
}
