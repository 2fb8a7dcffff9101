//! Generating nine head poses from a rig, and the blend space that holds them.

use super::body::Body;
use crate::host::ToEngine;
use godot::classes::animation::{LoopMode, TrackType};
use godot::classes::{
    Animation, AnimationLibrary, AnimationNodeAnimation, AnimationNodeBlendSpace2D,
};
use godot::prelude::*;
use mien_gaze::Part;
use mien_gaze::head_poses::{self, POSES, RING};

/// The library, and the paths of its tracks.
pub fn poses(
    body: &Body,
    skeleton_path: &str,
    parts: [Part; 3],
) -> (Gd<AnimationLibrary>, Vec<NodePath>) {
    let links = body.found.rig.neck_and_head();
    let bones = body.found.rig.bones().skip(links.start).take(links.len());
    let names = bones.filter_map(|bone| Some(body.found.skeleton.as_ref()?.name(bone)));
    let tracks: Vec<NodePath> =
        names.map(|name| NodePath::from(&format!("{skeleton_path}:{name}"))).collect();
    let mut library = AnimationLibrary::new_gd();
    for (name, degrees) in POSES {
        let pose =
            head_poses::pose_at(&body.found.rig, body.found.skeleton.as_ref(), degrees, parts);
        let mut animation = Animation::new_gd();
        animation.set_loop_mode(LoopMode::LINEAR);
        for (path, bone) in tracks.iter().zip(&pose.local[links.clone()]) {
            let track = animation.add_track(TrackType::ROTATION_3D);
            animation.track_set_path(track, path);
            animation.rotation_track_insert_key(track, 0.0, bone.rotation.to_engine());
        }
        library.add_animation(name, &animation);
    }
    (library, tracks)
}

pub fn player_of(library: &str, pose: &str) -> Gd<AnimationNodeAnimation> {
    let mut node = AnimationNodeAnimation::new_gd();
    node.set_animation(&format!("{library}/{pose}"));
    node
}

pub fn blend_space(library: &str) -> Gd<AnimationNodeBlendSpace2D> {
    let mut space = AnimationNodeBlendSpace2D::new_gd();
    space.set_max_space(Vector2::splat(90.0));
    space.set_min_space(Vector2::splat(-90.0));
    space.set_snap(Vector2::splat(15.0));
    space.set_x_label("left");
    space.set_y_label("up");
    // Automatic triangles would cut the left and right halves differently.
    space.set_auto_triangles(false);
    for (name, degrees) in POSES {
        space.add_blend_point(&player_of(library, name), Vector2::new(degrees.x, degrees.y));
    }
    for (index, point) in RING.into_iter().enumerate() {
        space.add_triangle(0, point, RING[(index + 1) % RING.len()]);
    }
    space
}
