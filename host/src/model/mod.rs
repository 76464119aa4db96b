//! The vocabulary that every other part speaks. It holds no logic of the world.

pub(crate) mod action;
pub(crate) mod block;
pub(crate) mod event;
pub(crate) mod form;
pub(crate) mod look;
pub(crate) mod name;
pub(crate) mod pattern;
pub(crate) mod pose;
pub(crate) mod shape;
pub(crate) mod space;
pub(crate) mod species;
pub(crate) mod time;
