//! Writing a character's pose to its skeleton.

use crate::convert::{ToCore, ToEngine};
use godot::classes::Skeleton3D;
use godot::prelude::*;
use mien_motion::data::{Channels, Rig};
use mien_pose::Transform;
use std::cell::RefCell;
use std::sync::{Arc, Weak};

/// How many rotations are read from a pose before any is written.
const BURST: usize = 32;

/// A modifier's pose is thrown away after each frame, and every bone costs a call. So parts that
/// never move, such as relaxed fingers, are put in the skeleton's own pose once.
enum StillBones {
    /// Not put there yet: that cannot be done from inside a modifier.
    Pending,
    /// With each bone as it was left, and the next of them to check.
    Kept(Vec<Transform3D>, usize),
    /// Something else animates them, so they are written each frame.
    Contested,
}

/// A bone of the library's rig and the same bone in the skeleton.
type Link = (usize, i32);

/// Which parts of which bones are written.
#[derive(PartialEq)]
struct Parts {
    /// Every bone that is written, but for those without a parent.
    bones: Vec<Link>,
    tops: Vec<Link>,
    rotations: Vec<Link>,
    translations: Vec<Link>,
    scales: Vec<Link>,
}

thread_local! {
    static KNOWN_PARTS: RefCell<Vec<Weak<Parts>>> = RefCell::default();
}

impl Parts {
    /// Like characters share one copy, which then stays in the processor's cache.
    fn shared(self) -> Arc<Self> {
        KNOWN_PARTS.with_borrow_mut(|known| {
            known.retain(|parts| parts.strong_count() > 0);
            known.iter().filter_map(Weak::upgrade).find(|parts| **parts == self).unwrap_or_else(
                || {
                    let parts = Arc::new(self);
                    known.push(Arc::downgrade(&parts));
                    parts
                },
            )
        })
    }
}

pub struct Writer {
    parts: Arc<Parts>,
    still: StillBones,
}

/// Each of the rig's bones in the skeleton, or the reason why they are not the same rig.
pub fn link_bones(rig: &Rig, skeleton: &Gd<Skeleton3D>) -> Result<Vec<Option<i32>>, String> {
    let baked = &rig.skeleton;
    let find =
        |bone: &mien_pose::Bone| Some(skeleton.find_bone(&bone.name)).filter(|index| *index >= 0);
    let links: Vec<Option<i32>> = baked.bones().iter().map(find).collect();
    let feet = rig.legs.iter().flat_map(|leg| leg.bones.bones()).chain([rig.hips]);
    for bone in feet.flat_map(|toe| baked.lineage(toe)) {
        let name = baked.name(bone);
        let index = links[bone].ok_or_else(|| format!("this one has no bone \"{name}\""))?;
        if skeleton.get_bone_parent(index)
            != baked.parent(bone).and_then(|parent| links[parent]).unwrap_or(-1)
        {
            return Err(format!("bone \"{name}\" has another parent here"));
        }
        let (rest, found) =
            (baked.bones()[bone].rest.translation, skeleton.get_bone_rest(index).origin.to_core());
        if bone != rig.hips
            && baked.is_within(bone, rig.hips)
            && rest.distance(found) > 0.03 * rest.length().max(found.length())
        {
            return Err(format!("bone \"{name}\" has another length or direction here"));
        }
    }
    Ok(links)
}

impl Writer {
    /// `links` has None for bones that are absent or masked.
    pub fn new(rig: &Rig, channels: &Channels, links: &[Option<i32>]) -> Self {
        let link = |bone: usize| Some((bone, links[bone]?));
        let below_top = |bone: &usize| rig.skeleton.parent(*bone).is_some();
        let [rotations, translations, scales] = channels
            .lists()
            .map(|list| list.iter().copied().filter(below_top).filter_map(link).collect());
        let bones = (0..links.len()).filter(below_top).filter_map(link).collect();
        let tops = rig.skeleton.top_bones().filter_map(link).collect();
        let parts = Parts { bones, tops, rotations, translations, scales }.shared();
        Self { parts, still: StillBones::Pending }
    }

    pub fn tops(&self) -> &[Link] {
        &self.parts.tops
    }

    /// `root` takes character space to the skeleton's.
    pub fn write(&mut self, skeleton: &mut Gd<Skeleton3D>, pose: &[Transform], root: &Transform) {
        let skeleton: &mut Skeleton3D = skeleton;
        for &(bone, index) in &self.parts.tops {
            write_whole(skeleton, index, *root * pose[bone]);
        }
        if !self.are_still_bones_kept(skeleton) {
            self.parts
                .bones
                .iter()
                .for_each(|&(bone, index)| write_whole(skeleton, index, pose[bone]));
            return;
        }
        // Another core made the pose. Reads that come together wait for it once, not once each.
        for links in self.parts.rotations.chunks(BURST) {
            let mut rotations = [Quaternion::IDENTITY; BURST];
            for (rotation, &(bone, _)) in rotations.iter_mut().zip(links) {
                *rotation = pose[bone].rotation.to_engine();
            }
            for (&rotation, &(_, index)) in rotations.iter().zip(links) {
                skeleton.set_bone_pose_rotation(index, rotation);
            }
        }
        for &(bone, index) in &self.parts.translations {
            skeleton.set_bone_pose_position(index, pose[bone].translation.to_engine());
        }
        for &(bone, index) in &self.parts.scales {
            skeleton.set_bone_pose_scale(index, pose[bone].scale.to_engine());
        }
    }

    /// Checks one bone a frame, which soon notices another animator and costs next to nothing.
    fn are_still_bones_kept(&mut self, skeleton: &Skeleton3D) -> bool {
        let StillBones::Kept(kept, next) = &mut self.still else { return false };
        *next = (*next + 1) % self.parts.bones.len().max(1);
        if self
            .parts
            .bones
            .get(*next)
            .is_some_and(|&(_, index)| skeleton.get_bone_pose(index) != kept[*next])
        {
            self.still = StillBones::Contested;
            return false;
        }
        true
    }

    pub fn is_pending(&self) -> bool {
        matches!(self.still, StillBones::Pending)
    }

    /// Call once it is pending, outside the skeleton's modifiers.
    pub fn keep_still_bones(&mut self, skeleton: &mut Gd<Skeleton3D>, pose: &[Transform]) {
        let keep = |link: &Link| {
            let mut still = crate::rig::read_bone_pose(skeleton, link.1 as usize);
            let Transform { translation, rotation, scale } = pose[link.0];
            still.rotation =
                if self.parts.rotations.contains(link) { still.rotation } else { rotation };
            still.translation = if self.parts.translations.contains(link) {
                still.translation
            } else {
                translation
            };
            still.scale = if self.parts.scales.contains(link) { still.scale } else { scale };
            write_whole(skeleton, link.1, still);
            skeleton.get_bone_pose(link.1)
        };
        self.still = StillBones::Kept(self.parts.bones.iter().map(keep).collect(), 0);
    }
}

fn write_whole(skeleton: &mut Skeleton3D, index: i32, bone: Transform) {
    skeleton.set_bone_pose_position(index, bone.translation.to_engine());
    skeleton.set_bone_pose_rotation(index, bone.rotation.normalize().to_engine());
    skeleton.set_bone_pose_scale(index, bone.scale.to_engine());
}
