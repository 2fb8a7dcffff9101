//! Where the body has been and is going, and what the level will let it do.

use super::input::Input;
use crate::pipeline::ground::{LEAST_GROUND_NORMAL, Level};
use crate::root::{Root, flatten, wrapped};
use glam::Vec3;

/// Sweeps pass this far above the ground, so as not to catch on its seams.
const CLEARANCE: f32 = 0.06; // m
const MOST_SLIDES: usize = 5;
/// Less motion than the first is not swept, and less than the second does not slide on.
const LEAST_MOTION: f32 = 1e-3; // m
const LEAST_SLIDE: f32 = 0.01; // m
/// Rays start this far above the highest step.
const RAY_HEADROOM: f32 = 0.2; // m
/// Between two points, the ground may fall away by this much more than a step and still be a slope.
const MOST_DESCENT: f32 = 0.9; // m

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct TrajectoryPoint {
    /// Seconds from now.
    pub time: f32,
    pub root: Root,
}

#[derive(Clone, Debug, Default)]
pub struct Trajectory {
    /// In order of time.
    pub points: Vec<TrajectoryPoint>,
    /// A wall held it back, so its end stays where it is as the body moves on.
    pub is_blocked: bool,
}

impl Trajectory {
    /// Between its points it is straight, and beyond them it stays.
    pub fn at(&self, time: f32) -> Root {
        let next = self.points.partition_point(|point| point.time < time);
        match (self.points.get(next.wrapping_sub(1)), self.points.get(next)) {
            (Some(a), Some(b)) => {
                let end = Root { yaw: a.root.yaw + wrapped(b.root.yaw - a.root.yaw), ..b.root };
                a.root.lerp(end, (time - a.time) / (b.time - a.time))
            }
            (one, other) => one.or(other).map_or_else(Root::default, |point| point.root),
        }
    }

    /// Stops the future at walls, slides it along them, and sets it on slopes and down drops.
    pub fn respect(&mut self, level: &mut dyn Level, input: &Input) {
        let fall = input.is_airborne.then_some(input.velocity.y);
        let mut walker = Walker { level, input, position: Vec3::ZERO, fall, is_blocked: false };
        let mut before = TrajectoryPoint::default();
        for point in self.points.iter_mut().filter(|point| point.time > 0.0) {
            walker.go(point.root.position - before.root.position, point.time - before.time);
            before = *point;
            point.root.position = walker.position;
        }
        self.is_blocked = walker.is_blocked;
    }

    /// Keeps it true to the level between searches.
    pub fn shift(&mut self, moved: Vec3) {
        if self.is_blocked {
            let future = self.points.iter_mut().filter(|point| point.time > 0.0);
            future.for_each(|point| point.root.position -= moved);
        }
    }
}

/// A stand-in for the body, sent ahead.
struct Walker<'a> {
    level: &'a mut dyn Level,
    input: &'a Input,
    position: Vec3,
    /// Its upward speed, while it is in the air.
    fall: Option<f32>,
    is_blocked: bool,
}

impl Walker<'_> {
    fn go(&mut self, motion: Vec3, seconds: f32) {
        let (mut motion, length) = (flatten(motion), flatten(motion).length());
        if length < LEAST_MOTION && self.fall.is_none() {
            return;
        }
        for _ in 0..MOST_SLIDES {
            let lift = Vec3::Y * (self.input.step_height + CLEARANCE);
            let Some(hit) = self.level.sweep(self.position + lift, motion) else {
                self.position += motion;
                break;
            };
            motion -= hit.point - lift - self.position;
            self.position = hit.point - lift;
            if hit.normal.y > LEAST_GROUND_NORMAL {
                motion.y = -flatten(motion).dot(hit.normal) / hit.normal.y;
            } else if !self.climb() {
                self.is_blocked = true;
                let wall = flatten(hit.normal).normalize_or_zero();
                motion = flatten(motion - wall * motion.dot(wall).min(0.0));
            }
            if motion.length() < LEAST_SLIDE {
                break;
            }
        }
        self.descend(length, seconds);
    }

    fn ground_within(&mut self, depth: f32) -> Option<f32> {
        let above = self.input.step_height + RAY_HEADROOM;
        self.level.ground(self.position + Vec3::Y * above, above + depth).map(|hit| hit.point.y)
    }

    /// What stopped the sweep may be a stair further up than the one that it started from.
    fn climb(&mut self) -> bool {
        let higher = self.ground_within(0.0).filter(|&height| height > self.position.y + CLEARANCE);
        higher.inspect(|&height| self.position.y = height).is_some()
    }

    fn descend(&mut self, covered: f32, seconds: f32) {
        if self.fall.is_none() {
            let steepest = self.input.step_height + CLEARANCE + covered.min(MOST_DESCENT);
            if let Some(height) = self.ground_within(steepest) {
                self.position.y = height;
                return;
            }
        }
        let speed = self.fall.unwrap_or(0.0);
        let rise = (speed - 0.5 * self.input.gravity * seconds) * seconds;
        let landing = (rise < 0.0).then(|| self.ground_within(-rise)).flatten();
        self.position.y = landing.unwrap_or(self.position.y + rise);
        self.fall = landing.is_none().then_some(speed - self.input.gravity * seconds);
    }
}
