//! Measuring what the poses of a blend space do to the head.

use super::blend_tree::{self, PosePoint};
use super::body::Body;
use crate::host::ToCore;
use glam::{Vec2, Vec3};
use godot::classes::animation::TrackType;
use godot::classes::{AnimationNodeBlend2, AnimationNodeBlendSpace2D, AnimationTree, Geometry2D};
use godot::prelude::*;
use mien_gaze::pose_space::{HeadPose, PoseSpace};

pub fn measure(
    body: Option<&Body>,
    tree: &Gd<AnimationTree>,
    space: &Gd<AnimationNodeBlendSpace2D>,
    blend: Option<&Gd<AnimationNodeBlend2>>,
) -> PoseSpace {
    let to_core = |vector: Vector2| Vec2::new(vector.x, vector.y);
    let filter = blend.filter(|blend| blend.is_filter_enabled());
    let pose = |point: &PosePoint| {
        Some(HeadPose { position: to_core(point.position), turns: turns(body?, point, filter)? })
    };
    let poses: Vec<HeadPose> =
        blend_tree::pose_points(tree, space).iter().filter_map(pose).collect();
    let triangles = triangles(space, &poses);
    PoseSpace::new(poses, triangles, [space.get_min_space(), space.get_max_space()].map(to_core))
}

/// The engine makes automatic triangles late, so they are made here in the same way.
fn triangles(space: &Gd<AnimationNodeBlendSpace2D>, poses: &[HeadPose]) -> Vec<[usize; 3]> {
    if !space.get_auto_triangles() && poses.len() == space.get_blend_point_count() as usize {
        let corners =
            |triangle| [0, 1, 2].map(|at| space.get_triangle_point(triangle, at) as usize);
        return (0..space.get_triangle_count()).map(corners).collect();
    }
    if poses.len() < 3 {
        return Vec::new();
    }
    let points = poses.iter().map(|pose| Vector2::new(pose.position.x, pose.position.y)).collect();
    let corners = Geometry2D::singleton().triangulate_delaunay(&points);
    corners.as_slice().as_chunks().0.iter().map(|corners| corners.map(|at| at as usize)).collect()
}

/// How a point's animation turns each bone up to the head, where the filter lets it through.
fn turns(
    body: &Body,
    point: &PosePoint,
    filter: Option<&Gd<AnimationNodeBlend2>>,
) -> Option<Vec<Vec3>> {
    let (skeleton, animation) = (body.found.skeleton.as_ref()?, point.animation.as_ref()?);
    let chain: Vec<usize> =
        body.found.rig.bones().take(body.found.rig.neck_and_head().end).collect();
    let mut turns = vec![Vec3::ZERO; chain.len()];
    for track in 0..animation.get_track_count() {
        let path = animation.track_get_path(track);
        let name = path.get_concatenated_subnames().to_string();
        if animation.track_get_type(track) == TrackType::ROTATION_3D
            && animation.track_is_enabled(track)
            && animation.track_get_key_count(track) > 0
            && filter.is_none_or(|blend| blend.is_path_filtered(&path))
            && let Some(link) = chain.iter().position(|&bone| skeleton.name(bone) == name)
        {
            let rotation = animation.rotation_track_interpolate(track, 0.0).to_core();
            turns[link] = body.found.rig.turn_from_rest(skeleton, chain[link], rotation);
        }
    }
    Some(turns)
}
