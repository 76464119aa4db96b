//! The subcommands for whoever writes a guest.

pub mod check;
pub mod new;
pub mod wit;
