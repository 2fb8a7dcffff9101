//! How fast the ground must pass under a cycle that plays on the spot.
//!
//! A foot sweeps back while it is low, and returns while it is high. Few animators keep that sweep
//! even, so the speed is its mean: a planted foot then ends its stance where the animation does.
//! Tracks have Y up, are scaled to [`super::leg::LEG_LENGTH`], and end where they began.

use crate::statistics::{largest, mean, mean_vector, percentile, smallest};
use glam::Vec3;
use std::f32::consts::FRAC_PI_4;

/// Feet that sweep less than this only shift their weight.
const LEAST_SWEEP: f32 = 0.1; // m
/// A foot is down within this height of the lowest point of its sweep, or a share of its lift.
const STANCE_HEIGHT: f32 = 0.05; // m
const STANCE_SHARE_OF_LIFT: f32 = 0.4;
/// A foot is landing when it goes back at this share of the ground's speed.
const LANDING_SPEED: f32 = 0.5;
/// Feet that rise less than this shuffle. They are down throughout the slower of their two sweeps.
const SHUFFLE_LIFT: f32 = 0.03; // m
/// A return must be this much higher than the sweep to tell which is which.
const TELLING_RISE: f32 = 0.008; // m
/// In a shuffle, so must this much more of the cycle be spent on the sweep.
const TELLING_DUTY: f32 = 0.08;
/// Cycles are made along an axis or a diagonal, and a foot's own roll must not make them crab.
const SNAP_ANGLE: f32 = 0.2; // rad
/// A stance is even when this share of it is within [`EVEN_SPEED`] of its median speed.
const EVEN_SHARE: f32 = 0.7;
const EVEN_SPEED: f32 = 0.3;
/// Two feet alternate when their speeds oppose each other this well, where 1 is exactly.
const OPPOSITE: f32 = 0.6;

pub struct Stride {
    /// The body's, over the ground.
    pub velocity: Vec3,
    /// The feet alone show that this is a gait, and which way it goes.
    pub is_clear: bool,
    /// For each foot, whether it is down from each sample to the next.
    pub stances: Vec<Vec<bool>>,
}

/// One step of a track.
#[derive(Clone, Copy)]
struct Sample {
    /// On the ground plane, in m/s.
    velocity: Vec3,
    height: f32,
}

pub struct Sweeps {
    feet: Vec<Vec<Sample>>,
    /// Seconds from one sample to the next.
    step: f32,
    /// The line that the feet move along, of either sign.
    axis: Vec3,
}

impl Sweeps {
    /// None when the feet hardly move.
    pub fn of(tracks: &[Vec<Vec3>], step: f32) -> Option<Self> {
        let sample = |pair: &[Vec3]| Sample {
            velocity: (pair[1] - pair[0]).with_y(0.0) / step,
            height: pair[0].y.max(pair[1].y),
        };
        let feet: Vec<Vec<Sample>> =
            tracks.iter().map(|track| track.windows(2).map(sample).collect()).collect();
        let velocities = || feet.iter().flatten().map(|sample| sample.velocity);
        let spread = mean(velocities().map(|v| v.z * v.z - v.x * v.x));
        let yaw = 0.5 * mean(velocities().map(|v| 2.0 * v.x * v.z)).atan2(spread);
        let sweeps = Self { feet, step, axis: direction(yaw) };
        (mean(tracks.iter().map(|track| sweeps.reach(track))) > LEAST_SWEEP).then_some(sweeps)
    }

    /// How far a foot goes to and fro.
    pub fn reach(&self, track: &[Vec3]) -> f32 {
        let along = || track.iter().map(|place| place.dot(self.axis));
        -smallest(along().map(|distance| -distance)) - smallest(along())
    }

    /// The way that the feet push the body, if they tell.
    pub fn way(&self) -> Option<Vec3> {
        let vote = mean(self.feet.iter().map(|foot| push(foot, self.axis).clamp(-2.0, 2.0)));
        (vote.abs() > 1.0).then(|| self.axis * vote.signum())
    }

    /// Whether the first two feet go opposite ways, and about as far, as they do in most gaits.
    pub fn alternate(&self) -> bool {
        let [one, other, ..] = &self.feet[..] else { return false };
        let speeds = one
            .iter()
            .zip(other)
            .map(|(a, b)| (a.velocity.dot(self.axis), b.velocity.dot(self.axis)));
        mean(speeds.clone().map(|(a, b)| -2.0 * a * b))
            > OPPOSITE * mean(speeds.map(|(a, b)| a * a + b * b))
    }

    /// Of the axis's two directions, the nearer to `way`.
    pub fn toward(&self, way: Vec3) -> Vec3 {
        self.axis * self.axis.dot(way).signum()
    }

    /// For feet that come down, on a body that goes about this `way`.
    pub fn stride(&self, way: Vec3) -> Option<Stride> {
        let stances: Vec<Vec<bool>> = self.feet.iter().map(|foot| stance(foot, way)).collect();
        let pushes = |foot: usize| {
            let samples = self.feet[foot].iter().zip(&stances[foot]);
            samples.filter(|(_, is_down)| **is_down).map(|(sample, _)| -sample.velocity)
        };
        let all = || (0..self.feet.len()).flat_map(pushes);
        let median = percentile(all().map(|push| push.dot(way)), 0.5)?;
        let even = || all().filter(|push| (push.dot(way) - median).abs() < EVEN_SPEED * median);
        let is_even = even().count() as f32 > EVEN_SHARE * all().count() as f32;
        let velocity = squared_up(if is_even { mean_vector(even()) } else { mean_vector(all()) });

        let cycle = stances[0].len();
        let carried = (0..cycle).filter(|&at| stances.iter().any(|stance| stance[at])).count();
        // Only speed lets a gait leave the ground. Treading water is slow, and never carried.
        let least_carried = 0.5 / (1.0 + 0.15 * velocity.length_squared());
        let covered = |foot| pushes(foot).sum::<Vec3>().dot(way) * self.step;
        let is_clear = self.way().is_some_and(|found| found.dot(way) > 0.0)
            && (0..self.feet.len()).all(|foot| covered(foot) > LEAST_SWEEP)
            && carried as f32 > least_carried * cycle as f32;
        let is_usable = mean((0..self.feet.len()).map(covered)) > 0.5 * LEAST_SWEEP;
        let stances = self.feet.iter().zip(&stances);
        let stances = stances.map(|(foot, stance)| with_landings(foot, stance, velocity)).collect();
        is_usable.then_some(Stride { velocity, is_clear, stances })
    }

    /// For limbs that never plainly come down: the mean speed at which they swing against `way`.
    pub fn swing_speed(&self, way: Vec3) -> f32 {
        let speeds = self.feet.iter().flatten().map(|sample| -sample.velocity.dot(way));
        mean(speeds.filter(|speed| *speed > 0.0))
    }
}

fn direction(yaw: f32) -> Vec3 {
    Vec3::new(yaw.sin(), 0.0, yaw.cos())
}

fn lift(foot: &[Sample]) -> f32 {
    let floor = smallest(foot.iter().map(|sample| sample.height));
    largest(foot.iter().map(|sample| sample.height - floor))
}

/// Above 1 when a foot plainly pushes the body along `way`, and below -1 when against it.
fn push(foot: &[Sample], way: Vec3) -> f32 {
    let speeds = || foot.iter().map(|sample| sample.velocity.dot(way));
    if lift(foot) < SHUFFLE_LIFT {
        let creep = 0.1 * mean(speeds().map(f32::abs));
        let duty = mean(speeds().map(|speed| f32::from(speed < -creep) - f32::from(speed > creep)));
        return duty / TELLING_DUTY;
    }
    let middle = mean(foot.iter().map(|sample| sample.height));
    let area = mean(speeds().zip(foot).map(|(speed, sample)| speed * (sample.height - middle)));
    2.0 * area / mean(speeds().map(f32::abs)).max(1e-9) / TELLING_RISE
}

fn stance(foot: &[Sample], way: Vec3) -> Vec<bool> {
    let creep = 0.1 * mean(foot.iter().map(|sample| sample.velocity.dot(way).abs()));
    let sweeps_back = |sample: &Sample| sample.velocity.dot(way) < -creep;
    let floor = smallest(foot.iter().filter(|s| sweeps_back(s)).map(|sample| sample.height));
    let margin = (STANCE_SHARE_OF_LIFT * lift(foot)).clamp(SHUFFLE_LIFT, STANCE_HEIGHT);
    foot.iter().map(|sample| sweeps_back(sample) && sample.height < floor + margin).collect()
}

/// A foot that already sweeps back as it comes down is caught then, or it would whip and stop.
fn with_landings(foot: &[Sample], stance: &[bool], velocity: Vec3) -> Vec<bool> {
    let mut down = stance.to_vec();
    for start in (0..foot.len()).filter(|&at| stance[at]) {
        let lands = |&at: &usize| {
            !stance[at]
                && -foot[at].velocity.dot(velocity) > LANDING_SPEED * velocity.length_squared()
                && foot[at].height < foot[start].height + STANCE_HEIGHT
        };
        let before = (1..foot.len()).map(|back| (start + foot.len() - back) % foot.len());
        before.take_while(lands).for_each(|at| down[at] = true);
    }
    down
}

/// A level velocity, turned onto an axis or a diagonal if it is near one.
fn squared_up(velocity: Vec3) -> Vec3 {
    let yaw = velocity.x.atan2(velocity.z);
    let square = (yaw / FRAC_PI_4).round() * FRAC_PI_4;
    // Rounding makes an axis exact.
    let way = direction(square).round().normalize();
    if (yaw - square).abs() < SNAP_ANGLE { way * velocity.dot(way) } else { velocity }
}
