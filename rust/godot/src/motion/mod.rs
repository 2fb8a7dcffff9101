//! Motion matching classes.

mod casts;
pub mod character;
pub mod debug;
pub mod library;
pub mod query;
mod world;
