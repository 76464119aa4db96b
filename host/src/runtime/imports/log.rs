use super::cost;
use crate::name::shorten;
use crate::runtime::bindings::wit::log::{self, Level};
use crate::runtime::instance::Context;

const MAX_CHARS: usize = 4096;

impl log::Host for Context {
    fn write(&mut self, level: Level, text: String) -> wasmtime::Result<()> {
        if self.guest.is_none() {
            tracing::debug!("a guest that is declaring itself says: {}", shorten(&text, MAX_CHARS));
            return Ok(());
        }
        let guest = self.charge(cost::EVENT + text.len())?;
        self.usage().tick.log_lines += 1;
        let (lines, limit) = (self.usage().tick.log_lines, self.limits().log_lines);
        if self.quota(lines, limit, "log lines in a tick").is_err() {
            return Ok(());
        }
        let level = match level {
            Level::Debug => "debug",
            Level::Info => "info",
            Level::Warn => "warn",
            Level::Error => "error",
        };
        self.world().log(Some(guest), level, &shorten(&text, MAX_CHARS));
        Ok(())
    }

    fn last_words(&mut self, text: String) -> wasmtime::Result<()> {
        self.allowance = self.allowance.checked_sub(text.len() as u64).ok_or(wasmtime::Trap::OutOfFuel)?;
        self.last_words = Some(shorten(&text, MAX_CHARS).into_owned());
        Ok(())
    }
}
