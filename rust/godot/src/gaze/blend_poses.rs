//! Generating nine head poses from a rig, and the blend space that holds them.

use super::body::Body;
use crate::host::ToEngine;
use glam::Vec2;
use godot::classes::animation::{LoopMode, TrackType};
use godot::classes::{
    Animation, AnimationLibrary, AnimationNodeAnimation, AnimationNodeBlendSpace2D,
};
use godot::prelude::*;
use mien_gaze::{Part, pose_for};

pub const CENTER: &str = "center";
/// Positions in leftward and upward degrees. The mixer composes poses in this order, and a head
/// stays level only when yaw comes before pitch.
const POSES: [(&str, Vec2); 9] = [
    (CENTER, Vec2::new(0.0, 0.0)),
    ("left", Vec2::new(90.0, 0.0)),
    ("right", Vec2::new(-90.0, 0.0)),
    ("up_left", Vec2::new(90.0, 90.0)),
    ("up_right", Vec2::new(-90.0, 90.0)),
    ("down_left", Vec2::new(90.0, -90.0)),
    ("down_right", Vec2::new(-90.0, -90.0)),
    ("up", Vec2::new(0.0, 90.0)),
    ("down", Vec2::new(0.0, -90.0)),
];
/// The poses around the centre, in turn.
const RING: [i32; 8] = [1, 3, 7, 4, 2, 6, 8, 5];
/// The pitch of a pose, as a share of its position's. Up and down go past the vertical, to leave
/// room for a chest that leans the other way. Corners stop short of it, or blending along the top
/// would only roll the head.
const MIDDLE_PITCH: f32 = 1.2;
const CORNER_PITCH: f32 = 0.55;

/// The library, and the paths of its tracks.
pub fn poses(
    body: &Body,
    skeleton_path: &str,
    parts: [Part; 3],
) -> (Gd<AnimationLibrary>, Vec<NodePath>) {
    let links = body.rig.neck_and_head();
    let bones = body.rig.bones().skip(links.start).take(links.len());
    let names = bones.filter_map(|bone| Some(body.skeleton.as_ref()?.name(bone)));
    let tracks: Vec<NodePath> =
        names.map(|name| NodePath::from(&format!("{skeleton_path}:{name}"))).collect();
    let mut library = AnimationLibrary::new_gd();
    for (name, degrees) in POSES {
        let mut pose = body.rig.rest_pose(body.skeleton.as_ref());
        let pitch = degrees.y * if degrees.x == 0.0 { MIDDLE_PITCH } else { CORNER_PITCH };
        pose_for(&body.rig, &mut pose, degrees.with_y(pitch).map(f32::to_radians), parts);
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
