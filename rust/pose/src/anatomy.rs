//! Recognising a creature in a skeleton: its legs, hips, sides and directions.
//!
//! Shape decides, so that bones may have any names. Names, where they say something, settle
//! left and right, set controls aside and pick the ankle.

use crate::names::{self, Side};
use crate::symmetry::{self, Symmetry};
use crate::{Skeleton, Transform};
use glam::Vec3;

/// Bones from the top down. Others, such as twist bones, may lie between them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Leg {
    pub hip: usize,
    pub knee: usize,
    pub ankle: usize,
    /// What touches the ground. The ankle itself in a leg that ends there.
    pub toe: usize,
}

/// Directions and lengths are in the skeleton's space.
#[derive(Clone, Debug, PartialEq)]
pub struct Anatomy {
    /// The lowest bone that carries every leg.
    pub hips: usize,
    /// Left before right, hind before fore.
    pub legs: Vec<Leg>,
    /// Each bone's twin on the other side; a bone on the centre line is its own.
    pub twins: Vec<usize>,
    pub up: Vec3,
    pub forward: Vec3,
    /// From hip to ankle, the mean of all legs.
    pub leg_length: f32,
}

/// What the user states in place of what would be found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    pub hips: Option<usize>,
    pub toes: Vec<usize>,
    pub up: Option<Vec3>,
    pub forward: Option<Vec3>,
}

struct Shape<'a> {
    skeleton: &'a Skeleton,
    positions: &'a [Vec3],
    twins: &'a [usize],
    up: Vec3,
}

impl Anatomy {
    /// `pose` is any standing pose, usually the rest. None when no legs can be found.
    pub fn recognise(skeleton: &Skeleton, pose: &[Transform], stated: &Overrides) -> Option<Self> {
        let positions: Vec<Vec3> = skeleton.to_global(pose).iter().map(|t| t.translation).collect();
        let Symmetry { twins, lateral } = symmetry::find(skeleton, &positions)
            .unwrap_or_else(|| Symmetry { twins: (0..pose.len()).collect(), lateral: Vec3::X });
        let axes = [Vec3::Y, Vec3::Z, Vec3::NEG_Z, Vec3::NEG_Y, Vec3::X, Vec3::NEG_X];
        let ups = match stated.up.and_then(Vec3::try_normalize) {
            Some(up) => vec![up],
            None => axes.into_iter().filter(|axis| axis.dot(lateral).abs() < 0.7).collect(),
        };
        ups.into_iter().find_map(|up| {
            Shape { skeleton, positions: &positions, twins: &twins, up }.anatomy(lateral, stated)
        })
    }

    /// Makes two bones each other's twin, and leaves their former twins alone.
    pub fn pair(&mut self, a: usize, b: usize) {
        for former in [self.twins[a], self.twins[b]] {
            self.twins[former] = former;
        }
        (self.twins[a], self.twins[b]) = (b, a);
    }

    /// Whether a pose in the skeleton's space is nearly its own mirror image.
    pub fn is_symmetric_in(&self, pose: &[Transform]) -> bool {
        let joints = self.legs.iter().flat_map(|leg| [leg.hip, leg.knee, leg.ankle, leg.toe]);
        let skew = |bone: usize| {
            let gap = pose[bone].translation - pose[self.twins[bone]].translation;
            gap.reject_from_normalized(self.left()).length() / self.leg_length
        };
        let bones = self.twins.len();
        joints.map(skew).all(|skew| skew < 0.08)
            && (0..bones).map(skew).sum::<f32>() < 0.04 * bones as f32
    }

    /// The creature's own left.
    pub fn left(&self) -> Vec3 {
        self.up.cross(self.forward)
    }
}

impl Shape<'_> {
    fn height(&self, bone: usize) -> f32 {
        self.positions[bone].dot(self.up)
    }

    fn distance(&self, a: usize, b: usize) -> f32 {
        self.positions[a].distance(self.positions[b])
    }

    fn anatomy(&self, lateral: Vec3, stated: &Overrides) -> Option<Anatomy> {
        let mut legs = match stated.toes.as_slice() {
            [] => self.standing_legs(),
            toes => {
                let leg = |&toe| Some(Leg { toe, ..self.leg_ending_at(toe)? });
                toes.iter().map(leg).collect::<Option<_>>()?
            }
        };
        let mut carrier = self.skeleton.parent(legs.first()?.hip)?;
        for leg in &legs {
            carrier = self.skeleton.common_ancestor(carrier, self.skeleton.parent(leg.hip)?)?;
        }
        let hips = stated.hips.unwrap_or(carrier);
        let level = |vector: Vec3| vector.reject_from_normalized(self.up).try_normalize();
        let forward = match stated.forward.and_then(level) {
            Some(forward) => forward,
            None => level(snap_to_axis(self.forward(&legs, hips, lateral)))?,
        };
        let place = |leg: &Leg| {
            let on_right =
                (self.positions[leg.hip] - self.positions[hips]).dot(self.up.cross(forward)) < 0.0;
            (self.skeleton.lineage(leg.hip).count(), on_right)
        };
        legs.sort_by_key(place);
        let length =
            |leg: &Leg| self.distance(leg.hip, leg.knee) + self.distance(leg.knee, leg.ankle);
        let leg_length = legs.iter().map(length).sum::<f32>() / legs.len() as f32;
        let twins = self.twins.to_vec();
        (leg_length > 0.0).then_some(Anatomy {
            hips,
            legs,
            twins,
            up: self.up,
            forward,
            leg_length,
        })
    }

    /// The paired limbs that hang down to the lowest part of the creature.
    fn standing_legs(&self) -> Vec<Leg> {
        let is_candidate = |&bone: &usize| {
            let is_tip =
                self.skeleton.children(bone).iter().all(|&child| self.twins[child] == child);
            is_tip && self.twins[bone] != bone && !names::is_control(self.skeleton.name(bone))
        };
        let tips = (0..self.positions.len()).filter(is_candidate);
        let mut legs: Vec<Leg> = tips.filter_map(|tip| self.leg_ending_at(tip)).collect();
        let span = |leg: &Leg| self.height(leg.hip) - self.height(leg.toe);
        legs.sort_by(|a, b| span(b).total_cmp(&span(a)));
        let longest = legs.first().map_or(0.0, span);
        let paired = (0..self.positions.len()).filter(|&bone| self.twins[bone] != bone);
        let ground = paired.map(|bone| self.height(bone)).fold(f32::MAX, f32::min);
        let mut chosen: Vec<Leg> = Vec::new();
        for leg in legs {
            let stands =
                self.height(leg.toe) - ground < 0.35 * span(&leg) && span(&leg) > 0.4 * longest;
            let is_taken = |other: &Leg| {
                self.skeleton.is_within(leg.ankle, other.hip)
                    || self.skeleton.is_within(other.ankle, leg.hip)
                    || self.distance(leg.ankle, other.ankle) < 0.02 * longest
            };
            if stands && !chosen.iter().any(is_taken) {
                let [hip, knee, ankle, toe] =
                    [leg.hip, leg.knee, leg.ankle, leg.toe].map(|b| self.twins[b]);
                chosen.extend([leg, Leg { hip, knee, ankle, toe }]);
            }
        }
        chosen
    }

    fn leg_ending_at(&self, tip: usize) -> Option<Leg> {
        let is_off_centre = |&bone: &usize| match self.twins[tip] == tip {
            true => self.skeleton.parent(bone).is_some(),
            false => self.twins[bone] != bone,
        };
        let mut path: Vec<usize> = self.skeleton.lineage(tip).take_while(is_off_centre).collect();
        path.reverse();
        let total =
            path.iter().map(|&bone| self.height(bone) - self.height(tip)).fold(0.0, f32::max);
        let descends = |&index: &usize| {
            let (top, bottom) = (path[index], path[index + 1]);
            let drop = self.height(top) - self.height(bottom);
            drop > 0.15 * total && drop > 0.6 * self.distance(top, bottom)
        };
        let segments = 0..path.len().checked_sub(1)?;
        let hip = segments.clone().find(descends)?;
        let is_ankle = |&index: &usize| {
            names::has_any_word(self.skeleton.name(path[index]), &["foot", "ankle"])
        };
        let lowest = segments.rev().find(descends)?;
        // A foot in a high boot descends too, but leans further than a shin does.
        let drop = self.height(path[lowest]) - self.height(path[lowest + 1]);
        let is_foot =
            lowest >= hip + 2 && drop < 0.85 * self.distance(path[lowest], path[lowest + 1]);
        let lowest_shin = if is_foot { lowest } else { lowest + 1 };
        let is_low = |&index: &usize| self.height(path[index]) - self.height(tip) < 0.3 * total;
        let ankle = (hip + 2..path.len()).filter(is_low).find(is_ankle).unwrap_or(lowest_shin);
        let imbalance = |&index: &usize| {
            (self.distance(path[hip], path[index]) - self.distance(path[index], path[ankle])).abs()
        };
        let knee = (hip + 1..ankle).min_by(|a, b| imbalance(a).total_cmp(&imbalance(b)))?;
        let toe =
            path[ankle..].iter().find(|&&bone| self.distance(bone, path[ankle]) > 0.03 * total);
        Some(Leg {
            hip: path[hip],
            knee: path[knee],
            ankle: path[ankle],
            toe: *toe.unwrap_or(&path[ankle]),
        })
    }

    /// The sign comes from the first cue that speaks: names, forelegs, toes, then knees.
    fn forward(&self, legs: &[Leg], hips: usize, lateral: Vec3) -> Vec3 {
        let axis = lateral.cross(self.up).normalize_or(Vec3::Z);
        let at = |bone: usize| self.positions[bone];
        let by_name = |leg: &Leg| match names::side(self.skeleton.name(leg.hip)) {
            Some(Side::Left) => (at(leg.hip) - at(hips)).cross(self.up),
            Some(Side::Right) => (at(hips) - at(leg.hip)).cross(self.up),
            None => Vec3::ZERO,
        };
        let sum = |cue: &dyn Fn(&Leg) -> Vec3| legs.iter().map(cue).sum::<Vec3>().dot(axis);
        let cues = [
            sum(&by_name),
            if legs.len() > 2 { sum(&|leg| at(leg.hip) - at(hips)) } else { 0.0 },
            sum(&|leg| at(leg.toe) - at(leg.ankle)),
            sum(&|leg| at(leg.knee) - at(leg.hip).midpoint(at(leg.ankle))),
        ];
        let noise = 0.01 * self.distance(legs[0].hip, legs[0].ankle);
        axis * cues.into_iter().find(|cue| cue.abs() > noise).unwrap_or(axis.z).signum()
    }
}

/// Models are built along an axis, and a slightly uneven pose should not hide that.
fn snap_to_axis(direction: Vec3) -> Vec3 {
    let near = Vec3::AXES.into_iter().find(|axis| axis.dot(direction).abs() > 0.96);
    near.map_or(direction, |axis| axis * axis.dot(direction).signum())
}
