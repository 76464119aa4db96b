//! What a game pays: a step through each way in, terrain, and a long session.

pub mod bridge;
pub mod chunks;
mod crowd;
pub mod embedded;
mod rough_land;
pub mod server;
mod session;
