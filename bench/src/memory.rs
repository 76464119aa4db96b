//! The process's memory in bytes, guests' included, as Linux counts it.

use std::fs;

use bench_common::worker::Result;

pub fn resident() -> Result<f64> {
    resident_in(std::process::id())
}

pub fn resident_in(process: u32) -> Result<f64> {
    status(process, "VmRSS:")
}

/// Returns how far above its present size the work takes the process.
pub fn peak_growth(work: impl FnOnce() -> Result<()>) -> Result<f64> {
    const RESET_PEAK: &str = "5";
    release_free_memory();
    fs::write("/proc/self/clear_refs", RESET_PEAK)?;
    let before = resident()?;
    work()?;
    Ok(status(std::process::id(), "VmHWM:")? - before)
}

/// Otherwise the work would reuse what its set-up had freed, and a small job would seem to take nothing.
pub fn release_free_memory() {
    unsafe extern "C" {
        safe fn malloc_trim(keep: usize) -> i32;
    }
    malloc_trim(0);
}

fn status(process: u32, key: &str) -> Result<f64> {
    let status =
        fs::read_to_string(format!("/proc/{process}/status")).map_err(|cause| format!("this needs Linux: {cause}"))?;
    let kib = status.lines().find_map(|line| line.strip_prefix(key)?.split_whitespace().next());
    Ok(kib.ok_or("the kernel doesn't report memory")?.parse::<f64>()? * 1024.0)
}
