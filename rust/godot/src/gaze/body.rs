//! The bones of one skeleton that carry its gaze: finding, reading and writing them.

use crate::host::{ToCore, ToEngine, to_affine};
use crate::rig::{read_bone_pose, read_rig, read_skeleton};
use glam::{Quat, Vec4};
use godot::classes::Skeleton3D;
use godot::prelude::*;
use mien_gaze::{Choices, Findings, Pose};
use mien_pose::Transform;
use mien_pose::rig::Head;

pub struct Body {
    pub found: Findings,
    pub pose: Pose,
    animated: Vec<Transform>,
    stamp: Stamp,
}

/// Differs once bones are added, renamed or moved, or the head's rest changes.
#[derive(PartialEq)]
struct Stamp(i64, Option<Transform3D>);

impl Body {
    pub fn new(node: &Gd<Skeleton3D>, choices: &Choices) -> Self {
        let placement =
            if node.is_inside_tree() { node.get_global_basis() } else { node.get_basis() };
        let read = |skeleton: &_, stated| read_rig(node, skeleton, stated);
        let found = Findings::new(read_skeleton(node), read, placement.rows[1].to_core(), choices);
        let pose = found.rig.rest_pose(found.skeleton.as_ref());
        let animated = found.rig.bones().map(|bone| read_bone_pose(node, bone)).collect();
        Self { stamp: Stamp::of(node, found.bones.as_ref()), found, pose, animated }
    }

    pub fn has_same_bones(&self, node: &Gd<Skeleton3D>) -> bool {
        node.get_version() as i64 == self.stamp.0
    }

    pub fn is_stale(&self, node: &Gd<Skeleton3D>) -> bool {
        !self.has_same_bones(node) || Stamp::of(node, self.found.bones.as_ref()) != self.stamp
    }

    pub fn read(&mut self, node: &Gd<Skeleton3D>) {
        if let Some(base) = self.found.rig.base() {
            self.pose.base = to_affine(node.get_bone_global_pose(base as i32));
        }
        for (pose, bone) in self.animated.iter_mut().zip(self.found.rig.bones()) {
            // Calls into the engine are most of a frame's cost, and a matrix takes one in place of three.
            *pose = Transform::split(to_affine(node.get_bone_pose(bone as i32)), pose.scale)
                .unwrap_or_else(|| read_parts(node, bone));
        }
        self.pose.local.copy_from_slice(&self.animated);
    }

    pub fn write(&self, node: &mut Gd<Skeleton3D>) {
        for ((pose, animated), bone) in
            self.pose.local.iter().zip(&self.animated).zip(self.found.rig.bones())
        {
            if pose.rotation != animated.rotation && pose.is_finite() {
                node.set_bone_pose_rotation(bone as i32, pose.rotation.to_engine());
            }
            if pose.translation != animated.translation && pose.is_finite() {
                node.set_bone_pose_position(bone as i32, pose.translation.to_engine());
            }
        }
    }
}

/// The engine lets a script store a rotation of any length.
fn read_parts(node: &Gd<Skeleton3D>, bone: usize) -> Transform {
    let pose = read_bone_pose(node, bone);
    let rotation = Vec4::from(pose.rotation).normalize_or(Vec4::W);
    Transform { rotation: Quat::from_vec4(rotation), ..pose }
}

impl Stamp {
    fn of(node: &Gd<Skeleton3D>, bones: Option<&Head>) -> Self {
        let rest = bones.map(|bones| node.get_bone_global_rest(bones.bone as i32));
        Self(node.get_version() as i64, rest)
    }
}
