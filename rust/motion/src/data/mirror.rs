//! Swapping a pose's left and right, one bone at a time.

use glam::{Quat, Vec3};
use mien_pose::Transform;

/// How a bone's local pose becomes its twin's in the mirrored pose.
#[derive(Clone, Copy, Debug)]
pub struct MirrorRule {
    pub twin: usize,
    /// Takes the reflected parent's axes to those of the twin's parent.
    pub before: Quat,
    /// Takes the reflected bone's axes to the twin's.
    pub after: Quat,
    /// Keeps the twin's own length where the two sides differ.
    pub shift: Vec3,
    /// One side is made from the other by a scale of -1: on this bone, and on one above it.
    pub flips_scale: bool,
    pub flips_translation: bool,
}

impl MirrorRule {
    /// A translation in the axes of the twin's parent.
    #[inline]
    pub fn turn(&self, translation: Vec3) -> Vec3 {
        let reflected = translation.with_x(-translation.x);
        self.before * if self.flips_translation { -reflected } else { reflected }
    }
}

/// A bone that only one hand or foot has, such as a weapon's socket, has no rule.
#[derive(Clone, Debug, Default)]
pub struct Mirror {
    pub rules: Vec<Option<MirrorRule>>,
}

impl Mirror {
    /// A rotation seen in the plane x = 0.
    #[inline]
    pub fn reflect(rotation: Quat) -> Quat {
        Quat::from_vec4(glam::Vec4::from(rotation) * glam::Vec4::new(1.0, -1.0, -1.0, 1.0))
    }

    pub fn twin(&self, bone: usize) -> usize {
        self.rules[bone].map_or(bone, |rule| rule.twin)
    }

    /// The bone that takes this rotation in the mirrored pose, and what it takes.
    #[inline]
    pub fn rotation(&self, bone: usize, rotation: Quat) -> (usize, Quat) {
        let mirrored =
            |rule: &MirrorRule| (rule.twin, rule.before * Self::reflect(rotation) * rule.after);
        self.rules[bone].as_ref().map_or((bone, rotation), mirrored)
    }

    #[inline]
    pub fn translation(&self, bone: usize, translation: Vec3) -> (usize, Vec3) {
        let mirrored = |rule: &MirrorRule| (rule.twin, rule.turn(translation) + rule.shift);
        self.rules[bone].as_ref().map_or((bone, translation), mirrored)
    }

    #[inline]
    pub fn scale(&self, bone: usize, scale: Vec3) -> (usize, Vec3) {
        let mirrored =
            |rule: &MirrorRule| (rule.twin, if rule.flips_scale { -scale } else { scale });
        self.rules[bone].as_ref().map_or((bone, scale), mirrored)
    }

    pub fn pose(&self, pose: &[Transform]) -> Vec<Transform> {
        let mut mirrored = pose.to_vec();
        for (bone, local) in pose.iter().enumerate() {
            let (twin, rotation) = self.rotation(bone, local.rotation);
            let translation = self.translation(bone, local.translation).1;
            mirrored[twin] =
                Transform { translation, rotation, scale: self.scale(bone, local.scale).1 };
        }
        mirrored
    }
}
