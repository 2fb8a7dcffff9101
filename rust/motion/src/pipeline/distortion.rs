//! A model whose node is tilted, or scaled unevenly.
//!
//! The engine shows such a model's pose through that node, as it would under an AnimationPlayer. So
//! the feet are pinned where they are seen, and their goals are taken back through the node.

use crate::root::flatten;
use glam::{Mat3, Vec3};

/// A node that differs from an upright and even one by less than this has no distortion.
const NEGLIGIBLE: f32 = 2e-3;
/// The height of the model's up, at a tilt of about 45 degrees. Beyond it, feet are not planted.
const LEAST_UPRIGHT: f32 = 0.7;

/// From a place on an upright, evenly scaled model to where it is seen. Both are along the world's axes.
#[derive(Clone, Copy, Debug)]
pub struct Distortion(Mat3);

impl Distortion {
    /// `axes` are the model's as they are seen, when it faces `yaw`. None when they are upright and even,
    /// or mirrored.
    #[inline]
    pub fn new(axes: Mat3, yaw: f32) -> Option<Self> {
        let ahead = flatten(axes.z_axis).normalize_or(Vec3::Z);
        let even = Mat3::from_cols(Vec3::Y.cross(ahead), Vec3::Y, ahead);
        let is_real = !axes.abs_diff_eq(even, NEGLIGIBLE) && axes.determinant() > 0.0;
        is_real.then(|| Self(axes * Mat3::from_rotation_y(-yaw)))
    }

    pub fn apply(&self, offset: Vec3) -> Vec3 {
        self.0 * offset
    }

    pub fn undo(&self, seen: Vec3) -> Vec3 {
        self.0.inverse() * seen
    }

    /// A seen surface's normal, on the undistorted model.
    pub fn undo_normal(&self, normal: Vec3) -> Vec3 {
        (self.0.transpose() * normal).normalize_or(Vec3::Y)
    }

    /// The factor by which a stride along a level direction looks longer.
    pub fn stride_scale(&self, direction: Vec3) -> f32 {
        flatten(self.apply(direction)).length()
    }

    pub fn can_stand(&self) -> bool {
        self.0.y_axis.y > LEAST_UPRIGHT
    }
}
