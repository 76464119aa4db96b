//! Each measurement is a process of its own, which the driver asks for one sample at a time.

use std::error::Error;
use std::io::{Write, stdin, stdout};

use crate::clock::cpu_seconds;

pub type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// What one sample found, by name.
pub type Figures = Vec<(&'static str, f64)>;

/// Something that has been set up, and takes a sample each time it is called.
pub type Sampler = Box<dyn FnMut() -> Result<Figures>>;

/// Returns how many seconds of CPU the work took. A profiler can pick the timed work out by this function's name.
#[inline(never)]
pub fn timed(work: &mut dyn FnMut() -> Result<()>) -> Result<f64> {
    let began = cpu_seconds(std::process::id())?;
    work()?;
    Ok(cpu_seconds(std::process::id())? - began)
}

/// Prints one sample, as `name=figure` words.
pub fn print(figures: &Figures) -> Result<()> {
    let words: Vec<_> = figures.iter().map(|(name, figure)| format!("{name}={figure}")).collect();
    Ok(writeln!(stdout(), "{}", words.join(" "))?)
}

/// Says that it is ready, with an empty line, and then takes a sample for each line of input.
pub fn serve(mut sample: Sampler) -> Result<()> {
    writeln!(stdout())?;
    stdin().lines().try_for_each(|line| line.map_err(Into::into).and_then(|_| print(&sample()?)))
}

/// The value that this fraction of the others are below.
pub fn quantile(values: &[f64], fraction: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    let place = fraction * (sorted.len() - 1) as f64;
    let (below, above) = (sorted[place.floor() as usize], sorted[place.ceil() as usize]);
    below + (above - below) * place.fract()
}
