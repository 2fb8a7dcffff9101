//! The one world that every character of a running game is in.

use mien_motion::world::{self, World};
use std::sync::LazyLock;

pub static WORLD: LazyLock<World> = LazyLock::new(|| {
    // A node reports a panic in its own character's step, so the binding must not report it too.
    let report = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        if !world::is_stepping() {
            report(panic);
        }
    }));
    World::default()
});
