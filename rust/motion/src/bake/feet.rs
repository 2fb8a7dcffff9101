//! What a clip's feet tell: the floor, contacts and flights.

use super::path::Path;
use crate::data::{Rig, RigLeg};
use crate::root::flatten;
use glam::Vec3;
use mien_pose::Transform;
use mien_pose::statistics::{largest, percentile};
use std::ops::Range;

/// A planted toe is at most this far above the floor.
const CONTACT_HEIGHT: f32 = 0.06;
/// A running stride leaves the ground for less time and less height than a jump.
const SHORTEST_FLIGHT: f32 = 0.27;
const LOWEST_FLIGHT: f32 = 0.18;

/// Each leg's toe in each frame, lowered by its standing height: 0 is a foot flat on the ground.
pub struct Toes {
    pub tracks: Vec<Vec<Vec3>>,
}

impl Toes {
    /// `poses` are global, and `drift` is how far the ground passes from each to the next.
    pub fn of(rig: &Rig, poses: &[Vec<Transform>], drift: Vec3) -> Self {
        let track = |leg: &RigLeg| {
            let toes = poses.iter().map(|pose| leg.sole_at(pose));
            toes.enumerate().map(|(frame, toe)| toe + drift * frame as f32).collect()
        };
        Self { tracks: rig.legs.iter().map(track).collect() }
    }

    fn frame_count(&self) -> usize {
        self.tracks.first().map_or(0, Vec::len)
    }

    pub fn lowest(&self, frame: usize) -> f32 {
        self.tracks.iter().map(|track| track[frame].y).fold(f32::MAX, f32::min)
    }

    /// A toe's ground speed until the next frame, as a share of what a planted toe may have.
    /// Retargeted capture slides more the faster it goes.
    fn slip(&self, leg: usize, frame: usize, path: &Path) -> f32 {
        let (track, frame) = (&self.tracks[leg], frame.min(self.frame_count() - 2));
        let travel = path.points[frame + 1].position.distance(path.points[frame].position);
        flatten(track[frame + 1] - track[frame]).length() / (0.35 * path.frame_time + 0.25 * travel)
    }

    /// The usual height of a planted toe above the root. None with no legs. `stances` has a bit for
    /// each leg that is known to be down, in each frame of a cycle on the spot.
    pub fn floor(&self, path: &Path, stances: Option<&[u16]>) -> Option<f32> {
        self.tracks.first()?;
        let height = |frame: usize| self.lowest(frame) - path.points[frame].position.y;
        let is_planted = |&frame: &usize| {
            let mut legs = 0..self.tracks.len();
            legs.any(|leg| {
                self.tracks[leg][frame].y == self.lowest(frame) && self.slip(leg, frame, path) < 1.0
            })
        };
        let down = (0..self.frame_count()).filter(|&at| stances.is_none_or(|down| down[at] != 0));
        percentile(down.clone().filter(is_planted).map(height), 0.4)
            .or_else(|| percentile(down.map(height), 0.1))
    }

    /// A bit for each planted leg, in each frame.
    pub fn contacts(&self, path: &Path, floor: f32) -> Vec<u16> {
        let mut contacts = vec![0; path.points.len()];
        for (leg, track) in self.tracks.iter().enumerate() {
            let is_low = |frame: usize| {
                let ground = floor + path.points[frame].position.y;
                // A root that climbs says little about the step that a foot is on.
                let climb = path.velocity(frame).position.y.abs();
                track[frame].y - ground < CONTACT_HEIGHT + 0.4 * climb
            };
            let mut planted: Vec<bool> =
                (0..track.len()).map(|f| is_low(f) && self.slip(leg, f, path) < 1.0).collect();
            let brief = (0.07 / path.frame_time).round() as usize;
            for gap in runs(&planted, false) {
                if gap.len() <= brief && gap.start > 0 && gap.end < track.len() {
                    planted[gap].fill(true);
                }
            }
            contacts
                .iter_mut()
                .zip(planted)
                .for_each(|(bits, planted)| *bits |= u16::from(planted) << leg);
        }
        contacts
    }

    /// The frames of each jump or fall.
    pub fn flights(&self, path: &Path, floor: f32) -> Vec<Range<usize>> {
        let height = |frame: usize| self.lowest(frame) - floor - path.points[frame].position.y;
        let is_up: Vec<bool> =
            (0..self.frame_count()).map(|frame| height(frame) > CONTACT_HEIGHT).collect();
        let is_jump = |run: &Range<usize>| {
            run.len() as f32 * path.frame_time >= SHORTEST_FLIGHT
                && largest(run.clone().map(height)) > LOWEST_FLIGHT
        };
        runs(&is_up, true).into_iter().filter(is_jump).collect()
    }
}

/// The stretches in which `flags` has this value.
pub fn runs(flags: &[bool], value: bool) -> Vec<Range<usize>> {
    let mut start = 0;
    let stretches = flags.chunk_by(|a, b| a == b).map(|stretch| {
        start += stretch.len();
        (start - stretch.len()..start, stretch[0])
    });
    stretches.filter_map(|(range, flag)| (flag == value).then_some(range)).collect()
}
