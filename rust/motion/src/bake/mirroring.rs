//! Working out how a rig mirrors, whatever its rest pose and its convention for bones' axes.

use crate::data::{Mirror, MirrorRule, Rig};
use crate::root::yaw_of;
use glam::{Mat3, Quat, Vec3};
use mien_pose::Transform;
use mien_pose::statistics::mean_rotation;

/// Each bone's mean rotation in character space, with the heading taken out. Over a gait, that
/// is close to symmetric. `poses` are in the skeleton's space.
pub fn mean_rotations(rig: &Rig, poses: &[Vec<Transform>]) -> Vec<Quat> {
    let basis = rig.to_character.rotation;
    let unturn = |pose: &Vec<Transform>| {
        let left = basis * pose[rig.hips].rotation * rig.left_in_hips;
        Quat::from_rotation_y(-yaw_of(left.cross(Vec3::Y))) * basis
    };
    let unturns: Vec<Quat> = poses.iter().map(unturn).collect();
    let of_bone = |bone: usize| {
        mean_rotation(
            poses.iter().zip(&unturns).map(|(pose, &unturn)| unturn * pose[bone].rotation),
        )
    };
    (0..rig.skeleton.bone_count()).map(of_bone).collect()
}

/// `standing` is each bone's rotation in character space, in a pose that is its own mirror
/// image: exactly, or only roughly.
pub fn rules(rig: &Rig, mirror_bones: &[usize], standing: &[Quat], is_exact: bool) -> Mirror {
    let skeleton = &rig.skeleton;
    let base = rig.base_pose();
    let base_global = skeleton.to_global(&base);
    let between = |from: Quat, to: Quat| (Mirror::reflect(from).inverse() * to).normalize();
    let correction = |bone: usize| {
        if rig.carriers().any(|carrier| carrier == bone) {
            return between(base_global[bone].rotation, base_global[bone].rotation);
        }
        let found = between(standing[mirror_bones[bone]], standing[bone]);
        let side = |bone: usize| base_global[bone].scale.x.signum();
        let offsets = skeleton.children(bone).iter().map(|&child| {
            (
                base[child].translation * side(bone),
                base[mirror_bones[child]].translation * side(mirror_bones[bone]),
            )
        });
        if is_exact { found } else { fitted(squared_up(found), &offsets.collect::<Vec<_>>()) }
    };
    let rule = |bone: usize| {
        let twin = mirror_bones[bone];
        let parent = skeleton.parent(twin);
        if parent.map(|parent| mirror_bones[parent]) != skeleton.parent(bone) {
            return None;
        }
        let before = parent.map_or(Quat::IDENTITY, |parent| correction(parent).inverse());
        let differs = |pose: &[Transform], bone: usize| {
            pose[bone].scale.x * pose[mirror_bones[bone]].scale.x < 0.0
        };
        let mut rule = MirrorRule {
            twin,
            before,
            after: correction(twin),
            shift: Vec3::ZERO,
            flips_scale: differs(&base, bone),
            flips_translation: parent.is_some_and(|parent| differs(&base_global, parent)),
        };
        if !rig.is_anchored(bone) {
            rule.shift = base[twin].translation - rule.turn(base[bone].translation);
        }
        Some(rule)
    };
    let mut rules: Vec<Option<MirrorRule>> = vec![None; mirror_bones.len()];
    for &bone in skeleton.order() {
        let parent_has_rule = skeleton.parent(bone).is_none_or(|parent| rules[parent].is_some());
        rules[bone] = rule(bone).filter(|_| parent_has_rule);
    }
    Mirror { rules }
}

/// Riggers relate the two sides' axes by quarter and half turns, so a rough estimate near one of
/// those is taken to mean it.
fn squared_up(rotation: Quat) -> Quat {
    let snap = |axis: Vec3| {
        let along = Vec3::AXES[axis.abs().max_position()];
        along * along.dot(axis).signum()
    };
    let (x, y) = (snap(rotation * Vec3::X), snap(rotation * Vec3::Y));
    if x.dot(y) != 0.0 {
        return rotation;
    }
    let square = Quat::from_mat3(&Mat3::from_cols(x, y, x.cross(y)));
    if square.angle_between(rotation) < 40f32.to_radians() { square } else { rotation }
}

/// Turns an estimate until each child's offset lies along its twin's reflection, which it must
/// whatever the pose.
fn fitted(mut correction: Quat, offsets: &[(Vec3, Vec3)]) -> Quat {
    let weight: f32 = offsets.iter().map(|(own, twin)| own.length() * twin.length()).sum();
    for _ in 0..if weight > 0.0 { 32 } else { 0 } {
        let torque: Vec3 =
            offsets.iter().map(|&(own, twin)| (correction * own).cross(twin.with_x(-twin.x))).sum();
        let turn = Quat::from_vec4((0.5 * torque / weight).extend(1.0).normalize());
        correction = (turn * correction).normalize();
    }
    correction
}
