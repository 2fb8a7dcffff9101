//! Finding a clip's root motion: on a root bone or a node, in the hips, or nowhere.

use super::naming::ClipName;
use super::path::Path;
use super::survey::Survey;
use crate::data::Rig;
use crate::root::{Root, flatten, heading, wrapped, yaw_of};
use glam::Vec3;
use mien_pose::Transform;
use mien_pose::statistics::{largest, mean, mean_vector};
use std::f32::consts::FRAC_PI_4;

const POSITION_SMOOTHING: f32 = 0.14; // s
const YAW_SMOOTHING: f32 = 0.22; // s
/// A clip on the spot ends this near its start, turned no more than this, and strays no further.
const IN_PLACE_TRAVEL: f32 = 0.15; // m
const IN_PLACE_TURN: f32 = 0.35; // rad
const IN_PLACE_REACH: f32 = 0.6; // m
const IN_PLACE_TWIST: f32 = 2.0; // rad
/// How far the hips may be turned from the front on average: in a cycle, and in any other clip.
const STRAFE_TWIST: f32 = 1.9; // rad
const STANCE_TWIST: f32 = 1.25; // rad
/// A bone that moves or turns this much may be the root.
const ROOT_TRAVEL: f32 = 0.1; // m
const ROOT_TURN: f32 = 0.3; // rad
/// A cycle that turns less than this is straight, and one this near to an axis was made along it.
const STRAIGHT: f32 = 0.1; // rad
/// Hips and head this near to the way of travel face it.
const FACES: f32 = 0.2; // rad

pub struct Rooting {
    pub path: Path,
    /// Made to play on the spot, facing the model's front.
    pub is_in_place: bool,
    pub root_bone: Option<usize>,
}

/// A clip's frames, before its root is taken out.
pub struct Footage<'a> {
    pub survey: &'a Survey,
    pub name: &'a ClipName,
    /// Global, in character space.
    pub poses: &'a [Vec<Transform>],
    pub looping: bool,
    pub frame_time: f32,
}

/// The ground below the hip joints, and the way the hips face, in a pose in character space.
pub fn raw_root(rig: &Rig, pose: &[Transform]) -> Root {
    let has_hip_joints = rig.legs.first().is_some_and(|leg| leg.bones.hip != leg.bones.ankle);
    let centre = match has_hip_joints {
        true => mean_vector(rig.legs.iter().map(|leg| pose[leg.bones.hip].translation)),
        false => pose[rig.hips].translation,
    };
    Root { position: flatten(centre), yaw: heading(&pose[rig.hips], rig.left_in_hips) }
}

/// Animators make cycles along an axis or a diagonal. Capture goes wherever the studio had room.
pub fn is_along_an_axis(travel: Vec3, tolerance: f32) -> bool {
    let yaw = yaw_of(travel);
    (yaw - (yaw / FRAC_PI_4).round() * FRAC_PI_4).abs() < tolerance
}

impl Footage<'_> {
    pub fn rooting(&self) -> Rooting {
        let rig = &self.survey.rig;
        let hips = self.path(self.poses.iter().map(|pose| raw_root(rig, pose)).collect());
        let is_in_place = self.stays_in_place(&hips);
        // In a cycle on the spot, a bone above the hips that moves only sways the body.
        let carried = (!is_in_place || !self.looping).then(|| self.carrier(&hips)).flatten();
        let (path, root_bone) = match carried {
            Some((bone, path)) => (self.on_root_bone(path, &hips), Some(bone)),
            None if is_in_place => {
                let position = mean_vector(hips.points.iter().map(|root| root.position));
                (self.path(vec![Root { position, yaw: 0.0 }; self.poses.len()]), None)
            }
            None => (self.below_hips(&hips), None),
        };
        Rooting { path, is_in_place: is_in_place && root_bone.is_none(), root_bone }
    }

    fn path(&self, points: Vec<Root>) -> Path {
        Path::new(points, self.looping, self.frame_time)
    }

    fn stays_in_place(&self, hips: &Path) -> bool {
        let (whole, bulk) = (hips.whole(), self.survey.bulk);
        let centre = mean_vector(hips.points.iter().map(|root| root.position));
        let twist = if self.looping { STRAFE_TWIST } else { STANCE_TWIST };
        hips.reach() < IN_PLACE_REACH * bulk
            && whole.position.length() < IN_PLACE_TRAVEL
            && whole.yaw.abs() < IN_PLACE_TURN
            && hips.turn_range() < IN_PLACE_TWIST
            && wrapped(mean(hips.points.iter().map(|root| root.yaw))).abs() < twist
            && (self.looping || centre.length() < IN_PLACE_REACH * bulk)
    }

    /// The highest bone that moves and stays with the hips, and its path.
    fn carrier(&self, hips: &Path) -> Option<(usize, Path)> {
        let rig = &self.survey.rig;
        let base = rig.base_pose();
        let of_bone = |bone: usize| {
            let front = rig.skeleton.bone_to_global(&base, bone).rotation.inverse() * Vec3::Z;
            let root = |pose: &Vec<Transform>| Root {
                position: pose[bone].translation,
                yaw: yaw_of(pose[bone].rotation * front),
            };
            (bone, self.path(self.poses.iter().map(root).collect()))
        };
        let carries = |(_, path): &(usize, Path)| {
            let pairs = path.points.iter().zip(&hips.points);
            let gap = mean(pairs.map(|(a, b)| flatten(a.position - b.position).length()));
            // A root that only bobs carries nothing.
            let travel = path.reach().max(path.whole().position.y.abs());
            (travel > ROOT_TRAVEL || path.turn_range() > ROOT_TURN)
                && gap < IN_PLACE_REACH * self.survey.bulk
        };
        match self.survey.stated_root {
            Some(bone) => (bone != rig.hips).then(|| of_bone(bone)),
            None => rig.carriers().collect::<Vec<_>>().into_iter().rev().map(of_bone).find(carries),
        }
    }

    fn on_root_bone(&self, mut path: Path, hips: &Path) -> Path {
        let misses = path.points.iter().zip(&hips.points);
        let misses = misses.map(|(root, hips)| wrapped(root.yaw - hips.yaw).abs());
        // Some root bones only travel, and leave the turning to the hips.
        let only_travels = match self.is_straight_cycle(hips) {
            true => !self.faces(path.points[0].yaw, hips),
            false => {
                mean(misses.clone()) > 1.0 || path.turn_range() < 0.01 && largest(misses) > 1.2
            }
        };
        let ground = path.points[0].position.y;
        for (root, hips) in path.points.iter_mut().zip(&hips.points) {
            root.yaw = if only_travels { hips.yaw } else { root.yaw };
            root.position.y -= ground;
        }
        path.smoothed(POSITION_SMOOTHING, YAW_SMOOTHING)
    }

    /// With no root bone, the clip's own axes are its root.
    fn below_hips(&self, hips: &Path) -> Path {
        let travel = hips.whole().position;
        let mut path = hips.smoothed(POSITION_SMOOTHING, YAW_SMOOTHING);
        let keeps_its_axes = self.is_straight_cycle(hips)
            && is_along_an_axis(travel, STRAIGHT)
            && self.faces(0.0, hips);
        if !keeps_its_axes {
            return path;
        }
        let along = |frame: usize| travel * frame as f32 / (hips.points.len() - 1) as f32;
        let sways = hips.points.iter().enumerate().map(|(at, root)| root.position - along(at));
        let start = mean_vector(sways.clone());
        let is_steady = sways.into_iter().all(|sway| sway.distance(start) < IN_PLACE_REACH);
        for (frame, root) in path.points.iter_mut().enumerate() {
            let position = if is_steady { start + along(frame) } else { root.position };
            *root = Root { position, yaw: 0.0 };
        }
        path
    }

    fn is_straight_cycle(&self, hips: &Path) -> bool {
        self.looping && hips.whole().yaw.abs() < STRAIGHT && hips.turn_range() < IN_PLACE_TWIST
    }

    /// Whether a straight cycle has its front at `yaw`. A strafe turns its hips far from there. A
    /// walk that merely heads another way turns its head as well, and exactly along its travel.
    fn faces(&self, yaw: f32, hips: &Path) -> bool {
        let travel = yaw_of(hips.whole().position);
        let hips_yaw = mean(hips.points.iter().map(|root| root.yaw));
        let head_turn = self.survey.head.map_or(0.0, |(head, left)| {
            mean(self.poses.iter().map(|pose| wrapped(heading(&pose[head], left) - travel)))
        });
        let heads_elsewhere = wrapped(travel - yaw).abs() > FACES
            && wrapped(hips_yaw - travel).abs() < FACES
            && head_turn.abs() < 2.0 * FACES
            && self.name.way.x == 0.0;
        wrapped(hips_yaw - yaw).abs() < STRAFE_TWIST && !heads_elsewhere
    }
}
