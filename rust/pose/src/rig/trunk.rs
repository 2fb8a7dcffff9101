//! Finding the hips: the lowest bone that carries the body.

use super::figure::Figure;
use super::leg::{Build, Leg};

const HIPS_WORDS: [&str; 3] = ["hips", "hip", "pelvis"];
/// A branch with this share of the body's bones is part of the trunk, and not a prop.
const TRUNK_SHARE: f32 = 0.25;
/// With no legs to go by, the hips are where no one branch has this share any more.
const MAIN_BRANCH_SHARE: f32 = 0.6;
/// A root bone with less than this share of the vertices has only stray weights.
const STRAY_SHARE: f32 = 0.02;

pub fn hips(figure: &Figure, legs: &[Leg]) -> usize {
    let skeleton = figure.skeleton;
    let tops = || skeleton.top_bones();
    let body = tops().map(|top| figure.body_bones[top]).sum::<usize>() as f32;
    let vertices = (0..figure.rest.len()).map(|bone| figure.vertex_count(bone)).sum::<usize>();
    let has_flesh = |bone| figure.vertex_count(bone) as f32 > STRAY_SHARE * vertices as f32;
    let holds = |bone: usize, share: f32| {
        !figure.is_paired(bone) && figure.body_bones[bone] as f32 > share * body
    };
    let Some(mut hips) = carrier_of_legs(figure, legs) else {
        let largest_top =
            tops().max_by_key(|&top| (!figure.is_paired(top), figure.body_bones[top]));
        let main_branch = |&bone: &usize| {
            let is_hips = has_flesh(bone) || figure.is_named(bone, &HIPS_WORDS);
            let mut children = skeleton.children(bone).iter().copied();
            let is_bare_chain = figure.skin.is_none() && skeleton.parent(bone).is_some();
            children.find(|&child| holds(child, MAIN_BRANCH_SHARE) && !is_hips && !is_bare_chain)
        };
        return std::iter::successors(largest_top, main_branch).last().unwrap_or(0);
    };
    // Whatever lies above the hips is held still, so no part of the body may hang there.
    while let Some(parent) = skeleton.parent(hips) {
        let mut siblings = skeleton.children(parent).iter().filter(|&&child| child != hips);
        if !has_flesh(parent) && !siblings.any(|&sibling| holds(sibling, TRUNK_SHARE)) {
            break;
        }
        hips = parent;
    }
    hips
}

fn carrier_of_legs(figure: &Figure, legs: &[Leg]) -> Option<usize> {
    let skeleton = figure.skeleton;
    let mut parents = (legs.iter().filter(|leg| leg.build != Build::Floating))
        .map(|leg| skeleton.parent(leg.hip));
    let first = parents.next()??;
    parents.try_fold(first, |carrier, parent| skeleton.common_ancestor(carrier, parent?))
}
