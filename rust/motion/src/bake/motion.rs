//! One clip's frames, uncompressed.

use super::path::Path;
use mien_pose::Transform;
use std::ops::Range;

pub struct Motion {
    /// Baked local poses, frame after frame.
    pub poses: Vec<Transform>,
    pub path: Path,
    pub contacts: Vec<u16>,
    pub flights: Vec<Range<usize>>,
}

impl Motion {
    pub fn frame_count(&self) -> usize {
        self.contacts.len()
    }

    pub fn pose(&self, frame: usize) -> &[Transform] {
        let bones = self.poses.len() / self.frame_count();
        &self.poses[frame * bones..][..bones]
    }
}
