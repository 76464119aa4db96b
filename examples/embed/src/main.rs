//! A game.
fn main() {}
