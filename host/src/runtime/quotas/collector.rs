//! Keeping wasm's collected objects and exceptions, for which wasmtime does the work, near to what their fuel pays for.

use wasmparser::{CompositeInnerType, Parser, Payload};
use wasmtime::{Collector, Config, OperatorCost};

use crate::error::{Result, bail};

/// A struct costs the same fuel at any size.
const MAX_FIELDS: usize = 1024;
/// Each collection walks the guest's stack, so a small heap would be a costly one.
const LEAST_HEAP_BYTES: u64 = 1 << 20;
const ALLOCATION_FUEL: u8 = 100;
const THROW_FUEL: u8 = u8::MAX;

pub(crate) fn operator_costs() -> OperatorCost {
    OperatorCost {
        Throw: THROW_FUEL,
        ThrowRef: THROW_FUEL,
        StructNew: ALLOCATION_FUEL,
        StructNewDefault: ALLOCATION_FUEL,
        ArrayNew: ALLOCATION_FUEL,
        ArrayNewDefault: ALLOCATION_FUEL,
        ArrayNewFixed: ALLOCATION_FUEL,
        ArrayNewData: ALLOCATION_FUEL,
        ArrayNewElem: ALLOCATION_FUEL,
        ..OperatorCost::new()
    }
}

pub(crate) fn configure(config: &mut Config) {
    // The copying collector frees cycles too, but a guest can have it copy its whole heap for each new object.
    config.collector(Collector::DeferredReferenceCounting).gc_heap_initial_size(LEAST_HEAP_BYTES);
}

/// Returns whether a component has objects or exceptions. It refuses one with a struct that is too large.
pub(crate) fn check_use(component: &[u8]) -> Result<bool> {
    let mut is_used = false;
    for payload in Parser::new(0).parse_all(component).map_while(Result::ok) {
        is_used |= matches!(payload, Payload::TagSection(_));
        let Payload::TypeSection(groups) = payload else { continue };
        for defined in groups.into_iter().map_while(Result::ok).flat_map(|group| group.into_types()) {
            match defined.composite_type.inner {
                CompositeInnerType::Struct(shape) if shape.fields.len() > MAX_FIELDS => {
                    bail!(
                        Limit,
                        "this wasm has a struct of {} fields, over the limit of {MAX_FIELDS}",
                        shape.fields.len()
                    )
                }
                CompositeInnerType::Func(_) => {}
                _ => is_used = true,
            }
        }
    }
    Ok(is_used)
}
