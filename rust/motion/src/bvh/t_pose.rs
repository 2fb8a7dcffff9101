//! A T-pose for a person whose offsets do not form one.
//!
//! Every take of a skeleton must get the same rest, or retargeting twists each in its own way. So
//! bones are aimed by their offsets alone. The motion only says which of a bone's own axes faces
//! forward, and that is the same whatever the person does.

use super::{Joint, shape};
use glam::{Mat3, Quat, Vec3};
use mien_pose::Transform;
use mien_pose::ik::arc;
use mien_pose::names::{self, Side};
use mien_pose::statistics::{cheapest, mean_rotation};

/// A foot slopes down to its toe, which lies flat.
const FOOT: Vec3 = Vec3::new(0.0, -0.45, 0.89);
/// Twin limbs differ in length by less than this share.
const TWINS: f32 = 0.15;
/// A first bone shorter than this share of its limb only joins it to the trunk.
const SOCKET_SHARE: f32 = 0.17;

struct Builder<'a> {
    joints: &'a [Joint],
    children: Vec<Vec<usize>>,
    /// Local poses from the take.
    samples: &'a [Vec<Transform>],
    /// Each joint's rotation in the world, once it is set.
    rotations: Vec<Option<Quat>>,
}

/// `zero` is the pose with no rotations. None when the joints are not those of a person.
pub fn t_pose(
    joints: &[Joint],
    zero: &[Transform],
    samples: &[Vec<Transform>],
) -> Option<Vec<Transform>> {
    let mut children = vec![Vec::new(); joints.len()];
    for (index, joint) in joints.iter().enumerate() {
        joint.parent.into_iter().for_each(|parent| children[parent].push(index));
    }
    let joints: Vec<Joint> = (joints.iter().zip(zero))
        .map(|(joint, local)| Joint { offset: local.translation, ..joint.clone() })
        .collect();
    let mut builder =
        Builder { joints: &joints, children, samples, rotations: vec![None; joints.len()] };
    builder.person(*shape::stem(&joints).end())?;
    let local = |(index, joint): (usize, &Joint)| {
        let parent = joint.parent.map_or(Quat::IDENTITY, |parent| builder.rotation(parent));
        Transform::rigid(joint.offset, (parent.inverse() * builder.rotation(index)).normalize())
    };
    Some(joints.iter().enumerate().map(local).collect())
}

impl Builder<'_> {
    /// A joint that was not set turns as its parent does.
    fn rotation(&self, joint: usize) -> Quat {
        let mut lineage = std::iter::successors(Some(joint), |&at| self.joints[at].parent);
        lineage.find_map(|at| self.rotations[at]).unwrap_or(Quat::IDENTITY)
    }

    /// The joint and its descendants, down to a tip or the first that branches.
    fn chain(&self, top: usize) -> Vec<usize> {
        let only_child =
            |&at: &usize| <[usize; 1]>::try_from(&self.children[at][..]).ok().map(|one| one[0]);
        std::iter::successors(Some(top), only_child).collect()
    }

    fn length(&self, chain: &[usize]) -> f32 {
        chain[1..].iter().map(|&joint| self.joints[joint].offset.length()).sum()
    }

    /// Of three branches, the two that are alike, and the third.
    fn fork(&self, joint: usize) -> Option<([Vec<usize>; 2], Vec<usize>)> {
        let [a, b, c] =
            <[usize; 3]>::try_from(&self.children[joint][..]).ok()?.map(|top| self.chain(top));
        let mismatch = |a: &[usize], b: &[usize]| {
            (self.length(a) / self.length(b) - 1.0).abs() + a.len().abs_diff(b.len()) as f32
        };
        let (one, other, third) =
            cheapest([(&a, &b, &c), (&a, &c, &b), (&b, &c, &a)].into_iter(), |f| {
                mismatch(f.0, f.1)
            })?;
        (mismatch(one, other) < TWINS).then(|| ([one.clone(), other.clone()], third.clone()))
    }

    fn person(&mut self, hips: usize) -> Option<()> {
        let (mut legs, spine) = self.fork(hips)?;
        let chest = *spine.last()?;
        let (mut arms, neck) = self.fork(chest)?;
        for pair in [&mut legs, &mut arms] {
            let side = pair[0].iter().find_map(|&joint| names::side(&self.joints[joint].name))?;
            pair.rotate_left(usize::from(side == Side::Right));
        }
        self.set_fork(hips, &legs, &spine)?;
        spine[..spine.len() - 1].iter().for_each(|&joint| self.aim(joint, Vec3::Y, None));
        self.set_fork(chest, &arms, &neck)?;
        neck.iter().for_each(|&joint| self.aim(joint, Vec3::Y, None));
        for (arm, way) in arms.iter().zip([Vec3::X, Vec3::NEG_X]) {
            let upper = self.first_long(arm)?;
            for (place, &joint) in arm.iter().enumerate() {
                self.aim(joint, way, (place == upper).then_some(Vec3::Z));
            }
        }
        for leg in &legs {
            let thigh = self.first_long(leg)?;
            for (place, &joint) in leg[thigh..].iter().enumerate() {
                let way = [Vec3::NEG_Y, Vec3::NEG_Y, FOOT.normalize(), Vec3::Z][place.min(3)];
                self.aim(joint, way, (place == 0).then_some(Vec3::NEG_Z));
            }
        }
        Some(())
    }

    fn first_long(&self, limb: &[usize]) -> Option<usize> {
        let is_long =
            |next: &usize| self.joints[*next].offset.length() > SOCKET_SHARE * self.length(limb);
        limb[1..].iter().position(is_long)
    }

    /// Sets a joint by the line between its limbs, and the way from there to its middle branch.
    fn set_fork(
        &mut self,
        joint: usize,
        [left, right]: &[Vec<usize>; 2],
        middle: &[usize],
    ) -> Option<()> {
        let start = |chain: &[usize]| {
            chain.iter().map(|&at| self.joints[at].offset).find(|offset| *offset != Vec3::ZERO)
        };
        let (left, right, middle) = (start(left)?, start(right)?, start(middle)?);
        let across = (left - right).try_normalize()?;
        // Hip joints lie below the hips, but shoulders lie beside the neck.
        let rise = if left.dot(middle) > 0.0 { middle } else { middle - left.midpoint(right) };
        let up = rise.reject_from_normalized(across).try_normalize()?;
        self.rotations[joint] = Some(frame(across, up).inverse());
        Some(())
    }

    /// Points a bone along `way`. `bend` is where its child swings to, if that is a knee or an elbow.
    fn aim(&mut self, joint: usize, way: Vec3, bend: Option<Vec3>) {
        let offsets = self.children[joint].iter().map(|&child| self.joints[child].offset);
        let Some(along) = offsets.sum::<Vec3>().try_normalize() else { return };
        let reference = bend.unwrap_or(if way.z > 0.5 { Vec3::X } else { Vec3::Z });
        let facing = bend.and_then(|_| self.bend_of(joint, along)).unwrap_or_else(|| {
            let parent =
                self.joints[joint].parent.map_or(Quat::IDENTITY, |parent| self.rotation(parent));
            let usual =
                parent * mean_rotation(self.samples.iter().map(|pose| pose[joint].rotation));
            (arc(usual * along, way) * usual).inverse() * reference
        });
        let axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let level = axes
            .filter(|axis| axis.dot(along).abs() < 0.7)
            .map(|axis| axis.reject_from_normalized(along).normalize());
        let Some(axis) = cheapest(level, |axis| -axis.dot(facing)) else { return };
        self.rotations[joint] = Some(frame(way, reference) * frame(along, axis).inverse());
    }

    /// The side, in a bone's own space, toward which the next bone swings.
    fn bend_of(&self, joint: usize, along: Vec3) -> Option<Vec3> {
        let next = *self.children[joint].first()?;
        let offset = self.joints[*self.children[next].first()?].offset;
        let swings = self.samples.iter().map(|pose| pose[next].rotation * offset - offset);
        swings.sum::<Vec3>().reject_from_normalized(along).try_normalize()
    }
}

/// Turns X to `first` and Y to `second`, which are at right angles.
fn frame(first: Vec3, second: Vec3) -> Quat {
    Quat::from_mat3(&Mat3::from_cols(first, second, first.cross(second))).normalize()
}
