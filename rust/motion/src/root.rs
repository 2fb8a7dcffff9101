//! A character's place on the ground.

use glam::{Quat, Vec3};
use mien_pose::Transform;
use serde::{Deserialize, Serialize};
use std::f32::consts::{PI, TAU};

/// A position and a heading, or the rate at which they change.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Root {
    pub position: Vec3,
    /// Radians about Y. At 0 the character faces +Z.
    pub yaw: f32,
}

impl Root {
    pub fn transform(self) -> Transform {
        Transform::rigid(self.position, Quat::from_rotation_y(self.yaw))
    }

    #[inline]
    pub fn point(self, local: Vec3) -> Vec3 {
        self.position + turned(local, self.yaw)
    }

    pub fn then(self, local: Self) -> Self {
        Self { position: self.point(local.position), yaw: self.yaw + local.yaw }
    }

    /// `other` as seen from here.
    #[inline]
    pub fn to_local(self, other: Self) -> Self {
        Self {
            position: turned(other.position - self.position, -self.yaw),
            yaw: other.yaw - self.yaw,
        }
    }

    #[inline]
    pub fn lerp(self, other: Self, share: f32) -> Self {
        self + (other - self) * share
    }

    #[inline]
    pub fn mirrored(self) -> Self {
        Self { position: self.position.with_x(-self.position.x), yaw: -self.yaw }
    }

    pub fn is_finite(self) -> bool {
        self.position.is_finite() && self.yaw.is_finite()
    }
}

impl std::ops::Add for Root {
    type Output = Self;
    #[inline]
    fn add(self, other: Self) -> Self {
        Self { position: self.position + other.position, yaw: self.yaw + other.yaw }
    }
}

impl std::ops::Sub for Root {
    type Output = Self;
    #[inline]
    fn sub(self, other: Self) -> Self {
        Self { position: self.position - other.position, yaw: self.yaw - other.yaw }
    }
}

impl std::ops::Mul<f32> for Root {
    type Output = Self;
    #[inline]
    fn mul(self, factor: f32) -> Self {
        Self { position: self.position * factor, yaw: self.yaw * factor }
    }
}

#[inline]
pub fn turned(vector: Vec3, yaw: f32) -> Vec3 {
    let (sine, cosine) = yaw.sin_cos();
    Vec3::new(vector.x * cosine + vector.z * sine, vector.y, vector.z * cosine - vector.x * sine)
}

#[inline]
pub fn yaw_of(direction: Vec3) -> f32 {
    direction.x.atan2(direction.z)
}

/// The yaw that a bone faces. `left` is the character's left in the bone's own space.
pub fn heading(bone: &Transform, left: Vec3) -> f32 {
    yaw_of((bone.rotation * left).cross(Vec3::Y))
}

/// The same angle, within half a turn of zero.
#[inline]
pub fn wrapped(angle: f32) -> f32 {
    if angle.abs() <= PI { angle } else { (angle + PI).rem_euclid(TAU) - PI }
}

#[inline]
pub fn flatten(vector: Vec3) -> Vec3 {
    vector.with_y(0.0)
}
