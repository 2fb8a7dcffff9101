//! The nine head poses of a generated blend space, and checks on the layout of any.

use crate::chain::pose_for;
use crate::rig::{Pose, Rig};
use crate::settings::Part;
use glam::Vec2;
use mien_pose::Skeleton;

pub const CENTER: &str = "center";
/// Positions in leftward and upward degrees. The mixer composes poses in this order, and a head
/// stays level only when yaw comes before pitch.
pub const POSES: [(&str, Vec2); 9] = [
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
pub const RING: [i32; 8] = [1, 3, 7, 4, 2, 6, 8, 5];
/// The pitch of a pose, as a share of its position's. Up and down go past the vertical, to leave
/// room for a chest that leans the other way. Corners stop short of it, or blending along the top
/// would only roll the head.
const MIDDLE_PITCH: f32 = 1.2;
const CORNER_PITCH: f32 = 0.55;

/// The pose for one of the positions in [`POSES`].
pub fn pose_at(rig: &Rig, skeleton: Option<&Skeleton>, degrees: Vec2, parts: [Part; 3]) -> Pose {
    let mut pose = rig.rest_pose(skeleton);
    let pitch = degrees.y * if degrees.x == 0.0 { MIDDLE_PITCH } else { CORNER_PITCH };
    pose_for(rig, &mut pose, degrees.with_y(pitch).map(f32::to_radians), parts);
    pose
}

pub fn span_an_area(points: &[Vec2]) -> bool {
    let turn = |b: &Vec2, c: &Vec2| (b - points[0]).perp_dot(c - points[0]);
    points.iter().any(|b| points.iter().any(|c| turn(b, c) != 0.0))
}

/// Whether the triangles join all the points: an edge with points on its far side needs a second one there.
pub fn have_no_gap(points: &[Vec2], triangles: &[[usize; 3]]) -> bool {
    let mut edges = triangles.iter().flat_map(|&[a, b, c]| [(a, b, c), (b, c, a), (c, a, b)]);
    let is_closed = |(a, b, own): (usize, usize, usize)| {
        let side = |point: Vec2| (points[b] - points[a]).perp_dot(point - points[a]);
        let is_rim = points.iter().all(|&point| side(point) * side(points[own]) >= -1e-3);
        is_rim
            || triangles.iter().filter(|other| other.contains(&a) && other.contains(&b)).count() > 1
    };
    !triangles.is_empty() && edges.all(is_closed)
}
