//! What the animation asks of a body that follows it.

use super::drive::{Driver, Lead};
use super::placement::POSITION_HALF_LIFE;
use super::playback::Character;
use super::stance::Stance;
use super::tracking::TELEPORT_SPEED;
use crate::root::{Root, flatten, wrapped};
use glam::Vec3;
use mien_pose::spring::ease_share;

/// An action takes a body no faster than this, or that would be taken for a teleport.
const TOP_ACTION_SPEED: f32 = 0.8 * TELEPORT_SPEED; // m/s

impl Character {
    /// The share in which the animation leads the body.
    pub fn lead_share(&self) -> f32 {
        if self.is_in_action() { 1.0 } else { self.settings.root_motion_weight }
    }

    /// The root's velocity along the world's axes, in character units.
    fn root_velocity(&self) -> Root {
        self.state.placement.velocity
    }

    /// How far the animation takes the body in a tick of `delta` seconds, in world space. A body that
    /// follows it also makes up the ground and the turn that it has lost, by `now`.
    pub fn root_motion(&self, now: &Stance, delta: f32) -> Root {
        let (root, velocity) = (self.state.placement.root, self.root_velocity());
        let (unit, share) = (self.stance.unit, self.lead_share());
        let position = match self.state.action {
            // Earlier ticks since the last step have taken the body part of the way.
            Some(_) => {
                let whole = (velocity.position * (delta + self.body.ticked) + root.position) * unit;
                (whole - self.body.since_step(unit))
                    .clamp_length_max(TOP_ACTION_SPEED * unit * delta)
            }
            None => {
                let behind =
                    flatten(root.position) * (share * ease_share(POSITION_HALF_LIFE, delta));
                (velocity.position * delta + behind) * unit
            }
        };
        Root { position, yaw: velocity.yaw * delta + share * wrapped(root.yaw - now.yaw) }
    }

    /// The same for a frame, in the skeleton's space. Only an action makes up lost ground.
    pub fn root_motion_in_skeleton(&self, delta: f32) -> Vec3 {
        let behind =
            if self.is_in_action() { self.state.placement.root.position } else { Vec3::ZERO };
        self.stance.offset_in_skeleton(self.root_velocity().position * delta + behind)
    }

    /// For a body that steers by springs, at the start of its tick. `now` is where it is, and is asked
    /// for only if the animation or a path leads it.
    pub fn lead(
        &mut self,
        body: &Driver,
        now: impl FnOnce() -> Option<Stance>,
        delta: f32,
    ) -> Lead {
        let (unit, share) = (self.stance.unit, self.lead_share());
        let Some(now) = (share > 0.0 || self.goal.path.is_some()).then(now).flatten() else {
            return Lead { unit, ..Lead::default() };
        };
        let (speed, action) = (self.settings.path_speed, self.state.action);
        let path = self.goal.path.as_mut();
        Lead {
            unit,
            path_velocity: path
                .map(|path| path.steer(now.feet, &body.drive.controller, body.springs, speed)),
            motion: self.root_motion(&now, delta).position,
            share,
            action_yaw: action.map(|_| self.root().yaw + self.root_velocity().yaw * delta),
            ignores_obstacles: action.is_some_and(|action| action.is_warped),
        }
    }
}
