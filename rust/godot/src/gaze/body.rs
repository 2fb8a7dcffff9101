//! The bones of one skeleton that carry its gaze: finding, reading and writing them.

use crate::host::{ToCore, ToEngine, to_affine};
use crate::rig::{read_bone_pose, read_rig, read_skeleton};
use glam::{Quat, Vec3, Vec4};
use godot::classes::Skeleton3D;
use godot::prelude::*;
use mien_gaze::{Pose, Rig, angles};
use mien_pose::rig::{Eye, Head, Overrides, Reading};
use mien_pose::{Skeleton, SkeletonError, Transform};

/// What the user states in place of what would be found. An empty name states nothing.
#[derive(Default)]
pub struct Choices {
    pub head: String,
    pub neck: String,
    pub spine: String,
    pub eyes: [String; 2],
    pub up: Option<Vec3>,
    pub forward: Option<Vec3>,
    pub turn: f32,
}

pub struct Body {
    pub skeleton: Option<Skeleton>,
    pub bones: Option<Head>,
    pub rig: Rig,
    pub pose: Pose,
    /// How far the feet are above the skeleton's origin, for a rig with no head.
    pub feet: f32,
    /// Each names a cause and its cure.
    pub problems: Vec<String>,
    animated: Vec<Transform>,
    stamp: Stamp,
}

/// Differs once bones are added, renamed or moved, or the head's rest changes.
#[derive(PartialEq)]
struct Stamp(i64, Option<Transform3D>);

/// Keeps shear, which `to_core` drops.
impl Body {
    pub fn new(node: &Gd<Skeleton3D>, choices: &Choices) -> Self {
        let mut problems = Vec::new();
        let skeleton = read_skeleton(node).inspect_err(|error| {
            problems
                .extend((*error != SkeletonError::Empty).then(|| format!("Cannot look: {error}.")));
        });
        let skeleton = skeleton.ok();
        let reading = skeleton.as_ref().map(|s| read_with(node, s, choices, &mut problems));
        let stated_forward = choices.forward.zip(reading.as_ref());
        if stated_forward.is_some_and(|(way, reading)| way.cross(reading.up).length() < 1e-3) {
            problems.push("forward_axis points along up. Correct either, or clear it.".into());
        }
        let (up, forward) = match &reading {
            Some(reading) => (reading.up, reading.forward),
            None => boneless_facing(node, choices),
        };
        let bones = reading.and_then(|reading| reading.head);
        let facing = angles::frame(forward, up) * Quat::from_rotation_y(choices.turn);
        let rig = match skeleton.as_ref().zip(bones.as_ref()) {
            Some((skeleton, bones)) => Rig::new(skeleton, bones, facing),
            None => Rig::headless(facing),
        };
        let rests =
            skeleton.iter().filter(|_| bones.is_none()).flat_map(|s| s.to_global(&s.rest_pose()));
        let feet = rests.map(|rest| rest.translation.dot(up)).fold(0.0, f32::min);
        let pose = rig.rest_pose(skeleton.as_ref());
        let animated = rig.bones().map(|bone| read_bone_pose(node, bone)).collect();
        let stamp = Stamp::of(node, bones.as_ref());
        Self { skeleton, bones, rig, pose, feet, problems, animated, stamp }
    }

    pub fn has_same_bones(&self, node: &Gd<Skeleton3D>) -> bool {
        node.get_version() as i64 == self.stamp.0
    }

    pub fn is_stale(&self, node: &Gd<Skeleton3D>) -> bool {
        !self.has_same_bones(node) || Stamp::of(node, self.bones.as_ref()) != self.stamp
    }

    pub fn read(&mut self, node: &Gd<Skeleton3D>) {
        if let Some(base) = self.rig.base() {
            self.pose.base = to_affine(node.get_bone_global_pose(base as i32));
        }
        for (pose, bone) in self.animated.iter_mut().zip(self.rig.bones()) {
            *pose = split(node.get_bone_pose(bone as i32), pose.scale)
                .unwrap_or_else(|| read_parts(node, bone));
        }
        self.pose.local.copy_from_slice(&self.animated);
    }

    pub fn write(&self, node: &mut Gd<Skeleton3D>) {
        for ((pose, animated), bone) in
            self.pose.local.iter().zip(&self.animated).zip(self.rig.bones())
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

/// A pose's parts from its matrix, when it has the scale expected of it. Calls into the engine are
/// most of a frame's cost, and this takes one where reading the parts takes three.
fn split(pose: Transform3D, scale: Vec3) -> Option<Transform> {
    let matrix = to_affine(pose);
    let turn = matrix.matrix3.mul_diagonal_scale(scale.recip());
    let lengths = Vec3::new(
        turn.x_axis.length_squared(),
        turn.y_axis.length_squared(),
        turn.z_axis.length_squared(),
    );
    (lengths.abs_diff_eq(Vec3::ONE, 1e-5) && turn.determinant() > 0.0).then(|| Transform {
        translation: matrix.translation.into(),
        rotation: Quat::from_mat3a(&turn),
        scale,
    })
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

/// For a skeleton with no bones: as stated, or else its axis that is nearest to the world's up.
fn boneless_facing(node: &Gd<Skeleton3D>, choices: &Choices) -> (Vec3, Vec3) {
    let placement = if node.is_inside_tree() { node.get_global_basis() } else { node.get_basis() };
    let world_up = placement.rows[1].to_core();
    let axis = Vec3::AXES[world_up.abs().max_position()];
    let up = choices.up.unwrap_or((axis * axis.dot(world_up)).normalize_or(Vec3::Y));
    let stated = choices.forward.and_then(|way| way.reject_from_normalized(up).try_normalize());
    (up, stated.unwrap_or(Quat::from_rotation_arc(Vec3::Y, up) * Vec3::Z))
}

/// The reading of the rig, with the user's choices in it.
fn read_with(
    node: &Gd<Skeleton3D>,
    skeleton: &Skeleton,
    choices: &Choices,
    problems: &mut Vec<String>,
) -> Reading {
    let mut find = |property: &str, name: &str, place: &str, fits: &dyn Fn(usize) -> bool| {
        if name.is_empty() {
            return None;
        }
        let bone = skeleton.find(name).filter(|&bone| fits(bone));
        problems.extend(bone.is_none().then(|| {
            format!("{property} \"{name}\" is not a bone {place}. Choose another, or clear it.")
        }));
        bone
    };
    let head = find("head_bone", &choices.head, "of this skeleton", &|_| true);
    let stated =
        Overrides { head, up: choices.up, forward: choices.forward, ..Overrides::default() };
    let mut reading = read_rig(node, skeleton, stated);
    let Some(bones) = &mut reading.head else { return reading };
    let head = bones.bone;
    let carries_head = |bone| skeleton.is_within(head, bone);
    let neck = find("neck_bone", &choices.neck, "that carries the head", &carries_head);
    let neck = neck.or(bones.neck.first().copied()).unwrap_or(head);
    let spine = find("spine_bone", &choices.spine, "that carries the head", &carries_head);
    let spine = spine.or(bones.spine.first().copied()).unwrap_or(neck);
    let up_to = |top: usize, bottom: usize| {
        let is_between = |&bone: &usize| skeleton.is_within(bone, bottom);
        let mut run: Vec<usize> = skeleton.lineage(top).skip(1).take_while(is_between).collect();
        run.reverse();
        run
    };
    (bones.spine, bones.neck) = (up_to(neck, spine), up_to(head, neck));
    let eyes = [("left_eye_bone", &mut bones.left_eye), ("right_eye_bone", &mut bones.right_eye)];
    for ((property, eye), name) in eyes.into_iter().zip(&choices.eyes) {
        let is_on_head = |bone| bone != head && skeleton.is_within(bone, head);
        if let Some(bone) = find(property, name, "that hangs from the head", &is_on_head) {
            *eye = Some(Eye { bone, upper_lid: eye.and_then(|found| found.upper_lid) });
        }
    }
    reading
}
