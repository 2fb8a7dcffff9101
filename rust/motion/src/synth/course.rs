//! Where a clip's root goes: commands, followed through springs like an `MMCharacter`'s.

use crate::root::{turned, wrapped};
use glam::{Vec2, Vec3};
use mien_pose::spring::Damping;
use std::f32::consts::PI;

pub const FRAME_RATE: f32 = 30.0; // Hz
/// The first and last commands are held this long outside the clip, for the steps that cross its
/// ends. Times in a course count from the start of that margin.
pub const MARGIN: f32 = 2.0; // s
const HALF_LIFE: f32 = 0.27; // s
/// The hips turn this share of the way to the line of travel, so that the legs do not tangle.
const TWIST_SHARE: f32 = 0.72;
/// Further from the facing than this, travel is backward.
const BACKWARD: f32 = 1.8; // rad

/// Angles are in degrees to the left.
#[derive(Clone, Copy)]
pub struct Command {
    seconds: f32,
    speed: f32,
    heading: f32,
    facing: f32,
    /// By which the heading and the facing keep turning, each second.
    curve: f32,
}

/// Facing the way of travel.
pub fn go(seconds: f32, speed: f32, heading: f32) -> Command {
    Command { seconds, speed, heading, facing: heading, curve: 0.0 }
}

/// Facing ahead.
pub fn strafe(seconds: f32, speed: f32, heading: f32) -> Command {
    Command { facing: 0.0, ..go(seconds, speed, heading) }
}

pub fn curve(seconds: f32, speed: f32, curve: f32) -> Command {
    Command { curve, ..go(seconds, speed, 0.0) }
}

pub fn stand(seconds: f32) -> Command {
    go(seconds, 0.0, 0.0)
}

#[derive(Clone, Copy)]
struct Frame {
    place: Vec3,
    velocity: Vec3,
    /// The yaw, and the hips' twist from it.
    angles: Vec2,
}

pub struct Course {
    frames: Vec<Frame>,
    pub length: f32,
}

impl Course {
    pub fn new(commands: &[Command]) -> Self {
        let goals = goals(commands);
        let damping = Damping::new(HALF_LIFE, 1.0 / FRAME_RATE);
        let (mut now, mut acceleration, mut turning) = (goals[0], Vec3::ZERO, Vec2::ZERO);
        let follow = |goal: &Frame| {
            let before = now;
            (now.velocity, acceleration) =
                damping.approach(now.velocity, acceleration, goal.velocity);
            (now.angles, turning) = damping.approach(now.angles, turning, goal.angles);
            now.place += before.velocity.midpoint(now.velocity) / FRAME_RATE;
            before
        };
        let frames = goals.iter().map(follow).collect();
        Self { frames, length: commands.iter().map(|command| command.seconds).sum() }
    }

    pub fn place_at(&self, time: f32) -> Vec3 {
        let index = self.index(time);
        let [from, to] = [index, index + 1].map(|index| self.frames[index].place);
        from.lerp(to, time * FRAME_RATE - index as f32)
    }

    pub fn velocity_at(&self, time: f32) -> Vec3 {
        self.frames[self.index(time)].velocity
    }

    pub fn acceleration_at(&self, time: f32) -> Vec3 {
        (self.velocity_at(time + 0.1) - self.velocity_at(time - 0.1)) / 0.2
    }

    pub fn yaw_at(&self, time: f32) -> f32 {
        self.frames[self.index(time)].angles.x
    }

    pub fn hips_yaw_at(&self, time: f32) -> f32 {
        self.frames[self.index(time)].angles.element_sum()
    }

    /// A frame's own time must not round down to the frame before.
    fn index(&self, time: f32) -> usize {
        ((time * FRAME_RATE + 0.001) as usize).min(self.frames.len() - 2)
    }
}

fn goals(commands: &[Command]) -> Vec<Frame> {
    let mut goals = Vec::new();
    for (index, command) in commands.iter().enumerate() {
        let margins = f32::from(index == 0) + f32::from(index == commands.len() - 1);
        let [heading, facing, curve] =
            [command.heading, command.facing, command.curve].map(f32::to_radians);
        let aside = wrapped(heading - facing);
        let twist = TWIST_SHARE * if aside.abs() < BACKWARD { aside } else { wrapped(aside - PI) };
        let count = ((command.seconds + margins * MARGIN) * FRAME_RATE).round() as usize;
        goals.extend((0..count).map(|frame| {
            let turn = curve * frame as f32 / FRAME_RATE;
            let velocity = turned(Vec3::Z * command.speed, heading + turn);
            Frame { place: Vec3::ZERO, velocity, angles: Vec2::new(facing + turn, twist) }
        }));
    }
    goals
}
