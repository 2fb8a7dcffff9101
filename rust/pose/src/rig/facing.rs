//! Which way a creature faces.
//!
//! Its symmetry gives the line, and each cue votes for one end of it. No cue is always right:
//! models face -Z, names swap left and right, and a bird's knees point backward.

use super::evidence::{ClipPoses, Hint};
use super::figure::Figure;
use super::head::Head;
use super::leg::Leg;
use super::standing::pushed_way;
use crate::Transform;
use crate::names::{self, Side};
use crate::statistics::{cheapest, mean, mean_vector};
use glam::{Quat, Vec3};

/// The weight of each cue's vote.
const NAMED_WALK: f32 = 3.0;
const OTHER_CLIPS: f32 = 1.5;
const TOES: f32 = 2.0;
const LEVEL_SPINE: f32 = 2.0;
const EYES: f32 = 1.5;
const SOLES: f32 = 1.2;
const SIDE_NAMES: f32 = 1.1;
const SCENE: f32 = 1.0;
const KNEES: f32 = 0.6;
/// A vote that is won by less than this leaves the other end plausible.
const CLEAR_MARGIN: f32 = 1.5;

/// A part is plainly ahead of another at this share of the leg's length.
const TOE_REACH: f32 = 0.1;
const KNEE_REACH: f32 = 0.04;
/// A head that sits on its hips says nothing of the front. As a share of the leg's length.
const SHORTEST_SPINE: f32 = 0.25;
/// A level spine rises by less than this share of its length.
const LEVEL_SLOPE: f32 = 0.7;
/// The cosine of the most that a rest in mid-stride is turned from the axis it was built along.
const NEAR_AXIS: f32 = 0.8;
/// The cosine within which a walk on the spot is taken to follow an axis.
const ALONG_AXIS: f32 = 0.9;

pub struct Facing<'a> {
    pub figure: &'a Figure<'a>,
    pub up: Vec3,
    pub hips: usize,
    pub legs: &'a [Leg],
    pub head: Option<&'a Head>,
    pub leg_length: f32,
}

impl Facing<'_> {
    /// The creature's own left at rest, then the opposite if that is plausible too.
    pub fn lefts_at_rest(&self) -> Vec<Vec3> {
        let across = self.across();
        let vote = self.vote(across);
        let left = if vote < 0.0 { -across } else { across };
        if vote.abs() < CLEAR_MARGIN { vec![left, -left] } else { vec![left] }
    }

    /// Its front in the clips. That is the rest's, unless they were all made facing another way.
    pub fn forward(&self, left: Vec3) -> Vec3 {
        let at_rest = left.cross(self.up);
        let walks = self.figure.evidence.clips.iter().filter(|clip| clip.hint == Hint::Forward);
        let on_the_spot = walks.filter(|clip| {
            let way = pushed_way(self.legs, clip, self.up).filter(|_| self.travel(clip).is_none());
            way.is_some_and(|way| way.dot(self.front_in(&clip.poses[0], left)) > NEAR_AXIS)
        });
        let fronts = on_the_spot.flat_map(|clip| &clip.poses).map(|pose| self.front_in(pose, left));
        let front = mean_vector(fronts);
        let mut axes = [at_rest, -at_rest, left, -left].into_iter();
        axes.find(|axis| axis.dot(front) > ALONG_AXIS).unwrap_or(at_rest)
    }

    fn scene_front(&self) -> Vec3 {
        let conventional = Quat::from_rotation_arc(Vec3::Y, self.up) * Vec3::Z;
        let scene = self.figure.evidence.scene.filter(|scene| scene.up == self.up);
        let front =
            scene.and_then(|scene| scene.front.reject_from_normalized(self.up).try_normalize());
        front.unwrap_or(conventional)
    }

    /// Across the body, of either sign.
    fn across(&self) -> Vec3 {
        let level = |vector: Vec3| vector.reject_from_normalized(self.up).try_normalize();
        let (figure, front) = (self.figure, self.scene_front());
        let scene_left = self.up.cross(front);
        let of_spine = || level(self.up.cross(self.level_spine(&figure.rest)?));
        let Some(across) = figure.lateral.and_then(level).or_else(of_spine) else {
            return scene_left;
        };
        // Models are built along an axis, and an uneven rest should not hide that.
        let least = if figure.is_rest_exact() { 0.99999 } else { NEAR_AXIS };
        let axes = [scene_left, front].into_iter().chain(Vec3::AXES);
        let level_axes = axes.filter(|axis| axis.dot(self.up).abs() < 1e-3);
        let nearest = cheapest(level_axes, |axis| -axis.dot(across).abs());
        let fallback = if figure.lateral.is_some() { across } else { scene_left };
        nearest.filter(|axis| axis.dot(across).abs() > least).unwrap_or(fallback)
    }

    /// From the hips to the head, if that is more level than upright.
    fn level_spine(&self, pose: &[Transform]) -> Option<Vec3> {
        let spine = pose[self.head?.bone].translation - pose[self.hips].translation;
        let is_level = spine.dot(self.up).abs() < LEVEL_SLOPE * spine.length();
        (is_level && spine.length() > SHORTEST_SPINE * self.leg_length).then(|| spine.normalize())
    }

    /// The front in a pose, if the creature's left at rest is `left`.
    fn front_in(&self, pose: &[Transform], left: Vec3) -> Vec3 {
        let turn = pose[self.hips].rotation * self.figure.rest[self.hips].rotation.conjugate();
        (turn * left).cross(self.up).normalize_or_zero()
    }

    /// Above 0 when `left` is the creature's left.
    fn vote(&self, left: Vec3) -> f32 {
        let of_pose = |pose| self.vote_of_shape(pose, self.front_in(pose, left));
        let of_clips = |hint: Hint| {
            let clips = self.figure.evidence.clips.iter().filter(|clip| clip.hint == hint);
            mean(clips.filter_map(|clip| self.vote_of_clip(clip, left)))
        };
        mean(self.figure.poses().map(of_pose))
            + NAMED_WALK * of_clips(Hint::Forward)
            + OTHER_CLIPS * of_clips(Hint::Unknown)
            + SIDE_NAMES * self.vote_of_names(left)
            + SCENE * left.cross(self.up).dot(self.scene_front())
    }

    fn vote_of_shape(&self, pose: &[Transform], front: Vec3) -> f32 {
        let (figure, at) = (self.figure, |bone: usize| pose[bone].translation);
        let ahead = |offset: Vec3, reach: f32| (offset.dot(front) / reach).clamp(-1.0, 1.0);
        let of_legs = |reach: f32, offset: &dyn Fn(&Leg) -> Vec3| {
            ahead(mean_vector(self.legs.iter().map(offset)), reach * self.leg_length)
        };
        let toes = of_legs(TOE_REACH, &|leg| at(leg.toe) - at(leg.ankle));
        let soles = of_legs(TOE_REACH, &|leg| {
            mean_vector(figure.flesh(leg.ankle, pose).map(|vertex| vertex - leg.ankle_at(pose)))
        });
        let knees = of_legs(KNEE_REACH, &|leg| match leg.knee == leg.hip {
            true => Vec3::ZERO,
            false => at(leg.knee) - at(leg.hip).midpoint(leg.ankle_at(pose)),
        });
        let eyes = self.head.map_or(Vec3::ZERO, |head| {
            let base = figure.skeleton.parent(head.bone).unwrap_or(head.bone);
            let from = |eye: usize| at(if eye == head.bone { base } else { head.bone });
            mean_vector(head.face.iter().map(|&bone| (at(bone) - from(bone)).normalize_or_zero()))
        });
        TOES * toes
            + SOLES * soles
            + KNEES * knees * f32::from(self.legs.len() == 2)
            + EYES * ahead(eyes, 0.3)
            + LEVEL_SPINE * self.level_spine(pose).map_or(0.0, |spine| ahead(spine, 0.7))
    }

    /// How far the hips go over the ground. None for a clip that stays on the spot.
    fn travel(&self, clip: &ClipPoses) -> Option<Vec3> {
        let place = |pose: &Vec<Transform>| pose[self.hips].translation;
        let travel = (place(clip.poses.last()?) - place(clip.poses.first()?))
            .reject_from_normalized(self.up);
        (travel.length() > 0.3 * self.leg_length).then_some(travel)
    }

    fn vote_of_clip(&self, clip: &ClipPoses, left: Vec3) -> Option<f32> {
        let way = self.travel(clip).or_else(|| pushed_way(self.legs, clip, self.up))?.normalize();
        Some(mean(clip.poses.iter().map(|pose| self.front_in(pose, left).dot(way))))
    }

    fn vote_of_names(&self, left: Vec3) -> f32 {
        let (figure, at) = (self.figure, |bone: usize| self.figure.rest[bone].translation);
        let is_left = |&bone: &usize| names::side(figure.skeleton.name(bone)) == Some(Side::Left);
        let gaps =
            (0..figure.rest.len()).filter(is_left).map(|b| at(b) - at(figure.mirror_bones[b]));
        gaps.sum::<Vec3>().normalize_or_zero().dot(left)
    }
}
