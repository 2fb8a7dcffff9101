//! Springs that take a body's velocity and facing to their goals. The same springs predict it.

use crate::root::{Root, flatten, wrapped, yaw_of};
use glam::Vec3;
use mien_pose::spring::Damping;

/// After this many half-lives a spring has come to rest.
const SETTLED: f32 = 20.0;

/// Half-lives in seconds.
#[derive(Clone, Copy, Debug)]
pub struct Springs {
    pub velocity: f32,
    pub facing: f32,
}

impl Default for Springs {
    fn default() -> Self {
        Self { velocity: 0.27, facing: 0.27 }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Controller {
    pub velocity: Vec3,
    pub acceleration: Vec3,
    pub yaw: f32,
    pub yaw_rate: f32,
    /// It keeps its last value while nothing says where to face, so a stop turns nothing back.
    pub goal_yaw: f32,
}

impl Controller {
    pub fn facing(yaw: f32) -> Self {
        Self { yaw, goal_yaw: yaw, ..Self::default() }
    }

    /// Faces `stated`, or else the way of travel if that is faster than `least_speed`.
    pub fn aim(&mut self, stated: Option<f32>, travel: Vec3, least_speed: f32) {
        let of_travel = || (flatten(travel).length() > least_speed).then(|| yaw_of(travel));
        self.goal_yaw = stated.or_else(of_travel).unwrap_or(self.goal_yaw);
    }

    /// Returns the way covered.
    pub fn advance(&mut self, goal: Vec3, springs: Springs, delta: f32) -> Vec3 {
        let ahead = self.predict(goal, springs, delta);
        let (velocity, facing) =
            (Damping::new(springs.velocity, delta), Damping::new(springs.facing, delta));
        (self.velocity, self.acceleration) =
            velocity.approach(self.velocity, self.acceleration, flatten(goal));
        self.yaw_rate = facing.decay(self.yaw_error(), self.yaw_rate).1;
        self.yaw = wrapped(ahead.yaw);
        ahead.position
    }

    /// Where the body will be, from where it is.
    pub fn predict(&self, goal: Vec3, springs: Springs, seconds: f32) -> Root {
        let position = Damping::new(springs.velocity, seconds).integral(
            self.velocity,
            self.acceleration,
            flatten(goal),
        );
        let error = self.yaw_error();
        let turn = Damping::new(springs.facing, seconds).decay(error, self.yaw_rate).0 - error;
        Root { position, yaw: self.yaw + turn }
    }

    /// Where the body would come to rest if its goal were zero from now on.
    pub fn stopping_point(&self, springs: Springs) -> Vec3 {
        self.predict(Vec3::ZERO, springs, SETTLED * springs.velocity).position
    }

    /// Loses the motion that goes into a wall.
    pub fn meet_wall(&mut self, normal: Vec3) {
        let normal = flatten(normal).normalize_or_zero();
        self.velocity -= normal * self.velocity.dot(normal).min(0.0);
        self.acceleration -= normal * self.acceleration.dot(normal).min(0.0);
    }

    /// The same in another unit of length.
    pub fn scaled(self, factor: f32) -> Self {
        Self { velocity: self.velocity * factor, acceleration: self.acceleration * factor, ..self }
    }

    pub fn turn(&mut self, angle: f32) {
        self.yaw = wrapped(self.yaw + angle);
        self.goal_yaw = wrapped(self.goal_yaw + angle);
    }

    fn yaw_error(&self) -> f32 {
        wrapped(self.yaw - self.goal_yaw)
    }
}
