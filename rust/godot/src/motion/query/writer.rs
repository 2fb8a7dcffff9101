//! Writing a character's pose to its skeleton.

use crate::host::{ToCore, ToEngine};
use crate::rig::read_bone_pose;
use godot::classes::Skeleton3D;
use godot::prelude::*;
use mien_motion::character::Character;
use mien_motion::data::Rig;
use mien_pose::Transform;
use std::sync::{Arc, Mutex, PoisonError, Weak};

/// How many rotations are read from a pose before any is written.
const BURST: usize = 32;
/// Two bones whose lengths differ by less than this share are the same bone.
const SAME_LENGTH: f32 = 0.03;
/// A scale within this share of the rest's is not the clips' doing.
const SAME_SCALE: f32 = 1e-3;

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
    /// The skeleton's index for each of the rig's bones. None for one that is absent or masked.
    indices: Vec<Option<i32>>,
    /// Whether the clips scale each of them. Any other keeps the scale that a script gives it.
    are_scaled: Vec<bool>,
    /// The bones without a parent, and all the others.
    tops: Vec<Link>,
    lower: Vec<Link>,
    /// Of the lower bones, those with a part that moves.
    rotations: Vec<Link>,
    translations: Vec<Link>,
    scales: Vec<Link>,
}

impl Parts {
    /// Like characters share one copy, which then stays in the processor's cache.
    fn shared(self) -> Arc<Self> {
        static KNOWN: Mutex<Vec<Weak<Parts>>> = Mutex::new(Vec::new());
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        known.retain(|parts| parts.strong_count() > 0);
        known.iter().filter_map(Weak::upgrade).find(|parts| **parts == self).unwrap_or_else(|| {
            let parts = Arc::new(self);
            known.push(Arc::downgrade(&parts));
            parts
        })
    }

    fn write_whole(&self, skeleton: &mut Skeleton3D, (bone, index): Link, pose: Transform) {
        skeleton.set_bone_pose_position(index, pose.translation.to_engine());
        skeleton.set_bone_pose_rotation(index, pose.rotation.normalize().to_engine());
        if self.are_scaled[bone] {
            skeleton.set_bone_pose_scale(index, pose.scale.to_engine());
        }
    }
}

pub struct Writer {
    parts: Arc<Parts>,
    still: StillBones,
    skeleton_version: u64,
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
            && rest.distance(found) > SAME_LENGTH * rest.length().max(found.length())
        {
            return Err(format!("bone \"{name}\" has another length or direction here"));
        }
    }
    Ok(links)
}

impl Writer {
    /// `links` are from [`link_bones`]. The `masked` bones and all below them are left alone.
    pub fn new(
        character: &Character,
        skeleton: &Gd<Skeleton3D>,
        links: Vec<Option<i32>>,
        masked: &[String],
    ) -> Self {
        let masked: Vec<i32> = masked.iter().map(|name| skeleton.find_bone(name)).collect();
        let is_free = |&bone: &i32| {
            let parent =
                |&bone: &i32| Some(skeleton.get_bone_parent(bone)).filter(|parent| *parent >= 0);
            masked.is_empty()
                || !std::iter::successors(Some(bone), parent).any(|above| masked.contains(&above))
        };
        let indices: Vec<Option<i32>> = links.iter().map(|link| link.filter(is_free)).collect();
        let (rig, channels) = (&character.library().database.rig, character.channels());
        let link = |bone: usize| Some((bone, indices[bone]?));
        let is_lower = |bone: &usize| rig.skeleton.parent(*bone).is_some();
        let is_scaled = |bone: usize| {
            let unit = if is_lower(&bone) { 1.0 } else { rig.unit() };
            let (posed, rest) =
                (character.pose()[bone].scale * unit, rig.skeleton.bones()[bone].rest.scale);
            channels.scales.contains(&bone)
                || posed.distance(rest) > SAME_SCALE * rest.length()
                || rest.x < 0.0
        };
        let [rotations, translations, scales] = channels
            .lists()
            .map(|list| list.iter().copied().filter(is_lower).filter_map(link).collect());
        let lower = (0..links.len()).filter(is_lower).filter_map(link).collect();
        let tops = rig.skeleton.top_bones().filter_map(link).collect();
        let are_scaled = (0..links.len()).map(is_scaled).collect();
        let parts = Parts { indices, are_scaled, tops, lower, rotations, translations, scales };
        Self {
            parts: parts.shared(),
            still: StillBones::Pending,
            skeleton_version: skeleton.get_version(),
        }
    }

    /// False once the skeleton has gained, lost or renamed a bone.
    #[inline]
    pub fn fits(&self, skeleton: &Skeleton3D) -> bool {
        skeleton.get_version() == self.skeleton_version
    }

    pub fn tops(&self) -> &[Link] {
        &self.parts.tops
    }

    pub fn bones(&self) -> impl Iterator<Item = Link> {
        self.parts.tops.iter().chain(&self.parts.lower).copied()
    }

    pub fn index_of(&self, bone: usize) -> Option<i32> {
        *self.parts.indices.get(bone)?
    }

    pub fn is_scaled(&self, bone: usize) -> bool {
        self.parts.are_scaled[bone]
    }

    /// The global pose that writing would give one of the skeleton's bones.
    pub fn global_pose(
        &self,
        skeleton: &Gd<Skeleton3D>,
        character: &Character,
        index: i32,
    ) -> Transform3D {
        let mut local = read_bone_pose(skeleton, index as usize);
        if let Some(link @ (bone, _)) = self.bones().find(|link| link.1 == index) {
            let root = if self.tops().contains(&link) {
                character.root_in_skeleton()
            } else {
                Transform::IDENTITY
            };
            let posed = root * character.pose()[bone];
            local = Transform {
                scale: if self.is_scaled(bone) { posed.scale } else { local.scale },
                ..posed
            };
        }
        match skeleton.get_bone_parent(index) {
            ..0 => local.to_engine(),
            parent => self.global_pose(skeleton, character, parent) * local.to_engine(),
        }
    }

    pub fn write(&mut self, skeleton: &mut Skeleton3D, character: &Character) {
        let are_still_bones_kept = self.are_still_bones_kept(skeleton);
        let (parts, pose, root) = (&*self.parts, character.pose(), character.root_in_skeleton());
        parts.tops.iter().for_each(|&link| parts.write_whole(skeleton, link, root * pose[link.0]));
        if !are_still_bones_kept {
            return parts
                .lower
                .iter()
                .for_each(|&link| parts.write_whole(skeleton, link, pose[link.0]));
        }
        // Another core made the pose. Reads that come together wait for it once, not once each.
        for links in parts.rotations.chunks(BURST) {
            let mut rotations = [Quaternion::IDENTITY; BURST];
            for (rotation, &(bone, _)) in rotations.iter_mut().zip(links) {
                *rotation = pose[bone].rotation.to_engine();
            }
            for (&rotation, &(_, index)) in rotations.iter().zip(links) {
                skeleton.set_bone_pose_rotation(index, rotation);
            }
        }
        for &(bone, index) in &parts.translations {
            skeleton.set_bone_pose_position(index, pose[bone].translation.to_engine());
        }
        for &(bone, index) in &parts.scales {
            skeleton.set_bone_pose_scale(index, pose[bone].scale.to_engine());
        }
    }

    /// Checks one bone a frame, which soon notices another animator and costs next to nothing.
    fn are_still_bones_kept(&mut self, skeleton: &Skeleton3D) -> bool {
        let StillBones::Kept(kept, next) = &mut self.still else { return false };
        *next = (*next + 1) % kept.len().max(1);
        let checked = self.parts.lower.get(*next);
        let is_kept =
            checked.is_none_or(|&(_, index)| skeleton.get_bone_pose(index) == kept[*next]);
        if !is_kept {
            self.still = StillBones::Contested;
        }
        is_kept
    }

    pub fn is_pending(&self) -> bool {
        matches!(self.still, StillBones::Pending)
    }

    /// Call once it is pending, outside the skeleton's modifiers.
    pub fn keep_still_bones(&mut self, skeleton: &mut Gd<Skeleton3D>, pose: &[Transform]) {
        if !self.fits(skeleton) {
            return;
        }
        let parts = &*self.parts;
        let keep = |link: &Link| {
            let (own, posed) = (read_bone_pose(skeleton, link.1 as usize), pose[link.0]);
            let still = Transform {
                translation: if parts.translations.contains(link) { own } else { posed }
                    .translation,
                rotation: if parts.rotations.contains(link) { own } else { posed }.rotation,
                scale: if parts.scales.contains(link) { own } else { posed }.scale,
            };
            parts.write_whole(skeleton, *link, still);
            skeleton.get_bone_pose(link.1)
        };
        self.still = StillBones::Kept(parts.lower.iter().map(keep).collect(), 0);
    }
}
