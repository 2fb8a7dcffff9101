//! `MMLibrary`, and the resources that describe its bake.

pub mod baking;
pub mod choices;
mod clip;
mod feature;
pub mod files;
mod generated;
mod nodes;
pub mod report;
mod resource;
pub mod saver;
mod storage;
mod tracks;

pub use clip::{MMClip, MMClipRange};
pub use feature::MMFeature;
pub use resource::MMLibrary;
