//! Pairing a skeleton's left and right bones, by name where it can and by shape elsewhere.

use crate::statistics::{largest, mean, percentile};
use crate::{Skeleton, names};
use glam::Vec3;

pub struct Symmetry {
    /// Each bone's twin; a bone on the centre line is its own.
    pub mirror_bones: Vec<usize>,
    /// The unit normal of the plane of symmetry, of either sign.
    pub lateral: Vec3,
}

impl Symmetry {
    /// Whether nearly all of the pairs are mirror images.
    pub fn is_exact(&self, positions: &[Vec3]) -> bool {
        let gaps =
            self.mirror_bones.iter().zip(positions).map(|(&twin, &own)| own - positions[twin]);
        let gaps = gaps.filter(|gap| *gap != Vec3::ZERO);
        let skew = percentile(gaps.clone().map(|gap| gap.cross(self.lateral).length()), 0.9);
        skew.unwrap_or(0.0) <= MOST_SKEW * largest(gaps.map(Vec3::length))
    }

    /// How far the unpaired bones lie from one plane, as a spine does from the wrong one.
    fn spread(&self, positions: &[Vec3]) -> f32 {
        let unpaired = (0..positions.len()).filter(|&bone| self.mirror_bones[bone] == bone);
        let asides = unpaired.map(|bone| positions[bone].dot(self.lateral));
        let middle = mean(asides.clone());
        mean(asides.map(|aside| (aside - middle).abs()))
    }

    fn paired_count(&self) -> usize {
        self.mirror_bones.iter().enumerate().filter(|(bone, twin)| bone != *twin).count()
    }
}

/// Mirror images lie this near to straight across, as a share of the widest pair's span.
const MOST_SKEW: f32 = 0.05;
/// Twins' branches differ in length by less than this share. Those made by mirroring agree closely.
const ALIKE: f32 = 0.25;
const MIRRORED: f32 = 0.03;

/// A bone with all that hangs below it.
#[derive(Clone, Copy)]
struct Branch {
    bones: usize,
    length: f32,
    position_sum: Vec3,
}

impl Branch {
    fn centre(&self) -> Vec3 {
        self.position_sum / self.bones as f32
    }
}

struct Pairing<'a> {
    skeleton: &'a Skeleton,
    branches: Vec<Branch>,
    lateral: Option<Vec3>,
    /// The most that siblings may differ in length, as a share.
    length_gap: f32,
}

/// `positions` are the joints in the skeleton's space. `usual` is the scene's X, which serves
/// where no long limbs give the plane. None when nothing comes in pairs.
pub fn find(skeleton: &Skeleton, positions: &[Vec3], usual: Option<Vec3>) -> Option<Symmetry> {
    let branch = |&position_sum| Branch { bones: 1, length: 0.0, position_sum };
    let mut branches: Vec<Branch> = positions.iter().map(branch).collect();
    for &bone in skeleton.order().iter().rev() {
        if let Some(parent) = skeleton.parent(bone) {
            let child = branches[bone];
            branches[parent].bones += child.bones;
            branches[parent].length += child.length + positions[bone].distance(positions[parent]);
            branches[parent].position_sum += child.position_sum;
        }
    }
    // Whole limbs give the plane, and the plane then tells small bones apart.
    let mut pairing = Pairing { skeleton, branches, lateral: None, length_gap: MIRRORED };
    let mut lateral = pairing.plane(positions).or(usual);
    pairing.length_gap = ALIKE;
    lateral = lateral.or_else(|| pairing.plane(positions));
    let [own, by_scene] = [lateral, usual].map(|lateral| {
        let lateral = *pairing.lateral.insert(lateral.unwrap_or(Vec3::X));
        Symmetry { mirror_bones: pairing.pair_all(), lateral }
    });
    // Many legs that are all alike may have been paired at random, which tilts the plane.
    let is_better = by_scene.paired_count() >= own.paired_count()
        && by_scene.is_exact(positions)
        && (!own.is_exact(positions) || by_scene.spread(positions) < own.spread(positions));
    Some(if is_better { by_scene } else { own }).filter(|found| found.paired_count() > 0)
}

impl Pairing<'_> {
    fn plane(&self, positions: &[Vec3]) -> Option<Vec3> {
        let mut across = Vec3::ZERO;
        for (bone, twin) in self.pair_all().into_iter().enumerate() {
            let gap = positions[bone] - positions[twin];
            across += if gap.dot(across) < 0.0 { -gap } else { gap };
        }
        across.try_normalize()
    }

    fn pair_all(&self) -> Vec<usize> {
        let skeleton = self.skeleton;
        let mut mirror_bones: Vec<usize> = (0..skeleton.bone_count()).collect();
        let roots: Vec<usize> =
            mirror_bones.iter().copied().filter(|&b| skeleton.parent(b).is_none()).collect();
        self.pair_among(&roots, &roots, &mut mirror_bones);
        for &bone in skeleton.order() {
            let twin = mirror_bones[bone];
            if twin >= bone {
                self.pair_among(
                    skeleton.children(bone),
                    skeleton.children(twin),
                    &mut mirror_bones,
                );
            }
        }
        mirror_bones
    }

    fn pair_among(&self, these: &[usize], those: &[usize], mirror_bones: &mut [usize]) {
        let are_siblings = these == those;
        let pairs = these.iter().flat_map(|&a| those.iter().map(move |&b| (a, b)));
        let mut pairs: Vec<(f32, usize, usize)> = pairs
            .filter(|&(a, b)| !are_siblings || a < b)
            .filter_map(|(a, b)| Some((self.mismatch(a, b, are_siblings)?, a, b)))
            .collect();
        pairs.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (_, a, b) in pairs {
            if mirror_bones[a] == a && mirror_bones[b] == b {
                mirror_bones.swap(a, b);
            }
        }
    }

    /// How unlike twins two branches are, or None when they cannot be twins.
    fn mismatch(&self, a: usize, b: usize, are_siblings: bool) -> Option<f32> {
        let (name_a, name_b) = (self.skeleton.name(a), self.skeleton.name(b));
        if names::are_mirrored(name_a, name_b) {
            return Some(-1.0);
        }
        let (a, b) = (self.branches[a], self.branches[b]);
        let same_side = names::side(name_a).is_some() && names::side(name_a) == names::side(name_b);
        let length_gap = (a.length - b.length).abs() / a.length.max(b.length).max(1e-12);
        // A socket for a weapon may hang on one side only.
        let is_alike =
            a.bones.abs_diff(b.bones) <= a.bones.min(b.bones) / 3 && length_gap < self.length_gap;
        if same_side || are_siblings && !is_alike {
            return None;
        }
        let Some(lateral) = self.lateral else {
            return (!are_siblings || a.bones >= 3).then_some(length_gap);
        };
        let gap = a.centre() - b.centre();
        let skew = gap.reject_from_normalized(lateral).length() / gap.length().max(1e-12);
        let is_across = skew < 0.7 && gap.length() > 0.0;
        (!are_siblings || is_across).then_some(skew + length_gap + a.bones.abs_diff(b.bones) as f32)
    }
}
