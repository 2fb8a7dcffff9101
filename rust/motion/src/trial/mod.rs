//! Trying a library by playing it on a flat floor, and judging the poses that come out.
//!
//! `docs/quality.md` defines the course and its figures. Every bake ends with a short run of it.

mod body;
mod course;
mod figures;
mod judge;

pub use body::{Body, Command, FlatFloor};
pub use course::{Course, Moment, STEP};
pub use figures::figures;
pub use judge::{Briefing, conclude};
