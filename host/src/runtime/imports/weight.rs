//! What it costs to carry a value between a guest and the host.

use super::{ImportFailure, cost};
use crate::runtime::bindings::lifecycle;
use crate::runtime::bindings::wit::{entity, log, motion, registry, rules, store, types};

pub(crate) trait Weight {
    /// In units of fuel.
    fn weight(&self) -> usize;
}

macro_rules! fixed_weights {
    ($($type:ty: $weight:literal),* $(,)?) => {$(
        impl Weight for $type {
            fn weight(&self) -> usize {
                $weight
            }
        }
    )*};
}

fixed_weights! {
    (): 0, bool: 1, u8: 1, i32: 4, u32: 4, u64: 8, f64: 8,
    types::Vec3: 24, types::Cell: 24, entity::Body: 48, entity::Ties: 1, motion::Footprint: 24,
    log::Level: 1, registry::Whose: 1, rules::Role: 1,
    // A trap is the end of the call.
    wasmtime::Error: 0,
}

impl Weight for String {
    fn weight(&self) -> usize {
        // Checking that text is UTF-8 is several times slower where it isn't ASCII.
        cost::ALLOCATION + if self.is_ascii() { self.len() } else { 3 * self.len() }
    }
}

impl<T: Weight> Weight for Vec<T> {
    fn weight(&self) -> usize {
        cost::ALLOCATION + self.iter().map(T::weight).sum::<usize>()
    }
}

impl<T: Weight> Weight for Option<T> {
    fn weight(&self) -> usize {
        self.as_ref().map_or(1, T::weight)
    }
}

impl<T: Weight, E: Weight> Weight for Result<T, E> {
    fn weight(&self) -> usize {
        match self {
            Ok(value) => value.weight(),
            Err(error) => error.weight(),
        }
    }
}

impl<A: Weight, B: Weight> Weight for (A, B) {
    fn weight(&self) -> usize {
        cost::LOOKUP + self.0.weight() + self.1.weight()
    }
}

impl Weight for ImportFailure {
    fn weight(&self) -> usize {
        match self {
            Self::Error(error) => cost::ERROR + 2 * error.to_string().len(),
            Self::Trap(trap) => trap.weight(),
        }
    }
}

impl Weight for types::Error {
    fn weight(&self) -> usize {
        cost::ERROR + self.code.weight() + self.message.weight()
    }
}

impl Weight for lifecycle::StartError {
    fn weight(&self) -> usize {
        cost::ERROR + self.message.weight() + self.config_path.weight()
    }
}

impl Weight for types::Value {
    fn weight(&self) -> usize {
        match self {
            Self::None | Self::Flag(_) | Self::Number(_) | Self::Entity(_) => 16,
            Self::Position(at) => at.weight(),
            Self::Text(text) => text.weight(),
            Self::Words(words) => 2 * words.weight(),
            Self::Counts(counts) => 3 * counts.weight(),
        }
    }
}

impl Weight for store::Entry {
    fn weight(&self) -> usize {
        self.value.weight()
    }
}

impl Weight for registry::Entry {
    fn weight(&self) -> usize {
        cost::LOOKUP + self.owner.weight() + self.key.weight() + self.data.weight()
    }
}

impl Weight for registry::Recipient {
    fn weight(&self) -> usize {
        match self {
            Self::Callback(callback) => callback.weight(),
            Self::Trace(event) => event.weight(),
        }
    }
}
