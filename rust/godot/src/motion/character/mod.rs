//! `MMCharacter`, a ready character controller.

mod movement;
mod node;
mod player;
mod stairs;

pub use node::{Follower, MMCharacter};
