//! A skeleton, with what the bake learnt of it.

use super::Mirror;
use glam::Vec3;
use mien_pose::anatomy::Leg;
use mien_pose::{Skeleton, Transform};

/// From hip to ankle in character space: an adult's, in metres.
pub const LEG_LENGTH: f32 = 0.85;
pub const MAX_LEGS: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RigLeg {
    pub bones: Leg,
    /// How high the toe's joint is when the foot stands flat.
    pub toe_height: f32,
    pub ankle_height: f32,
}

/// In a baked pose, bones without a parent are placed in character space, relative to the
/// character's root. The bones above the hips stand still on that root.
#[derive(Clone)]
pub struct Rig {
    pub skeleton: Skeleton,
    pub hips: usize,
    pub legs: Vec<RigLeg>,
    /// From the skeleton's space. Its scale is uniform.
    pub to_character: Transform,
    /// The character's left, in the space of the hips.
    pub left_in_hips: Vec3,
    /// The first bone above the hips that carries no leg, which turns back what they turn.
    pub spine: Option<usize>,
    pub mirror: Mirror,
}

impl Rig {
    /// The length of one character-space unit in the skeleton's space.
    pub fn unit(&self) -> f32 {
        1.0 / self.to_character.scale.x
    }

    /// The bones above the hips, lowest first.
    pub fn carriers(&self) -> impl Iterator<Item = usize> + '_ {
        self.skeleton.lineage(self.hips).skip(1)
    }

    /// Whether the bone hangs directly on the character's root.
    pub fn is_anchored(&self, bone: usize) -> bool {
        let is_carrier = |bone| self.carriers().any(|carrier| carrier == bone);
        !is_carrier(bone) && self.skeleton.parent(bone).is_none_or(is_carrier)
    }

    /// The rest pose, as a baked pose.
    pub fn base_pose(&self) -> Vec<Transform> {
        let mut pose = self.skeleton.rest_pose();
        self.place_in_character_space(&mut pose);
        self.carriers().for_each(|carrier| pose[carrier].translation = Vec3::ZERO);
        pose
    }

    /// Moves one or more local poses from the skeleton's space.
    pub fn place_in_character_space(&self, poses: &mut [Transform]) {
        for pose in poses.chunks_mut(self.skeleton.bone_count()) {
            for bone in self.top_bones() {
                pose[bone] = self.to_character * pose[bone];
            }
        }
    }

    /// The bones without a parent.
    pub fn top_bones(&self) -> impl Iterator<Item = usize> + '_ {
        let order = self.skeleton.order().iter().copied();
        order.take_while(|&bone| self.skeleton.parent(bone).is_none())
    }
}
