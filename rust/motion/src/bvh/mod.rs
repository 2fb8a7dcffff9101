//! Reading BVH motion capture: [`Capture`] is what a file says, and [`Take`] is that in metres,
//! upright and with a usable rest pose.

mod error;
mod frames;
mod hierarchy;
mod parse;
mod shape;
mod t_pose;
mod take;
mod text;

pub use error::{Error, Fault, MAX_BYTES, MAX_DEPTH, MAX_JOINTS};
pub use parse::check_size;
pub use take::{Bone, FirstFrame, Options, Take, UpAxis};

use glam::Vec3;

/// The axes are 0 to 2.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Channel {
    Position(usize),
    Rotation(usize),
    Scale,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Joint {
    /// Unique, and legal for a bone in Godot.
    pub name: String,
    /// An earlier joint.
    pub parent: Option<usize>,
    pub offset: Vec3,
    pub channels: Vec<Channel>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Capture {
    joints: Vec<Joint>,
    frame_time: f64,
    /// Every channel of every joint, one frame after another. There is at least one frame.
    values: Vec<f32>,
    warnings: Vec<String>,
}

impl Capture {
    fn frames(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(channel_count(&self.joints))
    }
}

fn channel_count(joints: &[Joint]) -> usize {
    joints.iter().map(|joint| joint.channels.len()).sum()
}
