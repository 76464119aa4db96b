//! What the benchmark's programs share.

/// What the SDK's `Vec3::facing` and `Vec3::yaw` use, so that native Rust and Extism have it too.
#[path = "../../../sdk/src/angle.rs"]
mod angle;
pub mod clock;
pub mod contest;
pub mod rule;
pub mod worker;
