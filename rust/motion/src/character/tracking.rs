//! Working out how a body moves from where it is seen, on physics ticks and in drawn frames.

use super::input::Step;
use super::stance::Stance;
use crate::root::{flatten, turned, wrapped, yaw_of};
use glam::Vec3;
use mien_pose::Transform;
use mien_pose::spring::ease_share;

/// No body goes this far in one step at this speed, so it was put there.
const TELEPORT_DISTANCE: f32 = 1.5; // m
pub const TELEPORT_SPEED: f32 = 60.0; // m/s
/// Off the floor and slower than this, a body is on a stair or has no floor at all.
const FLIGHT_SPEED: f32 = 1.2; // m/s
/// A flight that has been that slow for longer than this is over.
const LONGEST_HOVER: f32 = 0.5; // s
/// Smooths the velocity of a body that is seen in drawn frames, as it may move in only some of them.
const VELOCITY_HALF_LIFE: f32 = 0.03; // s
/// A body that is slower than the first and turns by more than the second is being turned on the spot.
const STANDING_SPEED: f32 = 0.1; // m/s
const LEAST_TURN: f32 = 1e-4; // rad
/// A move shorter than the first, and than the second as a share of the way from the origin, is rounding.
const LEAST_MOVE: f32 = 1e-4; // m
const ROUNDING: f32 = 4.0 * f32::EPSILON;
/// A longer hitch is played as this, as no blend or spring has anything left to do after it.
const LONGEST_STEP: f32 = 0.5; // s
/// Any larger number in a saved state is taken for damage.
pub const LARGEST_NUMBER: f32 = 1e9;

/// The time of a drawn frame.
#[derive(Clone, Copy, Default)]
pub struct Clock {
    pub delta: f32,
    /// With physics interpolation, the share of the last tick that this frame does not show yet.
    pub undrawn: Option<f32>,
}

/// What a physics body tells of itself after a tick, in world space.
#[derive(Clone, Copy, Default)]
pub struct Contact {
    pub is_on_floor: bool,
    pub floor_velocity: Vec3,
    pub floor_turn_rate: f32,
    /// The normal of a wall that it touches.
    pub wall: Option<Vec3>,
    /// What it says that it is doing.
    pub velocity: Vec3,
    /// Downward, and positive. It may be left out on the floor, once it is known.
    pub gravity: Option<f32>,
}

/// What has been seen of a body's motion, in world space.
#[derive(Clone, Copy, Default)]
pub struct BodyTracker {
    /// The feet and the model's yaw at the last step.
    pub(crate) feet: Vec3,
    pub(crate) yaw: f32,
    pub(crate) feet_at_tick: Vec3,
    /// Over its ground.
    pub(crate) velocity: Vec3,
    pub(crate) stated_velocity: Vec3,
    /// How far the ground has carried the body since the last step, and on the last tick.
    pub(crate) carried: Vec3,
    pub(crate) last_carried: Vec3,
    pub(crate) ground_turn_rate: f32,
    pub(crate) gravity: f32,
    pub(crate) is_airborne: bool,
    pub(crate) hovering: f32,
    /// Seconds of physics since the last step.
    pub(crate) ticked: f32,
    /// Seconds of physics since the last drawn frame.
    pub(crate) unplayed: f32,
    /// The model's yaw, while the user is turning the body.
    pub(crate) turned_to: Option<f32>,
    pub(crate) is_teleported: bool,
    /// The reference frame as last seen, and how far it has turned since the last step.
    pub(crate) frame: Option<(Transform, f32)>,
    /// As of the last tick. None for a body that is not a physics body.
    pub(crate) contact: Option<Contact>,
    /// It is a physics body, but its script moves it in drawn frames.
    pub(crate) is_moved_in_frames: bool,
}

impl BodyTracker {
    pub fn new(stance: &Stance, is_physical: bool) -> Self {
        Self {
            feet: stance.feet,
            feet_at_tick: stance.feet,
            yaw: stance.yaw,
            contact: is_physical.then(Contact::default),
            ..Self::default()
        }
    }

    pub fn is_sane(&self) -> bool {
        let (frame, frame_turn) = self.frame.unwrap_or_default();
        let Self { feet, feet_at_tick, velocity, stated_velocity, carried, last_carried, .. } =
            *self;
        let vectors = [feet, feet_at_tick, velocity, stated_velocity, carried, last_carried];
        let frame_sizes = [frame.translation, frame.scale, frame.scale.recip()];
        let turns = [self.yaw, self.ground_turn_rate, self.turned_to.unwrap_or(0.0), frame_turn];
        let lengths = vectors.into_iter().chain(frame_sizes).map(Vec3::length);
        let times = [self.ticked, self.unplayed];
        let mut numbers = lengths.chain(turns).chain(times).chain([self.gravity]);
        frame.rotation.is_normalized()
            && times.iter().all(|&seconds| seconds >= 0.0)
            && numbers.all(|number| number.abs() < LARGEST_NUMBER)
    }

    /// Whether it is moved on physics ticks, which then measure its velocity.
    pub fn is_on_ticks(&self) -> bool {
        self.contact.is_some() && !self.is_moved_in_frames
    }

    /// Takes what is remembered along with the reference frame, so that its motion is never seen.
    fn ride(&mut self, stance: &Stance) {
        let Some(now) = stance.reference_frame else { return self.frame = None };
        let (before, so_far) = self.frame.unwrap_or((now, 0.0));
        let mut turn = 0.0;
        if before != now {
            let carry = |place: Vec3| now.transform_point(before.inverse_transform_point(place));
            (self.feet, self.feet_at_tick) = (carry(self.feet), carry(self.feet_at_tick));
            turn = yaw_of(now.rotation * before.rotation.conjugate() * Vec3::Z);
            (self.yaw, self.velocity) = (wrapped(self.yaw + turn), turned(self.velocity, turn));
        }
        self.frame = Some((now, so_far + turn));
    }

    fn is_teleport(&self, moved: Vec3, unit: f32, delta: f32) -> bool {
        self.is_teleported || moved.length() > unit * TELEPORT_DISTANCE.max(TELEPORT_SPEED * delta)
    }

    /// How far the body has gone over its ground since the last step, in character units.
    pub fn lead(mut self, stance: &Stance) -> Vec3 {
        self.ride(stance);
        let moved = stance.feet - self.feet - self.carried;
        if self.is_teleport(moved, stance.unit, self.ticked) {
            Vec3::ZERO
        } else {
            moved / stance.unit
        }
    }

    /// From the feet at the last step to those at the last tick, but for a teleport.
    pub fn since_step(&self, unit: f32) -> Vec3 {
        let moved = self.feet_at_tick - self.feet;
        let is_seen = self.ticked > 0.0 && !self.is_teleport(moved, unit, self.ticked);
        if is_seen { moved } else { flatten(self.velocity) * self.ticked }
    }

    pub fn tick(&mut self, mut contact: Contact, stance: &Stance, delta: f32) {
        self.ride(stance);
        self.ticked += delta;
        self.unplayed += delta;
        if !contact.is_on_floor || self.frame.is_some() {
            (contact.floor_velocity, contact.floor_turn_rate) = (Vec3::ZERO, 0.0);
        }
        let moved = stance.feet - std::mem::replace(&mut self.feet_at_tick, stance.feet);
        self.last_carried = contact.floor_velocity * delta;
        self.carried += self.last_carried;
        self.ground_turn_rate = contact.floor_turn_rate;
        self.stated_velocity = contact.velocity;
        if !self.is_moved_in_frames && !self.is_teleport(moved, stance.unit, delta) {
            self.velocity = moved / delta - contact.floor_velocity;
        }
        let is_fast = self.velocity.y.abs() > FLIGHT_SPEED * stance.unit.min(stance.unit.sqrt());
        self.hovering = if is_fast { 0.0 } else { self.hovering + delta };
        // A body that is only placed, as a remote player's is, has no floor and no velocity.
        let is_thrown = is_fast && self.stated_velocity.y != 0.0;
        let is_flying_on = self.is_airborne && self.hovering < LONGEST_HOVER;
        self.is_airborne = !contact.is_on_floor && (is_thrown || is_flying_on);
        self.gravity = contact.gravity.unwrap_or(self.gravity);
        self.contact = Some(contact);
    }

    /// The seconds to play in this frame. A body that is drawn where the last tick left it is posed on
    /// the ticks' clock too, or its feet would move on in frames in which it does not.
    pub fn elapsed(&mut self, stance: &Stance, clock: &Clock) -> f32 {
        self.ride(stance);
        let unplayed = std::mem::take(&mut self.unplayed);
        if self.contact.is_none() || clock.undrawn.is_some() {
            self.is_moved_in_frames = false;
            return clock.delta;
        }
        let last_seen = if self.ticked > 0.0 { self.feet_at_tick } else { self.feet };
        let least = LEAST_MOVE * stance.unit + ROUNDING * stance.feet.length();
        // A tween on the physics clock also moves a body after its tick, but only then.
        let is_unexplained = unplayed == 0.0 || self.velocity.length() * unplayed < least;
        self.is_moved_in_frames =
            stance.feet.distance(last_seen) > least && (self.is_moved_in_frames || is_unexplained);
        if self.is_moved_in_frames { clock.delta } else { unplayed }
    }

    /// Call it after [`Self::elapsed`], with all the seconds since the last step.
    pub fn step(&mut self, stance: &Stance, delta: f32, clock: &Clock) -> Step {
        let withheld = self.last_carried * clock.undrawn.unwrap_or(0.0);
        let carried = std::mem::replace(&mut self.carried, withheld) - withheld;
        let in_frames = self.contact.filter(|_| self.is_moved_in_frames);
        let carried = in_frames.map_or(carried, |contact| contact.floor_velocity * delta);
        let (moved, turn) = (stance.feet - self.feet - carried, wrapped(stance.yaw - self.yaw));
        let is_teleport = self.is_teleport(moved, stance.unit, delta);
        if !self.is_on_ticks() && !is_teleport {
            self.velocity =
                self.velocity.lerp(moved / delta, ease_share(VELOCITY_HALF_LIFE, delta));
        }
        let is_standing = flatten(self.velocity).length() < STANDING_SPEED * stance.unit;
        self.turned_to = (turn.abs() > LEAST_TURN && is_standing).then_some(stance.yaw);
        (self.feet, self.yaw, self.ticked, self.is_teleported) =
            (stance.feet, stance.yaw, 0.0, false);
        let frame_turn = self.frame.as_mut().map_or(0.0, |frame| std::mem::take(&mut frame.1));
        Step {
            delta: delta.min(LONGEST_STEP),
            moved: if is_teleport { flatten(self.velocity) * delta } else { moved } / stance.unit,
            ground_turn: self.ground_turn_rate * delta + frame_turn,
            teleport_turn: if is_teleport { turn } else { 0.0 },
        }
    }
}
