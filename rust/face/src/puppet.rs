//! Turning a skeleton's head and eye bones.

use crate::gaze::{self, Eye};
use crate::{Weights, turn};
use glam::Quat;
use mien_pose::Skeleton;
use mien_pose::rig::Head;

/// The neck's part in a turn of the head.
const NECK_SHARE: f32 = 0.35;

#[derive(Clone, Copy, Debug)]
enum Role {
    /// With its share of the turn.
    Head(f32),
    Eye(Eye),
}

#[derive(Clone, Copy, Debug)]
struct Joint {
    bone: usize,
    role: Role,
    /// From a model's axes to the bone's own, at rest.
    to_bone: Quat,
}

#[derive(Clone, Debug, Default)]
pub struct Puppet {
    joints: Vec<Joint>,
}

impl Puppet {
    /// `axes` turns a model's usual axes to the skeleton's. `eyes` are the left and the right one.
    /// The neck and head move only `with_head`.
    pub fn new(
        skeleton: &Skeleton,
        bones: &Head,
        axes: Quat,
        with_head: bool,
        eyes: [Option<usize>; 2],
    ) -> Self {
        let rest = skeleton.to_global(&skeleton.rest_pose());
        let joint = |bone: usize, role| Joint {
            bone,
            role,
            to_bone: (rest[bone].rotation.conjugate() * axes).normalize(),
        };
        let mut joints = Vec::new();
        if with_head {
            let neck_share = if bones.neck.is_empty() { 0.0 } else { NECK_SHARE };
            let each = Role::Head(neck_share / bones.neck.len() as f32);
            joints.extend(bones.neck.iter().map(|&bone| joint(bone, each)));
            joints.push(joint(bones.bone, Role::Head(1.0 - neck_share)));
        }
        let eyes = Eye::BOTH.into_iter().zip(eyes);
        joints.extend(eyes.filter_map(|(eye, bone)| Some(joint(bone?, Role::Eye(eye)))));
        Self { joints }
    }

    pub fn bones(&self) -> impl Iterator<Item = usize> {
        self.joints.iter().map(|joint| joint.bone)
    }

    pub fn has_eyes(&self) -> bool {
        self.joints.iter().any(|joint| matches!(joint.role, Role::Eye(_)))
    }

    /// For each bone, the rotation to apply after its pose. `eye_range` is a full look, in radians.
    pub fn turns(
        &self,
        head: Quat,
        weights: &Weights,
        eye_range: f32,
    ) -> impl Iterator<Item = (usize, Quat)> {
        self.joints.iter().map(move |joint| {
            let rotation = match joint.role {
                Role::Head(share) => Quat::IDENTITY.slerp(head, share),
                Role::Eye(eye) => {
                    let angles = gaze::deflection(weights, eye) * eye_range;
                    turn(angles.x, angles.y, 0.0)
                }
            };
            (joint.bone, (joint.to_bone * rotation * joint.to_bone.conjugate()).normalize())
        })
    }
}
