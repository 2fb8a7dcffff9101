//! Where one toe goes: pinned while it is planted, and clear of the ground while it moves.

use super::ground::{Footing, Hit, LEAST_GROUND_NORMAL, Level};
use crate::root::{level, turned};
use glam::Vec3;
use mien_pose::spring::{Damping, ease_share};

/// A pinned toe lets go when the animation has left it this far behind.
const MOST_STRAIN: f32 = 0.22;
/// A character that has just stopped tidies its feet. After that it lets them be, or the sway of
/// its idle would set off a step long after.
const TIDYING_STRAIN: f32 = 0.07;
pub const TIDYING_TIME: f32 = 1.5;
const SETTLED_STRAIN: f32 = 0.14;
/// A toe that lands moving is stopped no harder than this, in m/s², or the eye sees it snag.
const MOST_BRAKING: f32 = 70.0;
const CATCH_UP_TIME: f32 = 0.22;
/// A moving toe rises by this many seconds of its speed, up to [`MOST_LIFT`].
const LIFT_TIME: f32 = 0.05;
const MOST_LIFT: f32 = 0.035;
/// A contact after a shorter break than this is the same footstep.
const SHORTEST_SWING: f32 = 0.1;
/// How far above and below its own ground a foot looks for the next.
const REACH_UP: f32 = 0.5;
const REACH_DOWN: f32 = 0.7;
/// Ground this far above or below the body's is not level.
pub const UNEVEN: f32 = 0.04;

/// The easing of one step, worked out once for all feet.
pub struct Easing {
    delta: f32,
    release: Damping,
    quick: Damping,
    ground: Damping,
    braking: f32,
    most_braking: f32,
    tilt: f32,
}

impl Easing {
    /// `speed` is the character's. A sprinter's feet do everything more abruptly.
    pub fn new(delta: f32, speed: f32) -> Self {
        Self {
            delta,
            release: Damping::new(0.08, delta),
            quick: Damping::new(0.03, delta),
            ground: Damping::new(0.04, delta),
            braking: ease_share(0.008, delta),
            most_braking: MOST_BRAKING * (speed / 3.5).powi(2).max(1.0) * delta,
            tilt: ease_share(0.05, delta),
        }
    }
}

/// What the animation does with a foot.
pub struct Stride {
    /// Its height is the toe's above the root.
    pub toe: Vec3,
    pub heel: Vec3,
    /// How far the lowest part of the sole is above the root.
    pub clearance: f32,
    pub is_planted: bool,
    /// The way of travel, and the factor by which a pinned toe bears more strain along it.
    pub way: Vec3,
    pub leeway: f32,
    /// For how long the character has stood, if it does and every foot is down.
    pub stood_for: Option<f32>,
    /// From 0, which leaves the foot to the animation, to 1.
    pub strength: f32,
}

#[derive(Clone, Debug, Default)]
pub struct Foot {
    /// Where the toe is shown, without its height.
    pub place: Vec3,
    pub(crate) velocity: Vec3,
    /// From the toe to the heel.
    pub(crate) heel: Vec3,
    /// From the animated toe to the shown one, and how fast it changes.
    pub(crate) offset: (Vec3, Vec3),
    pub(crate) animated: Option<Vec3>,
    pub is_pinned: bool,
    /// Seconds left of a step that the animation does not have.
    pub(crate) catching_up: f32,
    /// How firmly it is set on the ground, and how fast that changes.
    pub(crate) weight: (f32, f32),
    /// How far it is lowered to meet the ground, and how fast that changes.
    pub(crate) sink: (f32, f32),
    pub(crate) lift: (f32, f32),
    pub(crate) seconds_in_air: f32,
    pub footing: Footing,
    /// Seconds until it looks at its ground again.
    pub(crate) next_look: f32,
}

impl Foot {
    pub fn shift(&mut self, moved: Vec3, turn: f32) {
        let shifted = |place: Vec3| {
            if turn == 0.0 { place - level(moved) } else { turned(place - level(moved), turn) }
        };
        self.animated = self.animated.map(shifted);
        self.place = shifted(self.place);
        self.footing.shift(moved, turn);
    }

    pub fn wants_ground(&self) -> bool {
        self.next_look <= 0.0
    }

    pub fn weight(&self) -> f32 {
        self.weight.0
    }

    /// Returns how far to raise the toe above its animated height over the ground, and whether
    /// the foot has just come down.
    pub fn update(&mut self, stride: &Stride, easing: &Easing) -> (f32, bool) {
        let (toe, delta) = (level(stride.toe), easing.delta);
        let Some(before) = self.animated.replace(toe) else {
            self.place = toe;
            return (0.0, false);
        };
        self.heel = level(stride.heel) - toe;
        self.catching_up = (self.catching_up - delta).max(0.0);
        let gap = self.place - toe;
        let excused = stride.way * gap.dot(stride.way) * (1.0 - 1.0 / stride.leeway);
        let strain = (gap - excused).length();
        let most_strain = match stride.stood_for {
            None => MOST_STRAIN,
            Some(..TIDYING_TIME) => TIDYING_STRAIN,
            Some(_) => SETTLED_STRAIN,
        };
        if self.is_pinned && strain > most_strain {
            self.catching_up = CATCH_UP_TIME;
        }
        let is_down = stride.is_planted && self.catching_up == 0.0;
        let was_pinned = std::mem::replace(&mut self.is_pinned, is_down && stride.strength > 0.5);
        let from = self.place;
        if self.is_pinned {
            let slowing = (self.velocity * easing.braking).clamp_length_max(easing.most_braking);
            self.place += (self.velocity - slowing) * delta;
            self.offset = (self.place - toe, (self.place - from - (toe - before)) / delta);
        } else {
            self.offset = easing.release.decay(self.offset.0, self.offset.1);
            self.place = toe + self.offset.0;
        }
        self.velocity = (self.place - from) / delta;
        self.next_look = if was_pinned == self.is_pinned { self.next_look - delta } else { 0.0 };

        let lift =
            if self.is_pinned { 0.0 } else { (self.velocity.length() * LIFT_TIME).min(MOST_LIFT) };
        self.lift = easing.quick.approach(self.lift.0, self.lift.1, lift);
        self.weight =
            easing.quick.approach(self.weight.0, self.weight.1, f32::from(self.is_pinned));
        let damping = if self.footing.is_rising() { &easing.quick } else { &easing.ground };
        self.footing.settle(damping, easing.tilt);
        let (damping, sink) = if self.is_pinned {
            (&easing.quick, stride.clearance)
        } else {
            (&easing.release, stride.clearance.min(0.0))
        };
        self.sink = damping.approach(self.sink.0, self.sink.1, sink);
        let clearance = (stride.clearance - self.sink.0).max(self.lift.0).max(0.0);
        let has_landed = is_down && self.seconds_in_air >= SHORTEST_SWING;
        self.seconds_in_air = if is_down { 0.0 } else { self.seconds_in_air + delta };
        ((clearance - stride.clearance) * stride.strength, has_landed)
    }

    /// Casts for the ground. `body` is where the body is now, from where it was at the last step.
    /// One ray serves on even ground. On stairs the foot must clear whatever is under any of it.
    pub fn look(&mut self, level: &mut dyn Level, body: Vec3, is_uneven: bool) -> Option<Hit> {
        if !self.wants_ground() {
            return None;
        }
        let tip = self.place - self.heel * 0.4;
        let foresight = if self.is_pinned { 0.0 } else { 0.1 };
        let stride = (self.velocity * foresight).clamp_length_max(0.35);
        let places = [tip + stride, tip, self.place + self.heel * 1.2];
        let top = self.footing.height_at(self.place).max(body.y) + REACH_UP;
        let cast = |place: &Vec3| {
            let hit = level.ground(place.with_y(top) - body, top - body.y + REACH_DOWN)?;
            (hit.normal.y > LEAST_GROUND_NORMAL).then_some(Hit { point: hit.point + body, ..hit })
        };
        let hits = places.iter().take(if is_uneven { 3 } else { 1 }).filter_map(cast);
        let highest =
            hits.max_by(|a, b| a.height_at(self.place).total_cmp(&b.height_at(self.place)));
        self.footing.set(highest, self.place);
        let is_even = !is_uneven && highest.is_none_or(|hit| (hit.point.y - body.y).abs() < UNEVEN);
        self.next_look = match (self.is_pinned, is_even) {
            (true, true) => 0.5,
            (true, false) => 0.1,
            (false, true) => 0.045,
            (false, false) => 0.0,
        };
        highest
    }
}
