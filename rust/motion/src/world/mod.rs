//! All of a game's characters, and what they share: the search budget and the worker threads.
//!
//! A host spawns characters and keeps their handles. On each physics tick it tells them where their
//! bodies are and answers their casts. In each drawn frame it requests their steps, and later reads
//! their poses and events.

mod budget;
mod detail;
mod entry;
mod owner;
mod slots;
mod workers;

pub use detail::View;
pub use entry::{Casts, Entry, is_stepping};
pub use owner::{Frame, World};
pub use slots::{EntryGuard, Handle};
