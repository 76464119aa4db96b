//! Randomness from the guest's seeded stream, so that a run repeats. It is no good for secrets.

use wasmtime::{Result, bail};

use super::{Context, Import, refusals};

const MAX_BYTES: u64 = 1 << 20;

fn bits(context: &mut Context) -> u64 {
    match context.guest.and_then(|guest| context.runtime.guests.get_mut(guest)) {
        Some(guest) => guest.random.bits(),
        None => context.wasi.early_random.bits(),
    }
}

pub(super) fn define(import: Import<'_, '_>) -> Result<()> {
    match import.function {
        "get-random-u64" | "get-insecure-random-u64" => import.define(|context, ()| Ok((bits(context),))),
        "insecure-seed" => import.define(|context, ()| Ok(((bits(context), bits(context)),))),
        "get-random-bytes" | "get-insecure-random-bytes" => import.define(|context, (count,): (u64,)| {
            if count > MAX_BYTES {
                bail!("it went over its limit of {MAX_BYTES} random bytes at once");
            }
            context.pay(3 * count as usize)?;
            let bytes = std::iter::repeat_with(|| bits(context)).flat_map(u64::to_le_bytes);
            Ok((bytes.take(count as usize).collect::<Vec<_>>(),))
        }),
        _ => refusals::trap(import),
    }
}
