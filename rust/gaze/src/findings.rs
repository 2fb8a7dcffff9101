//! Finding the bones that carry a gaze, with the user's choices among them.

use crate::angles;
use crate::rig::Rig;
use glam::{Quat, Vec3};
use mien_pose::rig::{Eye, Head, Overrides, Reading};
use mien_pose::{Skeleton, SkeletonError};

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

pub struct Findings {
    pub skeleton: Option<Skeleton>,
    pub bones: Option<Head>,
    pub rig: Rig,
    /// How far the feet are above the skeleton's origin, for a rig with no head.
    pub feet: f32,
    /// Each names a cause and its cure.
    pub problems: Vec<String>,
}

impl Findings {
    /// `world_up` is in the skeleton's space.
    pub fn new(
        skeleton: Result<Skeleton, SkeletonError>,
        read_rig: impl FnOnce(&Skeleton, Overrides) -> Reading,
        world_up: Vec3,
        choices: &Choices,
    ) -> Self {
        let mut problems = Vec::new();
        let skeleton = skeleton.inspect_err(|error| {
            problems
                .extend((*error != SkeletonError::Empty).then(|| format!("Cannot look: {error}.")));
        });
        let skeleton = skeleton.ok();
        let reading = skeleton.as_ref().map(|s| read_with(read_rig, s, choices, &mut problems));
        let stated_forward = choices.forward.zip(reading.as_ref());
        if stated_forward.is_some_and(|(way, reading)| way.cross(reading.up).length() < 1e-3) {
            problems.push("forward_axis points along up. Correct either, or clear it.".into());
        }
        let (up, forward) = match &reading {
            Some(reading) => (reading.up, reading.forward),
            None => boneless_facing(world_up, choices),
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
        Self { skeleton, bones, rig, feet, problems }
    }

    /// A line for each part of the body that was found, with the names of its bones.
    pub fn bone_lists(&self) -> Vec<String> {
        let mut lines = Vec::new();
        if let Some((skeleton, found)) = self.skeleton.as_ref().zip(self.bones.as_ref()) {
            let eyes = [found.left_eye, found.right_eye].into_iter().flatten();
            let parts = [
                ("Spine", found.spine.clone()),
                ("Neck", found.neck.clone()),
                ("Head", vec![found.bone]),
                ("Eyes", eyes.clone().map(|eye| eye.bone).collect()),
                ("Lids", eyes.filter_map(|eye| eye.upper_lid).collect()),
            ];
            for (part, bones) in parts.into_iter().filter(|(_, bones)| !bones.is_empty()) {
                let names: Vec<&str> = bones.iter().map(|&bone| skeleton.name(bone)).collect();
                lines.push(format!("{part}: {}", names.join(", ")));
            }
        }
        lines
    }
}

/// For a skeleton with no bones: as stated, or else its axis that is nearest to the world's up.
fn boneless_facing(world_up: Vec3, choices: &Choices) -> (Vec3, Vec3) {
    let axis = Vec3::AXES[world_up.abs().max_position()];
    let up = choices.up.unwrap_or((axis * axis.dot(world_up)).normalize_or(Vec3::Y));
    let stated = choices.forward.and_then(|way| way.reject_from_normalized(up).try_normalize());
    (up, stated.unwrap_or(Quat::from_rotation_arc(Vec3::Y, up) * Vec3::Z))
}

/// The reading of the rig, with the user's choices in it.
fn read_with(
    read_rig: impl FnOnce(&Skeleton, Overrides) -> Reading,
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
    let mut reading = read_rig(skeleton, stated);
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
