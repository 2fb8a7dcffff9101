//! Reading how a body moves.

use crate::convert::ToCore;
use crate::motion::character::{MMCharacter, SharedIntent};
use glam::Vec3;
use godot::classes::{CharacterBody3D, CollisionObject3D, Skeleton3D};
use godot::prelude::*;
use mien_motion::play::Step;
use mien_motion::root::{level, wrapped, yaw_of};
use mien_pose::Transform;
use mien_pose::spring::ease_share;

/// In character units: no body goes this far in one step at this speed, so it was put there.
const TELEPORT_DISTANCE: f32 = 1.5;
const TELEPORT_SPEED: f32 = 60.0;
/// An action takes a body no faster than this, or that would be taken for a teleport.
pub const TOP_ACTION_SPEED: f32 = 0.8 * TELEPORT_SPEED;
/// Off the floor and slower than this, a body is on a stair or has no floor at all.
const FLIGHT_SPEED: f32 = 1.2;

pub struct Body {
    pub node: Gd<Node3D>,
    pub physical: Option<Gd<CharacterBody3D>>,
    pub driven: Option<Driven>,
    /// Otherwise the skeleton stays where it is, and only its pose goes to the body.
    carries_skeleton: bool,
    /// From character space to the skeleton's, at rest.
    rest: Transform,
}

/// A body that is an `MMCharacter`.
pub struct Driven {
    pub character: Gd<MMCharacter>,
    pub intent: SharedIntent,
}

/// Where a character stands, in world space.
#[derive(Clone, Copy)]
pub struct Stance {
    pub skeleton: Transform,
    /// From the skeleton's origin to the ground below the body.
    pub to_feet: Vec3,
    /// Metres to a character unit.
    pub unit: f32,
    /// The way that the model would face at rest.
    pub yaw: f32,
}

impl Stance {
    pub fn feet(&self) -> Vec3 {
        self.skeleton.translation + self.to_feet
    }
}

impl Body {
    /// With no node chosen: the nearest CharacterBody3D above, or else the skeleton itself.
    pub fn new(
        chosen: Option<Gd<Node3D>>,
        skeleton: &Gd<Skeleton3D>,
        to_character: &Transform,
    ) -> Self {
        let node = chosen.or_else(|| above::<CharacterBody3D>(skeleton).map(Gd::upcast));
        let node = node.unwrap_or_else(|| skeleton.clone().upcast());
        let driven = |character: Gd<MMCharacter>| {
            let intent = character.bind().intent.clone();
            Driven { character, intent }
        };
        Self {
            rest: to_character.inverse(),
            physical: node.clone().try_cast().ok(),
            driven: node.clone().try_cast().ok().map(driven),
            carries_skeleton: node.instance_id() == skeleton.instance_id()
                || node.is_ancestor_of(skeleton),
            node,
        }
    }

    /// A body above the skeleton cannot go without taking the skeleton out of the tree.
    pub fn is_present(&self) -> bool {
        self.carries_skeleton || self.node.is_instance_valid() && self.node.is_inside_tree()
    }

    pub fn own_collider(&self, skeleton: &Gd<Skeleton3D>) -> Option<Rid> {
        let collider =
            self.node.clone().try_cast::<CollisionObject3D>().ok().or_else(|| above(skeleton));
        collider.map(|collider| collider.get_rid())
    }

    /// `is_drawn` asks for the interpolated place. None when a transform is flat or not finite.
    pub fn stance(&mut self, skeleton: &mut Gd<Skeleton3D>, is_drawn: bool) -> Option<Stance> {
        let place = |node: &mut Node3D| {
            if is_drawn {
                node.get_global_transform_interpolated()
            } else {
                node.get_global_transform()
            }
        };
        let skeleton = place(skeleton).to_core();
        let rest = self.rest;
        let to_feet = match self.carries_skeleton {
            true => skeleton.transform_vector(rest.translation),
            false => place(&mut self.node).origin.to_core() - skeleton.translation,
        };
        let unit = skeleton.scale.y.abs() * rest.scale.x;
        let yaw = yaw_of(skeleton.rotation * (rest.rotation * Vec3::Z));
        (skeleton.is_finite() && to_feet.is_finite() && unit > 1e-9).then_some(Stance {
            skeleton,
            to_feet,
            unit,
            yaw,
        })
    }
}

fn above<T: Inherits<Node>>(skeleton: &Gd<Skeleton3D>) -> Option<Gd<T>> {
    std::iter::successors(skeleton.get_parent(), |node| node.get_parent())
        .find_map(|node| node.try_cast().ok())
}

/// What has been seen of a body's motion, in world space.
#[derive(Clone, Copy, Default)]
pub struct Tracking {
    /// The feet and the model's yaw at the last step.
    pub feet: Vec3,
    pub yaw: f32,
    pub(super) feet_at_tick: Vec3,
    /// Over its ground.
    pub velocity: Vec3,
    /// What a CharacterBody3D says that it is doing.
    pub stated_velocity: Vec3,
    /// How far the ground has carried the body since the last step, and on the last tick.
    pub(super) carried: Vec3,
    pub(super) last_carried: Vec3,
    pub(super) ground_turn_rate: f32,
    pub gravity: f32,
    pub is_airborne: bool,
    pub(super) hovering: f32,
    /// Seconds of physics since the last step.
    pub ticked: f32,
    /// Seconds of physics since the last drawn frame.
    pub unplayed: f32,
    /// The model's yaw, while the user is turning the body.
    pub turned_to: Option<f32>,
    pub is_teleported: bool,
}

impl Tracking {
    pub fn at(stance: &Stance) -> Self {
        Self {
            feet: stance.feet(),
            feet_at_tick: stance.feet(),
            yaw: stance.yaw,
            ..Self::default()
        }
    }

    pub fn is_sane(&self) -> bool {
        let vectors = [
            self.feet,
            self.feet_at_tick,
            self.velocity,
            self.stated_velocity,
            self.carried,
            self.last_carried,
        ];
        let numbers = [
            self.yaw,
            self.ground_turn_rate,
            self.gravity,
            self.ticked,
            self.unplayed,
            self.turned_to.unwrap_or(0.0),
        ];
        vectors.map(Vec3::length).iter().chain(&numbers).all(|value| value.abs() < 1e9)
    }

    fn is_jump(&self, moved: Vec3, unit: f32, delta: f32) -> bool {
        self.is_teleported || moved.length() > unit * TELEPORT_DISTANCE.max(TELEPORT_SPEED * delta)
    }

    /// How far the body has gone over its ground since the last step.
    pub fn lead(&self, stance: &Stance) -> Vec3 {
        let moved = stance.feet() - self.feet - self.carried;
        if self.is_jump(moved, stance.unit, self.ticked) { Vec3::ZERO } else { moved / stance.unit }
    }

    /// From the feet at the last step to those at the last tick, but for a teleport.
    pub fn since_step(&self, unit: f32) -> Vec3 {
        let moved = self.feet_at_tick - self.feet;
        let is_seen = self.ticked > 0.0 && !self.is_jump(moved, unit, self.ticked);
        if is_seen { moved } else { level(self.velocity) * self.ticked }
    }

    pub fn tick(&mut self, body: &CharacterBody3D, stance: &Stance, delta: f32) {
        self.ticked += delta;
        self.unplayed += delta;
        let moved = stance.feet() - std::mem::replace(&mut self.feet_at_tick, stance.feet());
        let is_on_floor = body.is_on_floor();
        let ground_velocity =
            if is_on_floor { body.get_platform_velocity().to_core() } else { Vec3::ZERO };
        self.last_carried = ground_velocity * delta;
        self.carried += self.last_carried;
        self.ground_turn_rate =
            if is_on_floor { body.get_platform_angular_velocity().y } else { 0.0 };
        self.stated_velocity =
            Some(body.get_velocity().to_core()).filter(|v| v.length() < 1e6).unwrap_or_default();
        if !self.is_jump(moved, stance.unit, delta) {
            self.velocity = moved / delta - ground_velocity;
        }
        let is_fast = self.velocity.y.abs() > FLIGHT_SPEED * stance.unit.min(stance.unit.sqrt());
        self.hovering = if is_fast { 0.0 } else { self.hovering + delta };
        // A body that is only placed, as a remote player's is, has no floor and no velocity.
        let is_thrown = is_fast && self.stated_velocity.y != 0.0;
        self.is_airborne = !is_on_floor && (is_thrown || self.is_airborne && self.hovering < 0.5);
        self.gravity = if self.is_airborne || self.gravity == 0.0 {
            -body.get_gravity().y
        } else {
            self.gravity
        };
    }

    /// Returns the step, and the turn that a teleport made. `undrawn` is the share of the last tick
    /// that interpolation has yet to show.
    pub fn step(
        &mut self,
        stance: &Stance,
        delta: f32,
        undrawn: f32,
        is_physical: bool,
    ) -> (Step, f32) {
        let withheld = self.last_carried * undrawn;
        let carried = std::mem::replace(&mut self.carried, withheld) - withheld;
        let moved = stance.feet() - self.feet - carried;
        let turn = wrapped(stance.yaw - self.yaw);
        let is_jump = self.is_jump(moved, stance.unit, delta);
        if !is_physical && !is_jump {
            // It may move on physics ticks, and so only on some frames.
            self.velocity = self.velocity.lerp(moved / delta, ease_share(0.03, delta));
        }
        self.turned_to = (turn.abs() > 1e-4 && level(self.velocity).length() < 0.1 * stance.unit)
            .then_some(stance.yaw);
        (self.feet, self.yaw, self.ticked, self.is_teleported) =
            (stance.feet(), stance.yaw, 0.0, false);
        let moved = if is_jump { level(self.velocity) * delta } else { moved };
        let step =
            Step { delta, moved: moved / stance.unit, ground_turn: self.ground_turn_rate * delta };
        (step, if is_jump { turn } else { 0.0 })
    }
}
