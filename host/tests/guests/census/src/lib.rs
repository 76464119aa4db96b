//! Builds the frozen sources. Rustfmt doesn't follow `include!`, and no lint may ask for an edit.

#![allow(warnings, deprecated, unused, clippy::all)]

include!("../../../fixtures/rust-v1/guest.rs");

mod second_guest {
    include!("../../../fixtures/rust-v2/guest.rs");
}

mod third_guest {
    include!("../../../fixtures/rust-v3/guest.rs");
}

mod fourth_guest {
    include!("../../../fixtures/rust-v4/guest.rs");
}
