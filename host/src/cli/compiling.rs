//! Compiling guests for a person who is waiting.

use std::path::Path;
use std::sync::mpsc;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use petwright::{Compiler, Error};

const SPINNER_DELAY: Duration = Duration::from_millis(500);
const SPINNER_INTERVAL: Duration = Duration::from_millis(100);

/// With no folder to cache in, it compiles afresh.
pub fn compiler() -> Result<Compiler, Error> {
    let folder = std::env::var_os("PETWRIGHT_CACHE").filter(|folder| !folder.is_empty());
    Compiler::with_cache(folder.as_deref().map(Path::new)).or_else(|error| {
        tracing::debug!("{error}");
        Compiler::new()
    })
}

/// Does something that may have to compile, with a spinner on the terminal if it takes a while.
pub fn with_spinner<T>(work: impl FnOnce() -> T) -> T {
    let (working, done) = mpsc::channel();
    std::thread::scope(|scope| {
        scope.spawn(move || spin_until(&done));
        // Dropped when the work returns or panics, which ends the spinner.
        let _working = working;
        work()
    })
}

fn spin_until(done: &mpsc::Receiver<()>) {
    let is_busy_after = |pause| done.recv_timeout(pause) == Err(mpsc::RecvTimeoutError::Timeout);
    if !is_busy_after(SPINNER_DELAY) {
        return;
    }
    let style =
        ProgressStyle::with_template("{spinner} preparing ({elapsed}); compiled guests are cached for next time");
    let spinner = ProgressBar::new_spinner().with_style(style.unwrap_or(ProgressStyle::default_spinner()));
    while is_busy_after(SPINNER_INTERVAL) {
        spinner.tick();
    }
    spinner.finish_and_clear();
}
