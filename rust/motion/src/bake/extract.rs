//! Measuring each frame's features.

use super::error::{BakeError, find_bone};
use super::feet::runs;
use super::motion::Motion;
use super::path::Path;
use crate::data::Rig;
use crate::features::{
    Feature, FeatureKind, MAX_COLUMNS, MAX_SAMPLE_TIME, Quantity, Weight, or_preset,
};
use crate::root::{flatten, turned};
use glam::Vec3;
use mien_pose::Transform;
use std::f32::consts::TAU;

/// The user's features, resolved against a rig.
pub struct Layout {
    /// Each with the place of its feature. A custom one has no width until its values are known.
    pub groups: Vec<(usize, Quantity)>,
    pub weights: Vec<Weight>,
    /// Each custom feature's place, and the bones that it asks to see.
    pub custom: Vec<(usize, Vec<usize>)>,
}

impl Layout {
    pub fn new(features: &[Feature], rig: &Rig) -> Result<Self, BakeError> {
        let features = or_preset(features, rig);
        let weights = features.iter().map(|feature| feature.weight).collect();
        let mut layout = Self { groups: Vec::new(), weights, custom: Vec::new() };
        for (place, feature) in features.iter().enumerate() {
            let quantities = quantities(&feature.kind, rig)?;
            layout.groups.extend(quantities.into_iter().map(|quantity| (place, quantity)));
            if let FeatureKind::Custom { bones, .. } = &feature.kind {
                layout.custom.push((place, find_bones(rig, bones)?));
            }
        }
        match layout.column_count() {
            columns if columns > MAX_COLUMNS => Err(BakeError::ColumnCount(columns)),
            _ => Ok(layout),
        }
    }

    pub fn column_count(&self) -> usize {
        self.groups.iter().map(|(_, quantity)| quantity.width()).sum()
    }

    /// For each group, the clip's rows and then its mirrored rows.
    pub fn measure(&self, rig: &Rig, motion: &Motion, has_mirror: bool) -> Vec<Vec<f32>> {
        let mut values = vec![Vec::new(); self.groups.len()];
        let mut add = |side: Side| {
            self.groups
                .iter()
                .zip(&mut values)
                .for_each(|((_, quantity), values)| side.measure(quantity, values));
        };
        add(Side {
            rig,
            poses: &motion.poses,
            path: &motion.path,
            contacts: &motion.contacts,
            is_mirrored: false,
        });
        if has_mirror {
            let frames = 0..motion.frame_count();
            let poses: Vec<Transform> =
                frames.flat_map(|frame| rig.mirror.pose(motion.pose(frame))).collect();
            add(Side {
                rig,
                poses: &poses,
                path: &motion.path.mirrored(),
                contacts: &motion.contacts,
                is_mirrored: true,
            });
        }
        values
    }
}

fn find_bones(rig: &Rig, names: &[String]) -> Result<Vec<usize>, BakeError> {
    names.iter().map(|name| find_bone(&rig.skeleton, name)).collect()
}

fn quantities(kind: &FeatureKind, rig: &Rig) -> Result<Vec<Quantity>, BakeError> {
    let legs = || if rig.legs.is_empty() { Err(BakeError::NoFeet) } else { Ok(0..rig.legs.len()) };
    let each = |names: &[String], quantity: fn(usize) -> Quantity| match names {
        [] => Ok(legs()?.map(|leg| quantity(rig.legs[leg].bones.ankle)).collect()),
        _ => Ok(find_bones(rig, names)?.into_iter().map(quantity).collect()),
    };
    match kind {
        FeatureKind::Trajectory { times, facing, height } => {
            if times.is_empty() || !times.iter().all(|time| time.abs() <= MAX_SAMPLE_TIME) {
                return Err(BakeError::SampleTimes);
            }
            let facings = facing.then(|| Quantity::Facings(times.clone()));
            let heights = height.then(|| Quantity::Heights(times.clone()));
            Ok([Some(Quantity::Positions(times.clone())), facings, heights]
                .into_iter()
                .flatten()
                .collect())
        }
        FeatureKind::BonePosition(names) => each(names, Quantity::BonePosition),
        FeatureKind::BoneVelocity(names) => each(names, Quantity::BoneVelocity),
        FeatureKind::BoneHeading(names) => each(names, Quantity::BoneHeading),
        FeatureKind::ContactPhase => Ok(legs()?.map(Quantity::ContactPhase).collect()),
        FeatureKind::Custom { .. } => Ok(vec![Quantity::Custom(0)]),
    }
}

/// A clip as it is, or mirrored.
struct Side<'a> {
    rig: &'a Rig,
    poses: &'a [Transform],
    path: &'a Path,
    /// Never mirrored.
    contacts: &'a [u16],
    is_mirrored: bool,
}

impl Side<'_> {
    fn measure(&self, quantity: &Quantity, values: &mut Vec<f32>) {
        let frames = 0..self.contacts.len();
        let points = frames.clone().flat_map(|frame| {
            quantity
                .times()
                .iter()
                .map(move |&time| self.path.points[frame].to_local(self.path.after(frame, time)))
        });
        match *quantity {
            Quantity::Positions(_) => {
                values.extend(points.flat_map(|root| [root.position.x, root.position.z]))
            }
            Quantity::Facings(_) => {
                values.extend(points.flat_map(|root| [root.yaw.sin(), root.yaw.cos()]))
            }
            Quantity::Heights(_) => values.extend(points.map(|root| root.position.y)),
            Quantity::BonePosition(bone) => {
                values.extend(self.track(bone).flat_map(|t| t.translation.to_array()))
            }
            Quantity::BoneVelocity(bone) => {
                let track: Vec<Vec3> = self.track(bone).map(|t| t.translation).collect();
                values.extend(frames.flat_map(|frame| self.velocity(&track, frame).to_array()));
            }
            Quantity::BoneHeading(bone) => {
                let front = self
                    .rig
                    .skeleton
                    .bone_to_global(&self.rig.base_pose(), bone)
                    .rotation
                    .inverse()
                    * Vec3::Z;
                values.extend(self.track(bone).flat_map(|t| (t.rotation * front).to_array()));
            }
            Quantity::ContactPhase(leg) => values.extend(self.phases(leg).into_iter().flatten()),
            Quantity::Custom(_) => {}
        }
    }

    fn track(&self, bone: usize) -> impl Iterator<Item = Transform> {
        let skeleton = &self.rig.skeleton;
        self.poses
            .chunks(skeleton.bone_count())
            .map(move |pose| skeleton.bone_to_global(pose, bone))
    }

    /// Over the ground, in the axes of the frame's root.
    fn velocity(&self, track: &[Vec3], frame: usize) -> Vec3 {
        let (frame, count) = (frame as isize, track.len() as isize);
        let [before, after] = [frame - 1, frame + 1]
            .map(|f| if self.path.looping { f } else { f.clamp(0, count - 1) });
        let at =
            |frame: isize| self.path.frame(frame).point(track[frame.rem_euclid(count) as usize]);
        turned(at(after) - at(before), -self.path.frame(frame).yaw)
            / ((after - before) as f32 * self.path.frame_time)
    }

    /// A circle from each footfall to the next, which shrinks to its centre when standing.
    fn phases(&self, leg: usize) -> Vec<[f32; 2]> {
        let legs = &self.rig.legs;
        let twin = legs
            .iter()
            .position(|other| other.bones.toe == self.rig.mirror.twin(legs[leg].bones.toe));
        let leg = twin.filter(|_| self.is_mirrored).unwrap_or(leg);
        let count = self.contacts.len();
        let (cycles, skipped) = if self.path.looping { (3, count) } else { (1, 0) };
        let planted: Vec<bool> =
            self.contacts.repeat(cycles).iter().map(|bits| bits >> leg & 1 == 1).collect();
        let falls: Vec<usize> =
            runs(&planted, true).iter().map(|run| run.start).filter(|&start| start > 0).collect();
        let mut phases = vec![[0.0; 2]; planted.len()];
        for (start, end) in falls.iter().copied().zip(falls.iter().copied().skip(1)) {
            for (step, phase) in phases[start..end].iter_mut().enumerate() {
                let pace = flatten(self.path.velocity((start + step) % count).position).length();
                let (sine, cosine) = (TAU * step as f32 / (end - start) as f32).sin_cos();
                *phase = [sine, cosine].map(|part| part * (pace / 0.3).min(1.0));
            }
        }
        phases[skipped..][..count].to_vec()
    }
}
