//! A provider at its path.

use super::provider::Handle;
use godot::classes::XrFaceTracker;
use godot::prelude::*;

pub const DEFAULT_PATH: &str = "/user/head";

#[derive(Clone, PartialEq)]
pub enum Origin {
    Script,
    /// Made for the receivers and players on its path, and gone with the last of them.
    Sources,
    Engine(Gd<XrFaceTracker>),
}

#[derive(Clone)]
pub struct Entry {
    pub path: GString,
    pub provider: Handle,
    pub origin: Origin,
}
