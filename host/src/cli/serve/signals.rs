//! Ctrl-C, and on Unix SIGTERM and SIGHUP. They are caught from when this is made.

use std::io::Result;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

#[cfg(unix)]
use tokio::signal::unix::{Signal, SignalKind, signal};

#[cfg(unix)]
pub struct Signals([Signal; 2]);

#[cfg(unix)]
impl Signals {
    pub fn catch() -> Result<Self> {
        Ok(Self([signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?]))
    }

    pub async fn next(&mut self) {
        let [interrupt, terminate] = &mut self.0;
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
    }
}

/// A second of [`Signals`] exits at once, so a hangup is caught apart: a closing terminal may send several, and SIGTERM.
#[cfg(unix)]
pub fn stop_on_hangup(stop: Arc<AtomicBool>) -> Result<()> {
    if is_hangup_ignored() {
        return Ok(());
    }
    let mut hangup = signal(SignalKind::hangup())?;
    tokio::spawn(async move {
        hangup.recv().await;
        stop.store(true, std::sync::atomic::Ordering::Relaxed);
        super::console::say("saving and stopping");
    });
    Ok(())
}

/// Whether hangups are ignored, as they are under `nohup`.
#[cfg(unix)]
#[allow(unsafe_code)]
fn is_hangup_ignored() -> bool {
    // SAFETY: all zeroes is a valid `sigaction`, and with no new action the call only writes the present one there.
    unsafe {
        let mut present: libc::sigaction = std::mem::zeroed();
        libc::sigaction(libc::SIGHUP, std::ptr::null(), &mut present) == 0 && present.sa_sigaction == libc::SIG_IGN
    }
}

#[cfg(windows)]
pub struct Signals(tokio::signal::windows::CtrlC);

#[cfg(windows)]
impl Signals {
    pub fn catch() -> Result<Self> {
        tokio::signal::windows::ctrl_c().map(Self)
    }

    pub async fn next(&mut self) {
        self.0.recv().await;
    }
}

#[cfg(windows)]
pub fn stop_on_hangup(_: Arc<AtomicBool>) -> Result<()> {
    Ok(())
}
