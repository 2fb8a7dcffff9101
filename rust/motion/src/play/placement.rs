//! Keeping the mesh on the body. The clip is first warped to go where the body goes, and what
//! remains is pulled in no faster than the clip's own motion can hide.

use super::{Controller, Input, Step};
use crate::root::{Root, level, turned, wrapped};
use glam::Vec3;
use mien_pose::spring::{Damping, ease_share};
use std::f32::consts::FRAC_PI_2;

const POSITION_HALF_LIFE: f32 = 0.1;
const YAW_HALF_LIFE: f32 = 0.15;
const WARP_HALF_LIFE: f32 = 0.1;
const HEIGHT_HALF_LIFE: f32 = 0.1;
pub(crate) const RATES: (f32, f32) = (0.65, 1.45);
const STRIDES: (f32, f32) = (0.2, 1.25);
const MOST_SWERVE: f32 = 1.2;
/// Standing further than this from the goal facing, a character shuffles round to it.
const SHUFFLE_ANGLE: f32 = 0.4;
const SHUFFLE_RATE: f32 = 2.5;
const MOST_SAG: f32 = 0.45;

/// How a clip is bent to fit the body's velocity.
#[derive(Clone, Copy, Debug, Default)]
pub struct Warp {
    /// The logarithm of the body's speed over the clip's, and how fast it changes.
    pub(crate) pace: (f32, f32),
    /// The angle from the clip's travel to the body's, and how fast it changes.
    pub(crate) swerve: (f32, f32),
}

impl Warp {
    /// A faster gait has both quicker and longer steps, in about equal parts.
    pub fn rate(&self) -> f32 {
        (0.5 * self.pace.0).exp().clamp(RATES.0, RATES.1)
    }

    pub fn stride(&self) -> f32 {
        (self.pace.0.exp() / self.rate()).clamp(STRIDES.0, STRIDES.1)
    }

    pub fn swerve(&self) -> f32 {
        self.swerve.0
    }

    fn update(&mut self, clip: Vec3, body: Vec3, strength: f32, delta: f32) {
        let (clip_speed, body_speed) = (clip.length(), body.length());
        let trust = |speed: f32| ((speed - 0.15) / 0.3).clamp(0.0, 1.0) * strength;
        let pace = (body_speed.max(0.05) / clip_speed.max(0.05)).ln().clamp(-2.0, 0.6);
        let angle = body.cross(clip).y.atan2(body.dot(clip));
        // Going the opposite way is no swerve, and its side would flicker.
        let swerve =
            -angle.clamp(-MOST_SWERVE, MOST_SWERVE) * (2.4 - angle.abs()).clamp(0.0, 0.6) / 0.6;
        let damping = Damping::new(WARP_HALF_LIFE, delta);
        self.pace = damping.approach(self.pace.0, self.pace.1, pace * trust(clip_speed));
        self.swerve = damping.approach(
            self.swerve.0,
            self.swerve.1,
            swerve * trust(clip_speed.min(body_speed)),
        );
    }
}

#[derive(Clone, Debug, Default)]
pub struct Placement {
    /// The animation's root, from the body.
    pub root: Root,
    /// That root's velocity along the world's axes, without the pull toward the body.
    pub velocity: Root,
    pub warp: Warp,
    /// What is left of the velocity of the clips played before, and how fast it changes.
    pub(crate) carried: (Root, Root),
    /// The body's smoothed upward speed over its ground.
    pub(crate) climb: f32,
    pub(crate) height_rate: f32,
    pub(crate) is_shuffling: bool,
    pub(crate) was_airborne: bool,
}

impl Placement {
    pub fn facing(yaw: f32) -> Self {
        Self { root: Root { position: Vec3::ZERO, yaw }, ..Self::default() }
    }

    /// Keeps the root's velocity through a switch. Both are in the root's own space.
    pub fn switch(&mut self, from: Root, to: Root) {
        self.carried.0 = self.carried.0 + from - to;
    }

    /// Moves the root by the clip's velocity, as seen from a body that has moved too. `pace` is the
    /// library's.
    pub fn advance(
        &mut self,
        clip_velocity: Root,
        controller: &Controller,
        input: &Input,
        step: &Step,
        pace: f32,
    ) {
        let settings = &input.settings;
        self.carried = Damping::new(settings.blend_half_life, step.delta)
            .decay(self.carried.0, self.carried.1);
        let blended = clip_velocity + self.carried.0;
        let travel = turned(level(blended.position), self.root.yaw);
        let strength = if settings.warp && !input.is_airborne {
            1.0 - settings.root_motion_weight
        } else {
            0.0
        };
        self.warp.update(travel / pace, level(controller.velocity) / pace, strength, step.delta);
        let rate = self.warp.rate();
        let travel = turned(travel, self.warp.swerve()) * (rate * self.warp.stride());
        // In the air nothing holds the feet, so the mesh simply goes with the body.
        let travel = if input.is_airborne { level(step.moved) / step.delta } else { travel };
        self.velocity = Root { position: travel, yaw: blended.yaw * rate };
        self.root = self.root + self.velocity * step.delta;
        self.root.position -= level(step.moved);
        self.pull_position(input, step.delta);
        self.pull_yaw(controller, pace, step.delta);
    }

    fn pull_position(&mut self, input: &Input, delta: f32) {
        let settings = &input.settings;
        let offset = level(self.root.position);
        let hidden =
            0.5 * self.velocity.position.length() * delta * (1.0 - settings.root_motion_weight);
        let distance = offset.length();
        let pulled = distance - (distance * ease_share(POSITION_HALF_LIFE, delta)).min(hidden);
        // The limit is met through a cushion, as a hard stop would jerk the whole body.
        let strain = (pulled / settings.max_offset.max(1e-6) - 0.5).clamp(0.0, 0.5) * 2.0;
        let cushioned =
            pulled - 0.5 * settings.max_offset * strain * ease_share(0.02, strain * delta);
        let kept = cushioned.clamp(0.0, settings.max_offset) / distance.max(1e-9);
        self.root.position = (offset * kept).with_y(self.root.position.y);
    }

    fn pull_yaw(&mut self, controller: &Controller, pace: f32, delta: f32) {
        let error = wrapped(controller.yaw - self.root.yaw);
        self.is_shuffling = error.abs() > if self.is_shuffling { 0.05 } else { SHUFFLE_ANGLE };
        let shuffle = if self.is_shuffling { SHUFFLE_RATE } else { 0.0 };
        let hidden = (0.5 * self.velocity.yaw.abs()
            + 3.0 * self.velocity.position.length() / pace
            + shuffle)
            * delta;
        let turn = (error * ease_share(YAW_HALF_LIFE, delta)).min(hidden).max(-hidden);
        self.velocity.yaw += turn / delta;
        self.root.yaw = wrapped(controller.yaw - (error - turn).clamp(-FRAC_PI_2, FRAC_PI_2));
    }

    /// Takes the root smoothly to `ground`, while the body may jump from one stair to the next.
    pub fn follow_ground(&mut self, ground: f32, is_airborne: bool, step: &Step) {
        let is_flying = std::mem::replace(&mut self.was_airborne, is_airborne) || is_airborne;
        let (rise, ground) = if is_flying { (0.0, 0.0) } else { (step.moved.y, ground) };
        self.climb += (rise / step.delta - self.climb) * ease_share(0.15, step.delta);
        let height =
            (self.root.position.y - rise + self.climb * step.delta).clamp(-MOST_SAG, MOST_SAG);
        let damping = Damping::new(HEIGHT_HALF_LIFE, step.delta);
        (self.root.position.y, self.height_rate) =
            damping.approach(height, self.height_rate, ground);
    }

    /// Moves the root by the clip alone, which then leads the body.
    pub fn advance_freely(&mut self, travel: Root, step: &Step) {
        let before = self.root;
        self.root = self.root.then(travel);
        self.velocity = (self.root - before) * (1.0 / step.delta);
        self.root.position -= step.moved;
        (self.warp, self.carried, self.climb) = Default::default();
    }
}
