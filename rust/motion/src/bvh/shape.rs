//! What a BVH file does not state, judged from the skeleton's shape.

use super::Joint;
use glam::Vec3;
use mien_pose::Transform;

/// A person's longest chain of bones, from a toe to a fingertip, over their height.
const SPAN_PER_HEIGHT: f32 = 1.4;
const TYPICAL_HEIGHT: f32 = 1.75;
const PLAUSIBLE_HEIGHTS: std::ops::Range<f32> = 1.3..2.2;
/// As shares of the body's height.
const ON_THE_FLOOR: std::ops::Range<f32> = -0.06..0.15;
/// In metres: the metric units, the foot, the inch, and the inch over 0.45 of ASF skeletons.
const UNITS: [f32; 7] = [1.0, 0.1, 0.01, 0.001, 0.3048, 0.0254, 0.0254 / 0.45];

/// The joints from the first root down to the first that branches, which is usually the hips.
pub fn stem(joints: &[Joint]) -> std::ops::RangeInclusive<usize> {
    let children = |parent| joints.iter().filter(|joint| joint.parent == Some(parent)).count();
    let end = (0..joints.len()).find(|&joint| children(joint) != 1);
    0..=end.filter(|&joint| children(joint) > 1).unwrap_or(0)
}

/// The longest chain of bones. No pose changes it, so all takes of one subject agree.
fn span(joints: &[Joint]) -> f32 {
    let (mut reach, mut longest) = (vec![0.0_f32; joints.len()], 0.0_f32);
    let stem = stem(joints);
    for (index, joint) in joints.iter().enumerate().rev().filter(|j| !stem.contains(&j.0)) {
        let Some(parent) = joint.parent else { continue };
        let length = reach[index] + joint.offset.length();
        longest = longest.max(length + reach[parent]);
        reach[parent] = reach[parent].max(length);
    }
    longest
}

/// The customary unit that makes a person of the skeleton, else whatever factor does.
pub fn metres_per_unit(joints: &[Joint]) -> f32 {
    let height = span(joints) / SPAN_PER_HEIGHT;
    let customary = UNITS.into_iter().find(|unit| PLAUSIBLE_HEIGHTS.contains(&(height * unit)));
    customary.unwrap_or(if height > 1e-6 { TYPICAL_HEIGHT / height } else { 1.0 })
}

pub fn in_world(joints: &[Joint], pose: &[Transform]) -> Vec<Transform> {
    let mut world: Vec<Transform> = Vec::with_capacity(pose.len());
    for (joint, local) in joints.iter().zip(pose) {
        world.push(joint.parent.map_or(*local, |parent| world[parent] * *local));
    }
    world
}

/// The corners of the box round the body, without the joints that only carry it.
pub fn bounds(joints: &[Joint], pose: &[Transform]) -> (Vec3, Vec3) {
    let points = in_world(joints, pose).into_iter().skip(*stem(joints).end());
    points.fold((Vec3::INFINITY, Vec3::NEG_INFINITY), |(low, high), point| {
        (low.min(point.translation), high.max(point.translation))
    })
}

/// Whether the body is at full height along an axis, with the hips well inside it. Some exporters
/// lay every bone along one axis, which folds the legs up beside the spine.
pub fn stands_along(axis: usize, joints: &[Joint], pose: &[Transform]) -> bool {
    let (low, high) = bounds(joints, pose);
    let hips = in_world(joints, pose)[*stem(joints).end()].translation[axis];
    let height = span(joints) / SPAN_PER_HEIGHT;
    hips - low[axis] > 0.35 * height && high[axis] - hips > 0.25 * height
}

/// Whether the body's lowest joint is on the plane y = 0. Capture sinks into its floor a little, but
/// one that sinks further than it is from z = 0 is standing on that plane instead.
pub fn is_on_the_floor(joints: &[Joint], pose: &[Transform]) -> bool {
    let lowest = bounds(joints, pose).0 * SPAN_PER_HEIGHT / span(joints);
    ON_THE_FLOOR.contains(&lowest.y) && -lowest.y <= lowest.z.abs()
}
