//! The two forms of the tick's export: tables as numbers, or as bytes.

use wasmtime::Store;
use wasmtime::component::{Instance, InstancePre};

use super::bindings::{packed_ticker, ticker, wit};
use super::instance::Context;
use crate::Host;
use crate::error::{Error, error};

pub(super) enum TickerIndices {
    Numbers(ticker::GuestIndices),
    Packed(packed_ticker::GuestIndices),
}

pub(super) enum Ticker {
    Numbers(ticker::Guest),
    Packed(packed_ticker::Guest),
}

impl TickerIndices {
    pub(super) fn find(pre: &InstancePre<Context>, has: impl Fn(&str) -> bool) -> wasmtime::Result<Option<Self>> {
        Ok(match (has("ticker"), has("packed-ticker")) {
            (true, true) => wasmtime::bail!("it exports both `ticker` and `packed-ticker`, and may have only one"),
            (true, false) => Some(Self::Numbers(ticker::GuestIndices::new(pre)?)),
            (false, true) => Some(Self::Packed(packed_ticker::GuestIndices::new(pre)?)),
            (false, false) => None,
        })
    }

    pub(super) fn load(&self, store: &mut Store<Context>, instance: &Instance) -> wasmtime::Result<Ticker> {
        match self {
            Self::Numbers(export) => export.load(store, instance).map(Ticker::Numbers),
            Self::Packed(export) => export.load(store, instance).map(Ticker::Packed),
        }
    }
}

impl Ticker {
    pub(super) fn call_tick(
        &self,
        store: &mut Store<Context>,
        now: u64,
        tables: &[Vec<f64>],
    ) -> wasmtime::Result<Result<(), wit::types::Error>> {
        match self {
            Self::Numbers(export) => export.call_tick(store, now, tables),
            Self::Packed(export) => {
                export.call_tick(store, now, &tables.iter().map(|table| pack(table)).collect::<Vec<_>>())
            }
        }
    }
}

fn pack(numbers: &[f64]) -> Vec<u8> {
    numbers.iter().map(|number| number.to_le_bytes()).collect::<Vec<_>>().into_flattened()
}

impl Host {
    /// For the benchmark only: any release may change or remove it. Calls a guest's `tick` with these tables in
    /// place of the world's, and returns the batches that it gives to `motion.steer`, without acting on them.
    #[doc(hidden)]
    pub fn unstable_rehearse_tick(&mut self, guest: &str, tables: &[Vec<f64>]) -> Result<Vec<Vec<u8>>, Error> {
        let (id, now) = (self.runtime.find_guest(guest)?.id, self.now());
        self.runtime.renew_quotas();
        let ticked = self.runtime.call(id, |exports, store| {
            store.data_mut().diverted_intents = Some(Vec::new());
            let ticked = exports.ticker.as_ref().map(|ticker| ticker.call_tick(store, now, tables)).transpose();
            let batches = store.data_mut().diverted_intents.take().unwrap_or_default();
            Ok(ticked?.map(|outcome| outcome.map(|()| batches)))
        });
        Ok(ticked.flatten().ok_or_else(|| error!(Faulted, "the guest `{guest}` faulted, or has no tick"))??)
    }
}
