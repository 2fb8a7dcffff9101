//! What an `MMCharacter` remembers, and what passes between it and its `MMQuery`.

use super::stairs::Support;
use crate::shared::Shared;
use glam::Vec3;
use mien_motion::play::{Controller, Springs};
use std::sync::Arc;

/// What an MMCharacter remembers from tick to tick.
#[derive(Clone, Copy, Default)]
pub struct Drive {
    pub controller: Controller,
    /// The velocity and facing that the last tick went by.
    pub goal: (Vec3, Option<f32>),
    pub support: Support,
    pub wants_jump: bool,
    pub is_jump_held: bool,
}

impl Drive {
    pub fn is_sane(&self) -> bool {
        let Controller { velocity, acceleration, yaw, yaw_rate, goal_yaw } = self.controller;
        let numbers = [
            velocity.length(),
            acceleration.length(),
            self.goal.0.length(),
            yaw,
            yaw_rate,
            goal_yaw,
            self.goal.1.unwrap_or(0.0),
        ];
        numbers.iter().all(|value| value.abs() < 1e9)
    }
}

/// What an MMQuery needs of the MMCharacter that it follows, as of that one's last tick.
#[derive(Clone, Copy, Default)]
pub struct Intent {
    pub controller: Controller,
    pub goal: (Vec3, Option<f32>),
    pub facing: Vec3,
    pub springs: Springs,
    pub step_height: f32,
}

pub type SharedIntent = Arc<Shared<Intent>>;

/// What the animation asks of the body for one tick.
#[derive(Default)]
pub struct Lead {
    pub path_velocity: Option<Vec3>,
    /// The animation's movement, and the share in which it replaces the body's own.
    pub motion: (Vec3, f32),
    /// During an action: the yaw to take, and whether the action's warp decides where the body is.
    pub action: Option<(f32, bool)>,
}
