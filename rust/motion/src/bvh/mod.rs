//! Reading BVH motion capture: [`Capture`] is what a file says, and [`Take`] is that in metres,
//! upright and with a usable rest pose.

mod error;
mod frames;
mod hierarchy;
mod shape;
mod t_pose;
mod take;
mod text;

pub use error::{Error, Fault};
pub use take::{Bone, FirstFrame, Options, Take, UpAxis};

use glam::Vec3;

pub const MAX_BYTES: usize = 512 << 20;
/// End Sites count.
pub const MAX_JOINTS: usize = 4096;
pub const MAX_DEPTH: usize = 256;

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
    pub fn parse(bytes: &[u8]) -> Result<Self, Error> {
        check_size(bytes.len() as u64)?;
        let text = text::decode(bytes);
        let mut words = text::Words::new(&text);
        let joints = hierarchy::read(&mut words)?;
        frames::read(&mut words, joints)
    }

    fn frames(&self) -> std::slice::ChunksExact<'_, f32> {
        self.values.chunks_exact(channel_count(&self.joints))
    }
}

/// Lets a caller refuse a file before it reads it.
pub fn check_size(bytes: u64) -> Result<(), Error> {
    if bytes > MAX_BYTES as u64 { Err(Error { line: 1, fault: Fault::TooLarge }) } else { Ok(()) }
}

fn channel_count(joints: &[Joint]) -> usize {
    joints.iter().map(|joint| joint.channels.len()).sum()
}
