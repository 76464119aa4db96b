//! Making a guest's NaNs the same on every processor.
//!
//! Processors differ in the sign and payload of a NaN that arithmetic makes. Cranelift can check every result and put
//! the canonical NaN in its place, but that takes several times as long as the arithmetic. Most results go only into
//! more arithmetic or a comparison, which treat all NaNs alike. So the wasm is rewritten to check only the others, and
//! no guest can tell the difference.

mod checks;
#[cfg(test)]
mod comparison;
mod flow;
mod operators;
mod rewrite;

use std::borrow::Cow;

use wasmtime::{Config, OperatorCost};

/// Which results of arithmetic are checked for a NaN.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum NanChecks {
    /// Those whose bits the guest may observe.
    Observed,
    /// All of them, by Cranelift. This is for wasm that can't be rewritten.
    All,
    Off,
}

impl NanChecks {
    /// All wasm for an engine with these settings must go through [`Self::prepare`].
    pub(super) fn configure(self, config: &mut Config, costs: OperatorCost) {
        let costs = if self == Self::Observed { checks::make_free(costs) } else { costs };
        config.cranelift_nan_canonicalization(self == Self::All).operator_cost(costs);
    }

    /// The module or component to compile in place of this one.
    pub(super) fn prepare(self, wasm: &[u8]) -> wasmtime::Result<Cow<'_, [u8]>> {
        match self {
            Self::Observed => rewrite::add_checks(wasm).map(Cow::Owned),
            Self::All | Self::Off => Ok(Cow::Borrowed(wasm)),
        }
    }

    /// For a cache's keys. It is the rewrite's own source, so no release uses what another one rewrote differently.
    pub(super) fn version(self) -> &'static [&'static str] {
        match self {
            Self::Observed => &[
                include_str!("checks.rs"),
                include_str!("flow.rs"),
                include_str!("operators.rs"),
                include_str!("rewrite.rs"),
            ],
            Self::All | Self::Off => &[],
        }
    }
}
