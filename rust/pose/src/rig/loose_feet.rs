//! Feet that hang on the root as IK targets. Such a foot belongs to the limb whose last bone it
//! stays with, whoever its parent is.

use super::limbs::{ANKLE_HEIGHT, FOOT_WORDS, LEVEL, Limb, Limbs};
use crate::statistics::{cheapest, mean};

/// How far a loose foot may stray from its place on the shin, on average, for each unit of shin.
const FOOT_STRAY: f32 = 0.45;
/// As shares of how far it strays from the trunk: the most that it may stray from the shin, and so
/// little that it is beyond doubt.
const FOLLOWS: f32 = 0.75;
const FOLLOWS_EXACTLY: f32 = 0.1;
/// A foot that is beyond doubt may stand this high, as a share of the hip's height.
const HIGHEST_FOOT: f32 = 0.6;
/// The share of a pull beyond the shin's end that is not held against a foot.
const OVERSTRETCH_EXCUSE: f32 = 0.8;
/// As a multiple of the limb's other bones.
const LONGEST_SHIN: f32 = 3.0;
/// Straying counts this many times as much as distance.
const STRAY_COST: f32 = 10.0;
/// Of several controls in one place, the foot is the one that moves a mesh.
const BODY_DISCOUNT: f32 = 0.25;

impl<'a> Limbs<'a> {
    /// One for each tip of the body that has a twin, each with its loose foot.
    pub fn all(&self) -> Vec<Limb<'a>> {
        let figure = self.figure;
        let is_tip = |&bone: &usize| {
            let mut children = figure.skeleton.children(bone).iter();
            figure.is_paired(bone) && !children.any(|&child| figure.is_paired(child))
        };
        let tips = (0..figure.rest.len()).filter(is_tip).map(|tip| self.ending_at(tip));
        let mut limbs: Vec<Limb> = tips.filter(|limb| figure.carries_body(limb.bones[0])).collect();
        attach(self, &mut limbs);
        // A lone foot may hang on a bone that moves no mesh, and is no thigh.
        for limb in limbs.iter_mut().filter(|limb| limb.loose_foot.is_none()) {
            let vertices: Vec<usize> = limb.bones.iter().map(|&b| figure.vertex_count(b)).collect();
            if matches!(vertices[..], [0, foot] if foot > 0) {
                limb.bones.remove(0);
            }
        }
        limbs
    }
}

/// Gives each limb the bone that fits it best as a foot, if any does.
fn attach(limbs: &Limbs, all: &mut [Limb]) {
    let figure = limbs.figure;
    let floor = limbs.low(all.iter().flat_map(|limb| limb.bones.iter().copied()));
    let mut best = vec![f32::MAX; all.len()];
    for foot in figure.limb_tops() {
        let floor = floor.min(limbs.low([foot]));
        let others = all.iter().enumerate().filter(|(_, limb)| limb.bones[0] != foot);
        let costs = others.filter_map(|(at, limb)| Some((at, misfit(limbs, limb, foot, floor)?)));
        let Some((place, cost)) = cheapest(costs, |fit| fit.1) else { continue };
        let cost = if figure.carries_body(foot) { BODY_DISCOUNT * cost } else { cost };
        if cost < best[place] && !has_own_foot(limbs, &all[place], foot) {
            (best[place], all[place].loose_foot) = (cost, Some(foot));
        }
    }
}

/// A length that grows as the foot is further from the limb's tip, and much faster as it strays.
/// None when it cannot be that limb's foot.
fn misfit(limbs: &Limbs, limb: &Limb, foot: usize, floor: f32) -> Option<f32> {
    let (figure, tip, pose) = (limbs.figure, limb.tip(), limb.pose);
    let height = limbs.usual_height(foot).min(limbs.height(&figure.rest, foot)) - floor;
    let hip_height = limbs.usual_height(limb.bones[0]) - floor;
    let is_floating_hand = limb.bones.len() == 1 && limbs.is_named_as_arm(limb);
    if height >= HIGHEST_FOOT * hip_height || is_floating_hand {
        return None;
    }
    let end = figure.place_on(tip, foot);
    let reach = end.at(pose).distance(pose[tip].translation);
    // An animator may pull a foot further than the leg reaches, but the shin still points at it.
    let stray = mean(figure.poses().map(|pose| {
        let gap = pose[foot].translation - end.at(pose);
        let pull = gap.dot((end.at(pose) - pose[tip].translation).normalize_or_zero()).max(0.0);
        gap.length() - OVERSTRETCH_EXCUSE * pull
    }));
    let shin = reach.max(limb.length(0) / limb.bones.len().max(2) as f32);
    let on_trunk = figure.skeleton.parent(limb.bones[0]).map(|trunk| figure.place_on(trunk, foot));
    let swing = on_trunk.map_or(f32::MAX, |place| {
        mean(figure.poses().map(|pose| place.at(pose).distance(pose[foot].translation)))
    });
    let follows = stray < FOOT_STRAY * shin && stray <= (FOLLOWS * swing).max(LEVEL * shin);
    let is_beyond_doubt = stray < FOLLOWS_EXACTLY * swing && swing > LEVEL * shin;
    let is_low = height < ANKLE_HEIGHT * hip_height || is_beyond_doubt;
    let is_near = limb.bones.len() == 1
        || reach * (limb.bones.len() - 1) as f32 <= LONGEST_SHIN * limb.length(0);
    (is_low && is_near && follows).then_some(reach + STRAY_COST * stray)
}

/// Whether the limb ends in a real foot where the other bone is, which is then its control.
fn has_own_foot(limbs: &Limbs, limb: &Limb, other: usize) -> bool {
    let (figure, tip) = (limbs.figure, limb.tip());
    let above = |bone| limbs.height(limb.pose, bone) - limbs.height(limb.pose, other);
    let is_real = figure.vertex_count(tip) > 0
        || !figure.carries_body(other)
        || limbs.is_named(limb, &FOOT_WORDS)
        || limbs.has_ankle(limb);
    above(tip) < LEVEL * above(limb.bones[0]) && is_real
}
