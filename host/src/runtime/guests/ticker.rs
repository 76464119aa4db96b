//! The two forms of the tick's export: tables as numbers, or as bytes.

use wasmtime::Store;
use wasmtime::component::{Instance, InstancePre};

use super::instance::Context;
use crate::runtime::bindings::{packed_ticker, ticker, wit};

pub(crate) enum TickerIndices {
    Numbers(ticker::GuestIndices),
    Packed(packed_ticker::GuestIndices),
}

pub(crate) enum Ticker {
    Numbers(ticker::Guest),
    Packed(packed_ticker::Guest),
}

impl TickerIndices {
    pub(crate) fn find(pre: &InstancePre<Context>, has: impl Fn(&str) -> bool) -> wasmtime::Result<Option<Self>> {
        Ok(match (has("ticker"), has("packed-ticker")) {
            (true, true) => wasmtime::bail!("it exports both `ticker` and `packed-ticker`, and may have only one"),
            (true, false) => Some(Self::Numbers(ticker::GuestIndices::new(pre)?)),
            (false, true) => Some(Self::Packed(packed_ticker::GuestIndices::new(pre)?)),
            (false, false) => None,
        })
    }

    pub(crate) fn load(&self, store: &mut Store<Context>, instance: &Instance) -> wasmtime::Result<Ticker> {
        match self {
            Self::Numbers(export) => export.load(store, instance).map(Ticker::Numbers),
            Self::Packed(export) => export.load(store, instance).map(Ticker::Packed),
        }
    }
}

impl Ticker {
    pub(crate) fn call_tick(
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
