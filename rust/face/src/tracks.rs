//! A performance as an avatar would have shown it, frame by frame.

use crate::mapping::Program;
use crate::movement::GAZE;
use crate::performer::{Calibration, Performer, Settings};
use crate::puppet::Puppet;
use crate::take::Take;
use crate::{Face, Reading, Weights};
use glam::Quat;
use std::borrow::Cow;

/// Godot merges keys that are closer than its own small epsilon.
pub const SHORTEST_STEP: f64 = 1e-3; // s

/// A time in seconds, and a face with complete weights.
pub type Sample = (f64, Face);

pub fn samples_of(take: &Take) -> impl Iterator<Item = Sample> {
    let mut scratch = Reading::default();
    take.times().iter().map(move |&time| {
        let mut face = take.sample(time, &mut scratch).face;
        face.weights.complete();
        (time, face)
    })
}

pub fn spaced(samples: impl Iterator<Item = Sample>) -> impl Iterator<Item = Sample> {
    let mut last = f64::NEG_INFINITY;
    samples.filter(move |&(time, _)| {
        let is_apart = time - last >= SHORTEST_STEP;
        last = if is_apart { time } else { last };
        is_apart
    })
}

/// How one avatar shows a face.
#[derive(Default)]
pub struct Style {
    pub settings: Settings,
    pub calibration: Option<Calibration>,
    /// In radians.
    pub eye_range: f32,
    pub is_gaze_in_bones_only: bool,
}

impl Style {
    pub fn for_meshes<'a>(&self, weights: &'a Weights) -> Cow<'a, Weights> {
        let mut weights = Cow::Borrowed(weights);
        if self.is_gaze_in_bones_only {
            GAZE.shapes().for_each(|shape| weights.to_mut()[shape] = 0.0);
        }
        weights
    }
}

pub struct Tracks {
    pub times: Vec<f64>,
    /// For each mesh, the values of each shape that its program drives.
    pub shapes: Vec<Vec<Vec<[f32; 1]>>>,
    /// For each of the puppet's bones.
    pub turns: Vec<Vec<Quat>>,
}

impl Tracks {
    pub fn perform(
        samples: impl Iterator<Item = Sample>,
        style: &Style,
        programs: &[&Program],
        puppet: &Puppet,
    ) -> Self {
        let mut shapes: Vec<_> =
            programs.iter().map(|program| vec![Vec::new(); program.shapes().len()]).collect();
        let mut turns = vec![Vec::new(); puppet.bones().count()];
        let (mut performer, mut times, mut values) = (Performer::default(), Vec::new(), Vec::new());
        for (time, face) in spaced(samples) {
            let delta = times.last().map_or(0.0, |last| time - last) as f32;
            performer.step(Some(&face), style.calibration.as_ref(), &style.settings, delta);
            times.push(time);
            let weights = style.for_meshes(performer.weights());
            for (program, tracks) in programs.iter().zip(&mut shapes) {
                program.run(&weights, &mut values);
                tracks.iter_mut().zip(&values).for_each(|(track, &value)| track.push([value]));
            }
            let now = puppet.turns(performer.head(), performer.weights(), style.eye_range);
            turns.iter_mut().zip(now).for_each(|(track, (_, turn))| track.push(turn));
        }
        Self { times, shapes, turns }
    }
}
