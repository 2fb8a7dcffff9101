//! Where a clip starts, whether it loops, and at which times it is sampled.

use super::naming::{ClipName, Kind};
use super::rooting::{is_along_an_axis, raw_root};
use super::survey::Survey;
use crate::data::Rig;
use crate::source::SourceClip;
use glam::Vec3;
use mien_pose::statistics::largest;

/// Cycles are short. A long take that happens to end as it began is not one.
const LONGEST_GUESSED_LOOP: f32 = 12.0; // s
/// Capture that ends on the same foot is near its start too, but never this near.
const SAME_POSE: f32 = 0.02; // m
/// A short walk that is exactly on an axis was made as a cycle, and may end this far from its start.
const AS_AUTHORED: f32 = 0.02; // rad
const LONGEST_STRIDES: f32 = 5.0; // s
const NEAR_POSE: f32 = 0.45; // m
/// A first frame this far from the second, and many times further than that is from the third.
const FALSE_START: f32 = 0.25; // m
/// A clip that ends this near to where it began has stayed on the spot.
const SAME_PLACE: f32 = 0.1; // m

#[derive(Clone, Copy)]
pub struct Timing {
    /// In source seconds. Not 0 when the first frame was dropped.
    pub start: f32,
    /// In source seconds. A ping-pong loop's is after its way back.
    pub end: f32,
    pub looping: bool,
    /// Source seconds to a played second.
    pub speed: f32,
}

/// The moments at which a clip is sampled.
pub struct Frames {
    pub looping: bool,
    /// Played seconds from one frame to the next.
    pub frame_time: f32,
    /// Source times. A loop has one more than it has frames: the start of its next cycle.
    pub times: Vec<f32>,
}

impl Timing {
    pub fn of(clip: &SourceClip, name: &ClipName, survey: &Survey) -> Self {
        let rig = &survey.rig;
        let probe = (1.0 / 30.0f32).min(clip.length / 4.0);
        let times = [0.0, probe, 2.0 * probe, clip.length - probe, clip.length];
        let poses = rig.global_poses(clip, &times);
        let [first, second, third, last_but_one, last] =
            [0, 1, 2, 3, 4].map(|at| joints(rig, &poses[at]));
        let gap = |a: &[Vec3], b: &[Vec3]| {
            largest(a.iter().zip(b).map(|(a, b)| a.distance(*b))) / survey.bulk
        };
        let (opening, following) = (gap(&first, &second), gap(&second, &third));
        let has_false_start = opening > FALSE_START && opening > 4.0 * following;
        let closes = gap(&last, &first) <= 0.01 + 1.3 * opening.max(gap(&last_but_one, &last));
        let travel = raw_root(rig, &poses[4]).position - raw_root(rig, &poses[0]).position;
        let is_in_place = travel.length() < SAME_PLACE * survey.bulk;
        let is_short = clip.length <= LONGEST_GUESSED_LOOP;
        let is_cycle = gap(&last, &first) < SAME_POSE || is_in_place;
        let guessed = match name.kind {
            Kind::Gait if is_in_place && (is_short || closes) => true,
            Kind::Gait
                if is_along_an_axis(travel, AS_AUTHORED) && clip.length < LONGEST_STRIDES =>
            {
                gap(&last, &first) < NEAR_POSE
            }
            Kind::Idle if is_in_place && is_short && name.is_plain() => true,
            Kind::Transition if name.gait.is_none() => false,
            _ => closes && !has_false_start && is_short && is_cycle,
        };
        let end = clip.end();
        Self {
            start: if has_false_start && end == clip.length { probe } else { 0.0 },
            end,
            looping: (clip.settings.looping)
                .unwrap_or(clip.marked_looping || clip.is_ping_pong || guessed),
            speed: clip.settings.speed,
        }
    }

    /// In played seconds.
    pub fn duration(&self) -> f32 {
        (self.end - self.start) / self.speed
    }

    pub fn frames(&self, sample_rate: f32) -> Frames {
        let (duration, looping) = (self.duration(), self.looping);
        let (steps, frame_time) = match (duration * sample_rate + 1e-3).floor() {
            steps if steps >= 1.0 && !looping => (steps, 1.0 / sample_rate),
            _ => {
                let steps = (duration * sample_rate).round().max(2.0);
                (steps, duration / steps)
            }
        };
        let time = |step: usize| (self.start + step as f32 * frame_time * self.speed).min(self.end);
        Frames { looping, frame_time, times: (0..=steps as usize).map(time).collect() }
    }
}

/// The body's joints, with its travel and heading taken out.
fn joints(rig: &Rig, pose: &[mien_pose::Transform]) -> Vec<Vec3> {
    let root = raw_root(rig, pose).transform();
    rig.body()
        .into_iter()
        .map(|bone| root.inverse_transform_point(pose[bone].translation))
        .collect()
}
