//! Learning a rig from its rest pose and a few poses of each clip. The rest alone is not enough:
//! some rigs rest in mid-jump, lie on their back, or have their hips on the ground.

use super::error::{BakeError, find_bone};
use super::mirroring;
use super::statistics::{mean, mean_rotation, mean_vector, percentile};
use crate::data::{LEG_LENGTH, MAX_LEGS, Mirror, Rig, RigLeg};
use crate::source::SourceClip;
use glam::{Mat3, Quat, Vec3};
use mien_pose::anatomy::{Anatomy, Leg, Overrides};
use mien_pose::{Skeleton, Transform, names};

const POSES_SURVEYED: usize = 1000;
/// A toe joint's height in a rig that does not tell.
const USUAL_TOE_HEIGHT: f32 = 0.02;

/// What the user states in place of what would be found. Directions are in the skeleton's space.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RigOverrides {
    pub hips: Option<String>,
    pub toes: Vec<String>,
    /// The bone that carries the clips' travel. The hips, to have a root made from them.
    pub root: Option<String>,
    pub up: Option<Vec3>,
    pub forward: Option<Vec3>,
    /// Pairs of left and right bones.
    pub twins: Vec<(String, String)>,
}

pub fn survey(
    skeleton: &Skeleton,
    clips: &[&SourceClip],
    stated: &RigOverrides,
) -> Result<Rig, BakeError> {
    let find = |name: &String| find_bone(skeleton, name);
    let overrides = Overrides {
        hips: stated.hips.as_ref().map(find).transpose()?,
        toes: stated.toes.iter().map(find).collect::<Result<_, _>>()?,
        up: stated.up,
        forward: stated.forward,
    };
    stated.root.as_ref().map(find).transpose()?;
    let rest = skeleton.rest_pose();
    let count = (POSES_SURVEYED / clips.len().max(1)).clamp(4, 48);
    let sample = |clip: &&SourceClip| {
        let times: Vec<f32> =
            (0..count).map(|i| clip.length * (i as f32 + 0.5) / count as f32).collect();
        clip.sample(&rest, &times)
    };
    let locals: Vec<Transform> =
        if clips.is_empty() { rest.clone() } else { clips.iter().flat_map(sample).collect() };
    let poses: Vec<Vec<Transform>> =
        locals.chunks(rest.len()).map(|pose| skeleton.to_global(pose)).collect();
    let rest = skeleton.to_global(&rest);

    let mut anatomy = recognise(skeleton, &rest, &locals, &overrides);
    if let Some(leg) = anatomy.legs.iter().find(|leg| !skeleton.is_within(leg.hip, anatomy.hips)) {
        return Err(BakeError::FootOutsideHips(skeleton.name(leg.toe).into()));
    }
    anatomy.legs.truncate(MAX_LEGS);
    for (left, right) in &stated.twins {
        anatomy.pair(find(left)?, find(right)?);
    }
    let is_rest_standing = anatomy.is_symmetric_in(&rest);
    let survey = Survey { skeleton, anatomy, rest, poses, is_rest_standing };
    Ok(survey.rig(stated.up.is_some()))
}

fn recognise(
    skeleton: &Skeleton,
    rest: &[Transform],
    locals: &[Transform],
    stated: &Overrides,
) -> Anatomy {
    let from_rest = Anatomy::recognise(skeleton, &skeleton.rest_pose(), stated);
    if let Some(anatomy) = from_rest.as_ref().filter(|anatomy| anatomy.is_symmetric_in(rest)) {
        return anatomy.clone();
    }
    Anatomy::recognise(skeleton, &mean_pose(skeleton, locals), stated)
        .or(from_rest)
        .unwrap_or_else(|| by_names(skeleton, rest, stated))
}

/// The limbs' mean pose on the trunk's rest, as the trunk turns every way in the clips.
fn mean_pose(skeleton: &Skeleton, locals: &[Transform]) -> Vec<Transform> {
    let bones = skeleton.bone_count();
    let mut pose = skeleton.rest_pose();
    for (bone, local) in pose.iter_mut().enumerate() {
        if (0..bones).filter(|&other| skeleton.is_within(other, bone)).count() * 2 <= bones {
            let samples = locals.iter().skip(bone).step_by(bones);
            local.rotation = mean_rotation(samples.clone().map(|sample| sample.rotation));
            local.translation = mean_vector(samples.map(|sample| sample.translation));
        }
    }
    pose
}

/// For a rig whose shape shows no legs, such as one with floating feet.
fn by_names(skeleton: &Skeleton, rest: &[Transform], stated: &Overrides) -> Anatomy {
    let bones = || skeleton.order().iter().copied();
    let is_named = |bone: usize, words: &[&str]| names::has_any_word(skeleton.name(bone), words);
    let hips = (stated.hips)
        .or_else(|| bones().find(|&bone| is_named(bone, &["hips", "hip", "pelvis"])))
        .or_else(|| bones().find(|&bone| skeleton.children(bone).len() > 1))
        .unwrap_or(skeleton.order()[0]);
    let is_foot = |&bone: &usize| {
        is_named(bone, &["foot"])
            && skeleton.is_within(bone, hips)
            && !names::is_control(skeleton.name(bone))
    };
    let feet = if stated.toes.is_empty() {
        bones().filter(is_foot).collect()
    } else {
        stated.toes.clone()
    };
    let twin = |bone| {
        bones().find(|&other| names::are_mirrored(skeleton.name(bone), skeleton.name(other)))
    };
    let length =
        mean(feet.iter().map(|&foot| rest[foot].translation.distance(rest[hips].translation)));
    let up = stated.up.and_then(Vec3::try_normalize).unwrap_or(Vec3::Y);
    let forwards = stated.forward.into_iter().chain([Vec3::Z, Vec3::NEG_Y]);
    Anatomy {
        hips,
        legs: feet
            .iter()
            .map(|&foot| Leg { hip: foot, knee: foot, ankle: foot, toe: foot })
            .collect(),
        twins: (0..rest.len()).map(|bone| twin(bone).unwrap_or(bone)).collect(),
        up,
        forward: forwards
            .filter_map(|way| way.reject_from(up).try_normalize())
            .next()
            .unwrap_or(Vec3::Z),
        leg_length: if length > 0.0 { length } else { LEG_LENGTH },
    }
}

/// Poses are in the skeleton's space.
struct Survey<'a> {
    skeleton: &'a Skeleton,
    anatomy: Anatomy,
    rest: Vec<Transform>,
    poses: Vec<Vec<Transform>>,
    is_rest_standing: bool,
}

impl Survey<'_> {
    fn rig(&self, is_up_stated: bool) -> Rig {
        let (skeleton, anatomy) = (self.skeleton, &self.anatomy);
        let rest_basis =
            Quat::from_mat3(&Mat3::from_cols(anatomy.left(), anatomy.up, anatomy.forward))
                .inverse();
        let up = if is_up_stated { anatomy.up } else { self.up_in_clips() };
        let rotation = (rest_basis * Quat::from_rotation_arc(up, anatomy.up)).normalize();
        let scale = LEG_LENGTH / anatomy.leg_length;
        let (ground, legs) = self.ground_and_legs(up * scale, anatomy.up * scale);
        let carries_leg = |bone| anatomy.legs.iter().any(|leg| skeleton.is_within(leg.hip, bone));
        let size = |&bone: &usize| {
            (0..self.rest.len()).filter(|&other| skeleton.is_within(other, bone)).count()
        };
        let branches = skeleton.children(anatomy.hips).iter().copied();
        let mut rig = Rig {
            skeleton: skeleton.clone(),
            hips: anatomy.hips,
            spine: branches.filter(|&bone| !carries_leg(bone) && legs.len() == 2).max_by_key(size),
            legs,
            to_character: Transform {
                translation: Vec3::NEG_Y * ground,
                rotation,
                scale: Vec3::splat(scale),
            },
            left_in_hips: self.left_in_hips(),
            mirror: Mirror::default(),
        };
        let standing: Vec<Quat> = match self.is_rest_standing {
            true => self.rest.iter().map(|bone| rest_basis * bone.rotation).collect(),
            false => mirroring::mean_rotations(&rig, &self.poses),
        };
        rig.mirror = mirroring::rules(&rig, &anatomy.twins, &standing, self.is_rest_standing);
        rig
    }

    fn up_in_clips(&self) -> Vec3 {
        let of_pose = |pose: &Vec<Transform>| {
            mean_vector(
                self.anatomy
                    .legs
                    .iter()
                    .map(|leg| pose[leg.hip].translation - pose[leg.ankle].translation),
            )
        };
        let rise = mean_vector(self.poses.iter().map(of_pose)).normalize_or_zero();
        let mut axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        axes.find(|axis| axis.dot(rise) > 0.85).unwrap_or(self.anatomy.up)
    }

    /// From the right hip joint to the left is fixed in the hips, whatever the rest pose.
    fn left_in_hips(&self) -> Vec3 {
        let (hips, anatomy) = (self.anatomy.hips, &self.anatomy);
        let by_rest = self.rest[hips].rotation.inverse() * anatomy.left();
        let pair =
            anatomy.legs.first().filter(|leg| !self.is_rest_standing && leg.hip != leg.ankle);
        let across = pair.and_then(|leg| {
            let line =
                self.rest[leg.hip].translation - self.rest[anatomy.twins[leg.hip]].translation;
            (self.rest[hips].rotation.inverse() * line).try_normalize()
        });
        across.map_or(by_rest, |line| line * line.dot(by_rest).signum())
    }

    /// The ground's height in the skeleton's space, and how each foot stands on it. The two
    /// vectors measure height in character units, in the clips and in the rest.
    fn ground_and_legs(&self, up: Vec3, rest_up: Vec3) -> (f32, Vec<RigLeg>) {
        let legs = &self.anatomy.legs;
        let in_clips = |bone: usize| {
            percentile(self.poses.iter().map(|pose| pose[bone].translation.dot(up)), 0.15)
                .unwrap_or(0.0)
        };
        let standing = |bone: usize| match self.is_rest_standing {
            true => self.rest[bone].translation.dot(rest_up),
            false => in_clips(bone),
        };
        let lowest =
            |height: &dyn Fn(usize) -> f32| legs.iter().map(|leg| height(leg.toe)).reduce(f32::min);
        let (stands_at, plays_at) =
            (lowest(&standing).unwrap_or(0.0), lowest(&in_clips).unwrap_or(0.0));
        let is_on_origin = (-0.02..0.25).contains(&stands_at);
        let floor = if is_on_origin { 0.0 } else { stands_at - USUAL_TOE_HEIGHT };
        let leg = |bones: &Leg| {
            let toe_height = (standing(bones.toe) - floor).max(0.0);
            let instep = (standing(bones.ankle) - standing(bones.toe))
                .min(in_clips(bones.ankle) - in_clips(bones.toe));
            RigLeg { bones: *bones, toe_height, ankle_height: toe_height + instep }
        };
        // Where rest and clips agree that the feet are far from the origin, so is the ground.
        let ground = if (stands_at - plays_at).abs() < 0.15 { floor } else { 0.0 };
        (ground, legs.iter().map(leg).collect())
    }
}
