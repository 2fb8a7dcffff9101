//! A Skeleton3D's present pose.

use crate::host::{ToCore, ToEngine, to_affine};
use glam::{Affine3A, Quat, Vec3};
use godot::classes::Skeleton3D;
use mien_motion::character::Bones;
use mien_pose::Transform;

/// A bone's current pose, relative to its parent.
pub fn read_bone_pose(skeleton: &Skeleton3D, bone: usize) -> Transform {
    let bone = bone as i32;
    Transform {
        translation: skeleton.get_bone_pose_position(bone).to_core(),
        rotation: skeleton.get_bone_pose_rotation(bone).to_core(),
        scale: skeleton.get_bone_pose_scale(bone).to_core(),
    }
}

pub struct SkeletonBones<'a>(pub &'a mut Skeleton3D);

impl Bones for SkeletonBones<'_> {
    fn parent(&self, bone: usize) -> Option<usize> {
        self.0.get_bone_parent(bone as i32).try_into().ok()
    }

    fn pose(&self, bone: usize) -> Transform {
        read_bone_pose(self.0, bone)
    }

    fn matrix(&self, bone: usize) -> Affine3A {
        to_affine(self.0.get_bone_pose(bone as i32))
    }

    fn set_translation(&mut self, bone: usize, translation: Vec3) {
        self.0.set_bone_pose_position(bone as i32, translation.to_engine());
    }

    fn set_rotation(&mut self, bone: usize, rotation: Quat) {
        self.0.set_bone_pose_rotation(bone as i32, rotation.to_engine());
    }

    fn set_scale(&mut self, bone: usize, scale: Vec3) {
        self.0.set_bone_pose_scale(bone as i32, scale.to_engine());
    }
}
