//! The generated mannequin of the demos and tests, as engine objects on the humanoid profile.

use super::resource::MMLibrary;
use crate::host::{ToCore, ToEngine};
use glam::Quat;
use godot::classes::animation::{LoopMode, TrackType};
use godot::classes::{Animation, AnimationLibrary, Skeleton3D, SkeletonProfileHumanoid};
use godot::prelude::*;
use mien_motion::source::SourceClip;
use mien_motion::synth::{self, Repertoire};
use mien_pose::{Bone, Skeleton, Transform};

const SKELETON_NAME: &str = "GeneralSkeleton";
const REPERTOIRES: [Repertoire; 4] =
    [Repertoire::Full, Repertoire::Basic, Repertoire::InPlace, Repertoire::Gestures];

#[godot_api(secondary)]
impl MMLibrary {
    #[func]
    fn _generate_skeleton() -> Gd<Skeleton3D> {
        let (mannequin, mut made) = (Mannequin::new(), Skeleton3D::new_alloc());
        made.set_name(SKELETON_NAME);
        made.set_motion_scale(synth::HIPS_HEIGHT);
        for (index, Bone { name, parent, rest }) in mannequin.skeleton.bones().iter().enumerate() {
            let (bone, into) = (made.add_bone(name), mannequin.to_parent(index));
            made.set_bone_parent(bone, parent.map_or(-1, |parent| parent as i32));
            let rest = Transform::rigid(into * rest.translation, into * mannequin.axes[index]);
            made.set_bone_rest(bone, rest.to_engine());
        }
        made.reset_bone_poses();
        made
    }

    #[func]
    fn _generate_animations(repertoire: u32) -> Option<Gd<AnimationLibrary>> {
        let (mannequin, mut made) = (Mannequin::new(), AnimationLibrary::new_gd());
        for clip in REPERTOIRES.get(repertoire as usize)?.clips() {
            made.add_animation(&clip.name, &mannequin.animation(&clip));
        }
        Some(made)
    }
}

struct Mannequin {
    skeleton: Skeleton,
    /// The profile's axes for each bone, in the model.
    axes: Vec<Quat>,
}

impl Mannequin {
    fn new() -> Self {
        let (skeleton, profile) = (synth::skeleton(), SkeletonProfileHumanoid::new_gd());
        let mut axes = Vec::new();
        for Bone { name, parent, .. } in skeleton.bones() {
            let own = profile.get_reference_pose(profile.find_bone(name)).to_core().rotation;
            axes.push(parent.map_or(own, |parent| axes[parent] * own));
        }
        Self { skeleton, axes }
    }

    /// From the model's axes to those of a bone's parent.
    fn to_parent(&self, bone: usize) -> Quat {
        self.skeleton.parent(bone).map_or(Quat::IDENTITY, |parent| self.axes[parent].inverse())
    }

    fn animation(&self, clip: &SourceClip) -> Gd<Animation> {
        let mut made = Animation::new_gd();
        made.set_length(clip.length);
        made.set_loop_mode(if clip.marked_looping { LoopMode::LINEAR } else { LoopMode::NONE });
        clip.markers.iter().for_each(|marker| made.add_marker(&marker.name, marker.time.into()));
        for track in &clip.tracks {
            let path = format!("%{SKELETON_NAME}:{}", self.skeleton.name(track.bone));
            let mut add = |kind, times: &[f32], value: &dyn Fn(usize) -> Variant| {
                let index = made.add_track(kind);
                made.track_set_path(index, &path);
                for (key, &time) in times.iter().enumerate() {
                    made.track_insert_key(index, time.into(), &value(key));
                }
            };
            let (into, axes) = (self.to_parent(track.bone), self.axes[track.bone]);
            let (turns, places) = (&track.rotation, &track.translation);
            let turn = |key: usize| (into * turns.values[key] * axes).normalize();
            add(TrackType::ROTATION_3D, &turns.times, &|key| turn(key).to_engine().to_variant());
            if !places.times.is_empty() {
                let place =
                    |key: usize| (into * places.values[key] / synth::HIPS_HEIGHT).to_engine();
                add(TrackType::POSITION_3D, &places.times, &|key| place(key).to_variant());
            }
        }
        made
    }
}
