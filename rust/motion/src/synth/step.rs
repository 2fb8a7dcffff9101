//! One swing of a foot, and the place where it then stands.

use crate::root::turned;
use glam::{Quat, Vec3, vec3};

/// From the ground below the ankle.
const ANKLE: Vec3 = vec3(0.0, 0.08, 0.0);
const BALL: Vec3 = vec3(0.0, 0.025, 0.135);
const HEEL: Vec3 = vec3(0.0, 0.0, -0.05);

#[derive(Clone, Copy, Default)]
pub struct Step {
    /// 0 is the left foot.
    pub side: usize,
    pub lift_time: f32,
    pub land_time: f32,
    /// The length of a whole cycle of the gait.
    pub period: f32,
    pub place: Vec3,
    pub yaw: f32,
    /// The foot's pitch as it leaves the ground and as it lands. Above 0 the heel is up.
    pub lift_pitch: f32,
    pub land_pitch: f32,
    pub height: f32,
    /// From 0 for a walk to 1 for a run.
    pub running: f32,
    /// From 0 for a shuffle to 1 for a full stride.
    pub vigour: f32,
    pub is_leap: bool,
}

impl Step {
    pub fn ankle(&self, pitch: f32) -> Vec3 {
        self.place + turned(rolled_ankle(pitch), self.yaw)
    }
}

/// The ankle of a standing foot, as that rolls about its heel or its ball.
pub fn rolled_ankle(pitch: f32) -> Vec3 {
    let pivot = if pitch > 0.0 { BALL } else { HEEL };
    pivot + Quat::from_rotation_x(pitch) * (ANKLE - pivot)
}
