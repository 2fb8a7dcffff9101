//! The course's figures, from recorded moments.

use super::course::{Moment, STEP};
use crate::data::Figures;
use crate::root::{flatten, wrapped, yaw_of};
use glam::Vec3;
use mien_pose::statistics::{largest, mean, percentile};

/// A toe this far above the level at most is planted, and one within the second scuffs.
const PLANTED_HEIGHT: f32 = 0.025; // m
const SCUFF_HEIGHT: f32 = 0.005; // m
/// A body is moving above this speed. A step is when the other toe is faster by the second.
const MOVING_SPEED: f32 = 0.5; // m/s
const SWING_LEAD: f32 = 0.8; // m/s
/// The facing is judged from this long after a command.
const TURNING_TIME: f32 = 1.0; // s

fn lowest_toe(moment: &Moment) -> f32 {
    moment.toes.iter().map(|toe| toe.y).reduce(f32::min).unwrap_or(0.0)
}

/// The ground speed of each toe that ends a step no higher than `height`.
fn speeds_below(pair: &[Moment], height: f32) -> impl Iterator<Item = f32> + Clone {
    let toes = pair[0].toes.iter().zip(&pair[1].toes).filter(move |(_, now)| now.y <= height);
    toes.map(|(before, now)| flatten(*now - *before).length() / STEP)
}

/// For each frame with a toe planted above `floor`, the speed of the slowest such toe.
pub(super) fn slides(moments: &[Moment], floor: f32) -> impl Iterator<Item = f32> + Clone {
    moments
        .windows(2)
        .filter_map(move |pair| speeds_below(pair, floor + PLANTED_HEIGHT).reduce(f32::min))
}

pub(super) fn toe_height(moments: &[Moment], share: f32) -> f32 {
    percentile(moments.iter().map(lowest_toe), share).unwrap_or(0.0)
}

/// The moments must follow one another.
pub fn figures(moments: &[Moment]) -> Figures {
    let toe_level = toe_height(moments, 0.5);
    let scuffs = moments.windows(2).flat_map(|pair| speeds_below(pair, toe_level + SCUFF_HEIGHT));
    let jolt = |three: &[Moment]| {
        let bend = |toe: usize| three[0].toes[toe] + three[2].toes[toe] - 2.0 * three[1].toes[toe];
        largest((0..three[0].toes.len()).map(|toe| bend(toe).length())) / (STEP * STEP)
    };
    let is_judged = |m: &&Moment| m.command.velocity != Vec3::ZERO && m.age >= TURNING_TIME;
    let facing_error = |moment: &Moment| {
        wrapped(moment.hips.yaw - moment.command.yaw.unwrap_or(yaw_of(moment.command.velocity)))
            .abs()
    };
    Figures {
        toe_level,
        lowest_toe: toe_height(moments, 0.01),
        planted: slides(moments, toe_level).count() as f32 / moments.len().max(1) as f32,
        slide: mean(slides(moments, toe_level)),
        scuff: mean(scuffs),
        jolt: percentile(moments.windows(3).map(jolt), 0.99).unwrap_or(0.0),
        offset: mean(moments.iter().map(|m| flatten(m.hips.position - m.body).length())),
        facing_error: mean(moments.iter().filter(is_judged).map(facing_error)),
        cadence: cadence(moments),
        command_error: mean(moments.iter().map(|m| m.velocity.distance(m.command.velocity))),
        speed: mean(moments.iter().map(|moment| moment.velocity.length())),
    }
}

/// Steps a second while moving, by the first two legs.
fn cadence(moments: &[Moment]) -> f32 {
    let least = MOVING_SPEED.min(0.5 * largest(moments.iter().map(|m| m.velocity.length())));
    let (mut steps, mut seconds, mut swinging) = (0.0, 0.0, 0.0);
    for pair in moments.windows(2).filter(|pair| pair[1].velocity.length() > least) {
        seconds += STEP;
        let mut speeds = speeds_below(pair, f32::INFINITY);
        let lead = speeds.next().zip(speeds.next()).map_or(0.0, |(left, right)| left - right);
        if lead.abs() > SWING_LEAD * least / MOVING_SPEED && lead.signum() != swinging {
            (swinging, steps) = (lead.signum(), steps + 1.0);
        }
    }
    steps / STEP.max(seconds)
}
