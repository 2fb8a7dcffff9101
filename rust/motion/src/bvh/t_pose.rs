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
use mien_pose::statistics::{cheapest, mean_rotation, mean_vector};

/// A foot slopes down to its toe, which lies flat.
const FOOT: Vec3 = Vec3::new(0.0, -0.45, 0.89);
/// Twin limbs differ in length by less than this share.
const TWINS: f32 = 0.15;
/// A first bone shorter than this share of its limb only joins it to the trunk.
const SOCKET_SHARE: f32 = 0.17;
/// A bend of this much tells as much of a limb's front as the way that it is held.
const TELLING_BEND: f32 = 0.5; // rad
/// The cosine under which an axis lies across a bone.
const ACROSS: f32 = 0.7;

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
        spine[..spine.len() - 1].iter().for_each(|&joint| self.aim_as_held(joint, Vec3::Y));
        self.set_fork(chest, &arms, &neck)?;
        neck.iter().for_each(|&joint| self.aim_as_held(joint, Vec3::Y));
        self.set_arms(&arms)?;
        for leg in &legs {
            let thigh = self.first_long(leg)?;
            let front = self.front_as_held(leg[thigh], Vec3::NEG_Y) - self.bend_of(leg[thigh]);
            self.aim(leg[thigh], Vec3::NEG_Y, front);
            let ways =
                [Vec3::NEG_Y, FOOT.normalize()].into_iter().chain(std::iter::repeat(Vec3::Z));
            leg[thigh + 1..]
                .iter()
                .zip(ways)
                .for_each(|(&joint, way)| self.aim_as_held(joint, way));
        }
        Some(())
    }

    /// Arms twist freely, so both are heard on where the front is, and their lower bones only follow.
    fn set_arms(&mut self, arms: &[Vec<usize>; 2]) -> Option<()> {
        let (upper, ways) = (self.first_long(&arms[0])?, [Vec3::X, Vec3::NEG_X]);
        for (arm, way) in arms.iter().zip(ways) {
            arm[..upper].iter().for_each(|&joint| self.aim_as_held(joint, way));
        }
        let fronts = [0, 1].map(|side| {
            self.bend_of(arms[side][upper]) + self.front_as_held(arms[side][upper], ways[side])
        });
        let offsets = |side: usize| arms[side][1..].iter().map(|&joint| self.joints[joint].offset);
        let signs = offsets(0).zip(offsets(1)).map(|(a, b)| a * b).sum::<Vec3>().signum();
        let mirror = if signs.element_product() < 0.0 { signs } else { Vec3::ZERO };
        for (side, arm) in arms.iter().enumerate() {
            self.aim(arm[upper], ways[side], fronts[side] + mirror * fronts[1 - side]);
            for pair in arm[upper..].windows(2) {
                let front = self.rotation(pair[0]).inverse() * Vec3::Z;
                self.aim(pair[1], ways[side], front);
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

    /// The way that a bone points, in its own space. None for a tip.
    fn along(&self, joint: usize) -> Option<Vec3> {
        let offsets = self.children[joint].iter().map(|&child| self.joints[child].offset);
        offsets.sum::<Vec3>().try_normalize()
    }

    /// Points a bone along `way`. Of its own axes, the nearest to `front` turns to [`reference`].
    fn aim(&mut self, joint: usize, way: Vec3, front: Vec3) {
        let Some(along) = self.along(joint) else { return };
        let axes = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        let across = axes.filter(|axis| axis.dot(along).abs() < ACROSS);
        let across = across.map(|axis| axis.reject_from_normalized(along).normalize());
        let Some(axis) = cheapest(across, |axis| -axis.dot(front)) else { return };
        self.rotations[joint] = Some(frame(way, reference(way)) * frame(along, axis).inverse());
    }

    fn aim_as_held(&mut self, joint: usize, way: Vec3) {
        self.aim(joint, way, self.front_as_held(joint, way));
    }

    /// A bone's front in its own space, if it swings to `way` from where the take usually holds it.
    fn front_as_held(&self, joint: usize, way: Vec3) -> Vec3 {
        let parent = self.joints[joint].parent.map_or(Quat::IDENTITY, |at| self.rotation(at));
        let usual = parent * mean_rotation(self.samples.iter().map(|pose| pose[joint].rotation));
        let swing = self.along(joint).map_or(Quat::IDENTITY, |along| arc(usual * along, way));
        (swing * usual).inverse() * reference(way)
    }

    /// The side, in a bone's own space, toward which the next bone swings. It is longer the further
    /// that swings, as a nearly straight joint tells little.
    fn bend_of(&self, joint: usize) -> Vec3 {
        let next = self.children[joint].first().and_then(|&next| Some((next, self.along(next)?)));
        let Some(((next, way), along)) = next.zip(self.along(joint)) else { return Vec3::ZERO };
        let swings = self.samples.iter().map(|pose| pose[next].rotation * way - way);
        mean_vector(swings).reject_from_normalized(along) / TELLING_BEND
    }
}

/// The body's front, or its left for a bone that points forward.
fn reference(way: Vec3) -> Vec3 {
    if way.z > 0.5 { Vec3::X } else { Vec3::Z }
}

/// Turns X to `first` and Y to `second`, which are at right angles.
fn frame(first: Vec3, second: Vec3) -> Quat {
    Quat::from_mat3(&Mat3::from_cols(first, second, first.cross(second))).normalize()
}
