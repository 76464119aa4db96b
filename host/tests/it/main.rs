//! Every integration test, in one binary. They use the public API and real wasm guests.

mod bad_input;
mod broker;
mod cli;
mod containment;
mod examples;
mod feed;
mod frozen;
mod guests;
mod habits;
mod intents;
mod lavae;
mod life;
mod mirror;
mod paths;
mod pets;
mod petting;
mod reports;
mod scaffolds;
mod scenarios;
mod serve;
mod snapshots;
mod store;
mod support;
mod wasi;
mod world;
