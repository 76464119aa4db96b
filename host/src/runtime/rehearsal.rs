//! For the benchmark: timing a guest's `tick` by itself, with no world to fill its tables or to act on its intents.

use std::sync::{Arc, Mutex, PoisonError};

use super::bindings::wit::types as wit;
use super::{Compiler, Runtime};
use crate::error::{Result, error};

/// Keeps the batches that guests give to `motion.steer`.
#[derive(Clone, Debug, Default)]
pub(crate) struct SteerRecorder(Arc<Mutex<Vec<Vec<u8>>>>);

impl SteerRecorder {
    /// The same compiler, but its guests' `motion.steer` ends here.
    pub(crate) fn link_into(&self, compiler: &Compiler) -> Result<Compiler> {
        let batches = self.0.clone();
        let version = env!("PETWRIGHT_WIT").rsplit('@').next().unwrap_or_default();
        compiler.with_changed_imports(|linker| {
            let mut motion = linker.allow_shadowing(true).instance(&format!("petwright:plugin/motion@{version}"))?;
            motion.func_wrap("steer", move |_, (batch,): (Vec<u8>,)| {
                batches.lock().unwrap_or_else(PoisonError::into_inner).push(batch);
                let refused_intents: Vec<(u32, wit::Error)> = Vec::new();
                Ok((Ok::<_, wit::Error>(refused_intents),))
            })
        })
    }

    pub(crate) fn take_batches(&self) -> Vec<Vec<u8>> {
        std::mem::take(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Runtime {
    /// Calls a guest's `tick` with these tables in place of the world's.
    pub(crate) fn rehearse_tick(&mut self, guest: &str, tables: &[Vec<f64>]) -> Result<()> {
        let id = self.guests.find(guest)?.id;
        let now = self.world.now();
        self.renew_quotas();
        let ticked = self.call(id, |exports, store| {
            exports.ticker.as_ref().map(|ticker| ticker.call_tick(store, now, tables)).transpose()
        });
        match ticked.flatten() {
            Some(outcome) => Ok(outcome?),
            None => Err(error!(Faulted, "the guest `{guest}` faulted, or has no tick")),
        }
    }
}
