//! One character's gaze: a frame of it, from the target to the posed bones.

use crate::chain::{self, Aim};
use crate::cues::{Cues, Events, Watch};
use crate::eyes::{Eyes, Focus, Look};
use crate::habits::{Blinks, Glances};
use crate::shapes::EyePose;
use crate::turn::{Sighting, Stride, Turn};
use crate::zone::{Zone, off_the_pole};
use crate::{EyeDrive, Pose, Rig, Settings, angles};
use glam::{Mat3A, Quat, Vec2, Vec3};

/// A target that crosses the view faster than this, a second, has leapt and not travelled.
const LEAP_SPEED: f32 = 720f32.to_radians();
/// So has one that moves this much further than its pace would take it.
const LEAP_SURPRISE: f32 = 6f32.to_radians();
/// Faster than this, the eyes follow by saccades.
const PURSUIT_SPEED: f32 = 240f32.to_radians();
/// How much of a shift the head leaves to eye bones.
const HEAD_SLACK: f32 = 8f32.to_radians();
const REACHED_WITHIN: f32 = 2f32.to_radians();
/// Nearer to the eyes than this share of the creature's size, a target has no direction.
const TOO_NEAR: f32 = 0.04;
/// Everything has settled by then, so a longer frame need not be stepped through.
const LONGEST_FRAME: f32 = 2.0;
/// The frame after a long one is seldom as long.
const LONGEST_LEAD: f32 = 0.05;

/// For what turns the head a frame after it is told to, as an AnimationTree does.
#[derive(Clone, Copy, Debug, Default)]
pub struct Lead {
    /// How the head is turned now, in the body's frame.
    pub head: Quat,
    /// The eased yaw and pitch, and the weight, as they will be in the next frame.
    pub angles: Vec2,
    pub weight: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Input {
    pub target: Option<Vec3>,
    /// Left, up and forward from the head to the eyes, for a rig with no eye bones.
    pub eye_offset: Vec3,
    pub delta: f32,
}

/// The pose as the animation left it.
struct Animated {
    frame: Quat,
    head: Mat3A,
    origin: Vec3,
}

/// How the target moved across the view in a frame.
#[derive(Default)]
struct Shift {
    angle: f32,
    is_leap: bool,
}

#[derive(Clone, Debug)]
pub struct Gaze {
    turn: Turn,
    lead: Lead,
    eyes: Eyes,
    blinks: Blinks,
    glances: Glances,
    cues: Cues,
    sighting: Option<Sighting>,
    /// How fast the target last crossed the view, a second.
    pace: f32,
    is_new_target: bool,
    is_watching: bool,
    /// How far the turn moves the eyes, and how fast that changes.
    parallax: Vec3,
    parallax_velocity: Vec3,
    frame: Quat,
    origin: Vec3,
    head_direction: Vec3,
    direction: Vec3,
}

impl Default for Gaze {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Gaze {
    pub fn new(seed: u64) -> Self {
        Self {
            turn: Turn::default(),
            lead: Lead::default(),
            eyes: Eyes::default(),
            blinks: Blinks::new(seed),
            glances: Glances::new(seed),
            cues: Cues::default(),
            sighting: None,
            pace: 0.0,
            is_new_target: false,
            is_watching: false,
            parallax: Vec3::ZERO,
            parallax_velocity: Vec3::ZERO,
            frame: Quat::IDENTITY,
            origin: Vec3::ZERO,
            head_direction: Vec3::Z,
            direction: Vec3::Z,
        }
    }

    pub fn reseed(&mut self, seed: u64) {
        (self.blinks, self.glances) = (Blinks::new(seed), Glances::new(seed));
    }

    /// The next target is another one, or none, by the game's choice.
    pub fn change_target(&mut self) {
        self.is_new_target = true;
        self.cues = Cues::default();
    }

    /// Whether an update with no target would leave everything as it is.
    pub fn is_idle(&self, settings: &Settings) -> bool {
        let has_habits = settings.blinks_per_second > 0.0 || settings.glance_angle > 0.0;
        let is_busy = self.eyes.is_in_saccade() || self.blinks.closure() > 0.0;
        self.turn.is_at_rest() && self.sighting.is_none() && !has_habits && !is_busy
    }

    /// From 0, all animation, to 1.
    pub fn weight(&self) -> f32 {
        self.turn.weight()
    }

    /// Kept up only while the gaze does not turn the bones itself.
    pub fn lead(&self) -> Lead {
        self.lead
    }

    /// The body's frame, which limits are counted in.
    pub fn frame(&self) -> Quat {
        self.frame
    }

    pub fn origin(&self) -> Vec3 {
        self.origin
    }

    pub fn head_direction(&self) -> Vec3 {
        self.head_direction
    }

    /// Of the eyes together, or of a head whose eyes are still.
    pub fn direction(&self) -> Vec3 {
        self.direction
    }

    pub fn eye_pose(&self, settings: &Settings) -> EyePose {
        let has_shapes = settings.eye_drive == EyeDrive::Shapes;
        // Shapes that look down already lower the lids.
        let droop = if settings.lids_follow && !has_shapes { self.eyes.droop() } else { 0.0 };
        EyePose {
            angles: if has_shapes { self.eyes.added } else { [Vec2::ZERO; 2] },
            // Left in place, a tracker's shapes would add to the turn of eye bones.
            weight: if settings.eye_drive == EyeDrive::Still { 0.0 } else { self.weight() },
            closure: droop + (1.0 - droop) * self.blinks.closure(),
        }
    }

    /// Advances by `input.delta` and turns the bones of `pose`. A delta of 0 poses them the same
    /// again. None, with nothing changed, when the pose is flattened or not finite.
    pub fn update(
        &mut self,
        rig: &Rig,
        pose: &mut Pose,
        input: Input,
        settings: &Settings,
    ) -> Option<Events> {
        rig.place(pose, 0);
        let (head, origin) = (rig.head_axes(pose), rig.origin(pose, input.eye_offset));
        if !head.determinant().is_normal() || !origin.length_squared().is_finite() {
            return None;
        }
        let animated = Animated { frame: rig.body_frame(pose), head, origin };
        let input = Input {
            target: input.target.filter(|target| target.length_squared().is_finite()),
            delta: if input.delta > 0.0 { input.delta.min(LONGEST_FRAME) } else { 0.0 },
            ..input
        };
        let shift = (input.delta > 0.0).then(|| self.advance(rig, &animated, &input, settings));
        self.frame = animated.frame;
        self.pose_head(rig, pose, &input, settings);
        self.pose_eyes(rig, pose, &self.look(rig, &animated, &input, shift.as_ref()), settings);
        let Some(shift) = shift else { return Some(Events::default()) };
        self.is_watching = self.watches();
        self.measure_parallax(rig, &animated, &input);
        let watch = input.target.map(|_| self.watch(&shift, input.delta, rig, settings));
        Some(self.cues.advance(watch, input.delta, settings))
    }

    fn watches(&self) -> bool {
        self.sighting.is_some() && self.turn.zone != Zone::Rear
    }

    fn clear_direction(rig: &Rig, from: Vec3, to: Vec3) -> Option<Vec3> {
        (to - from).try_normalize().filter(|_| from.distance(to) > TOO_NEAR * rig.size())
    }

    fn sight(&self, rig: &Rig, animated: &Animated, input: &Input, reach: f32) -> Option<Sighting> {
        let fixed = |direction| Sighting { bearing: direction, aim: direction };
        let Some(target) = input.target else {
            let glance = self.glances.current? * reach;
            return Some(fixed((animated.head * angles::direction(glance)).normalize()));
        };
        let Some(bearing) = Self::clear_direction(rig, animated.origin, target) else {
            return self.sighting.or(Some(fixed(animated.frame * Vec3::Z)));
        };
        let parallax = self.parallax + self.parallax_velocity * input.delta.min(0.05);
        let aim = Self::clear_direction(rig, animated.origin + parallax, target);
        Some(Sighting {
            bearing,
            aim: aim.or(self.sighting.map(|last| last.aim)).unwrap_or(bearing),
        })
    }

    fn advance(
        &mut self,
        rig: &Rig,
        animated: &Animated,
        input: &Input,
        settings: &Settings,
    ) -> Shift {
        let glance = self.glances.current;
        self.glances.advance(input.delta, input.target.is_none() && settings.glance_angle > 0.0);
        let is_new = std::mem::take(&mut self.is_new_target) || glance != self.glances.current;
        let sighting = self.sight(rig, animated, input, settings.glance_angle);
        let from = self.sighting.map_or(self.direction, |last| last.bearing);
        let angle = sighting.map_or(0.0, |now| now.bearing.angle_between(from));
        let longest_travel =
            (LEAP_SPEED * input.delta).min(LEAP_SURPRISE + 2.0 * self.pace * input.delta);
        let is_leap = is_new || self.sighting.is_none() || angle > longest_travel;
        self.pace = if is_new { 0.0 } else { angle / input.delta };
        let last = self.sighting.filter(|_| !is_leap);
        let stride = Stride {
            delta: input.delta,
            frame: animated.frame,
            path: sighting.map(|now| [last.unwrap_or(now), now]),
            animated: match settings.turns_bones {
                true => angles::of(animated.frame.conjugate() * Vec3::from(animated.head.z_axis)),
                false => Vec2::ZERO,
            },
            slack: head_slack(rig, settings),
        };
        match last {
            Some(last) if self.frame != animated.frame => {
                self.turn.carry(last.aim, self.frame, &stride, settings);
            }
            Some(_) => {}
            // Hysteresis is for a target that lingers at a border, not one that lands near it.
            None if angle > 4.0 * settings.rear.hysteresis => self.turn.zone = Zone::Front,
            None => {}
        }
        self.turn.advance(&stride, settings);
        if !settings.turns_bones {
            let next = self.turn.foresee(&stride, input.delta.min(LONGEST_LEAD), settings);
            let head = angles::frame(animated.head.z_axis.into(), animated.head.y_axis.into());
            self.lead = Lead {
                head: animated.frame.conjugate() * head,
                angles: next.weighted_angles() / next.weight().max(1e-6),
                weight: next.weight(),
            };
        }
        self.blinks.advance(input.delta, settings.blinks_per_second, f32::from(is_leap) * angle);
        self.sighting = sighting;
        Shift { angle, is_leap: is_leap && sighting.is_some() }
    }

    fn pose_head(&mut self, rig: &Rig, pose: &mut Pose, input: &Input, settings: &Settings) {
        if settings.turns_bones && !self.turn.is_at_rest() {
            let (weighted_angles, weight) = (self.turn.weighted_angles(), self.weight());
            let aim = Aim { frame: self.frame, weighted_angles, weight };
            chain::turn(rig, pose, &aim, settings.parts);
        }
        self.origin = rig.origin(pose, input.eye_offset);
        self.head_direction = match rig.chain_length() == 0 && !settings.turns_bones {
            true => self.frame * angles::direction(self.turn.weighted_angles()),
            false => Vec3::from(rig.head_axes(pose).z_axis).normalize_or(Vec3::Z),
        };
    }

    fn look(&self, rig: &Rig, animated: &Animated, input: &Input, shift: Option<&Shift>) -> Look {
        let is_clear = |&target: &Vec3| Self::clear_direction(rig, self.origin, target).is_some();
        let focus = match (self.sighting.filter(|_| self.watches()), input.target.filter(is_clear))
        {
            (None, _) => Focus::Released,
            (Some(_), Some(target)) => Focus::Point(target),
            (Some(sighting), None) => Focus::Direction(sighting.aim),
        };
        let has_jumped = shift.is_some_and(|shift| {
            let outruns = shift.angle > PURSUIT_SPEED * input.delta && !self.eyes.is_in_saccade();
            shift.is_leap || outruns || self.is_watching != self.watches()
        });
        let (origin, animated_head) = (self.origin, animated.head);
        Look { focus, origin, animated_head, weight: self.weight(), has_jumped, delta: input.delta }
    }

    fn pose_eyes(&mut self, rig: &Rig, pose: &mut Pose, look: &Look, settings: &Settings) {
        self.direction = self.head_direction;
        if settings.eye_drive == EyeDrive::Still {
            self.eyes = Eyes::default();
        } else {
            self.eyes.advance(rig, pose, look, &settings.eye_limits);
            let both = angles::direction(self.eyes.angles(0).midpoint(self.eyes.angles(1)));
            self.direction = (rig.head_axes(pose) * both).normalize_or(self.head_direction);
        }
        if settings.eye_drive == EyeDrive::Bones {
            self.eyes.turn_bones(rig, pose);
        }
        if settings.lids_follow || self.blinks.closure() > 0.0 {
            self.eyes.move_lids(rig, pose, self.blinks.closure(), settings.lids_follow);
        }
    }

    /// Turning moves the eyes, and so the line to the target. The next frame allows for it.
    fn measure_parallax(&mut self, rig: &Rig, animated: &Animated, input: &Input) {
        let parallax = self.origin - animated.origin;
        self.parallax_velocity = (parallax - self.parallax) / input.delta.max(1e-3);
        self.parallax = parallax;
        let aim = input.target.and_then(|target| Self::clear_direction(rig, self.origin, target));
        if let Some((sighting, aim)) = self.sighting.as_mut().zip(aim) {
            sighting.aim = aim;
        }
    }

    fn watch(&mut self, shift: &Shift, delta: f32, rig: &Rig, settings: &Settings) -> Watch {
        let Sighting { bearing, aim } =
            self.sighting.unwrap_or(Sighting { bearing: Vec3::Z, aim: Vec3::Z });
        if shift.is_leap {
            self.cues.rearm();
        }
        // A head that follows a moving target trails it, and has reached it all the same.
        let trail = if shift.is_leap { 0.0 } else { shift.angle / delta / settings.turn_rate };
        let within = REACHED_WITHIN + trail.min(8.0 * REACHED_WITHIN);
        Watch {
            can_see: self.is_watching,
            is_on_target: self.direction.angle_between(aim) < within
                && self.head_direction.angle_between(aim) < within + head_slack(rig, settings),
            yaw: angles::of(off_the_pole(self.frame.conjugate() * bearing)).x,
        }
    }
}

fn head_slack(rig: &Rig, settings: &Settings) -> f32 {
    let eyes = settings.eye_limits;
    match settings.turns_bones && settings.eye_drive == EyeDrive::Bones && rig.has_eyes() {
        true => HEAD_SLACK.min(0.4 * eyes.yaw.min(eyes.up).min(eyes.down)),
        false => 0.0,
    }
}
