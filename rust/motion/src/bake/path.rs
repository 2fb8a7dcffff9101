//! The way a clip's root goes, continued past both ends.

use crate::root::{Root, flatten, turned, wrapped};
use mien_pose::statistics::largest;

#[derive(Clone)]
pub struct Path {
    /// One for each frame. A loop has one more: the start of its next cycle. Yaw never wraps.
    pub points: Vec<Root>,
    pub looping: bool,
    pub frame_time: f32,
}

impl Path {
    pub fn new(mut points: Vec<Root>, looping: bool, frame_time: f32) -> Self {
        for index in 1..points.len() {
            points[index].yaw =
                points[index - 1].yaw + wrapped(points[index].yaw - points[index - 1].yaw);
        }
        Self { points, looping, frame_time }
    }

    /// A loop goes round again. Any other clip carries straight on.
    pub fn frame(&self, frame: isize) -> Root {
        let last = self.points.len() as isize - 1;
        if (0..=last).contains(&frame) {
            return self.points[frame as usize];
        }
        let (first, end) = (self.points[0], self.points[last as usize]);
        if self.looping {
            let (from, to) = if frame < 0 { (end, first) } else { (first, end) };
            let within = self.points[frame.rem_euclid(last) as usize];
            return (0..frame.div_euclid(last).abs())
                .fold(within, |root, _| to.then(from.to_local(root)));
        }
        let span = ((0.2 / self.frame_time) as isize).clamp(1, last);
        let (edge, inner, beyond) =
            if frame < 0 { (first, span, -frame) } else { (end, last - span, frame - last) };
        let step = flatten(edge.position - self.points[inner as usize].position) / span as f32;
        Root { position: edge.position + step * beyond as f32, ..edge }
    }

    /// The root `seconds` after a frame.
    pub fn after(&self, frame: usize, seconds: f32) -> Root {
        let offset = seconds / self.frame_time;
        let whole = frame as isize + offset.floor() as isize;
        self.frame(whole).lerp(self.frame(whole + 1), offset - offset.floor())
    }

    /// In the root's own space.
    pub fn velocity(&self, frame: usize) -> Root {
        let frame = frame as isize;
        let change = (self.frame(frame + 1) - self.frame(frame - 1)) * (0.5 / self.frame_time);
        Root { position: turned(change.position, -self.frame(frame).yaw), ..change }
    }

    /// Takes out the sway of each step. Blurring what a first blur missed, and adding that back,
    /// keeps starts, stops and turns sharp.
    pub fn smoothed(&self, position_seconds: f32, yaw_seconds: f32) -> Self {
        let twice_blurred = |seconds: f32| {
            let once = self.blurred(seconds);
            let twice = once.blurred(seconds);
            once.points.into_iter().zip(twice.points).map(|(once, twice)| once + (once - twice))
        };
        let parts = twice_blurred(position_seconds).zip(twice_blurred(yaw_seconds));
        let points = parts.map(|(a, b)| Root { position: a.position, yaw: b.yaw }).collect();
        Self { points, ..*self }
    }

    fn blurred(&self, seconds: f32) -> Self {
        let spread = (seconds / self.frame_time).max(0.1);
        let reach = (3.0 * spread).ceil() as isize;
        let bell: Vec<f32> =
            (-reach..=reach).map(|i| (-0.5 * (i as f32 / spread).powi(2)).exp()).collect();
        let total: f32 = bell.iter().sum();
        let padded: Vec<Root> =
            (-reach..self.points.len() as isize + reach).map(|i| self.frame(i)).collect();
        let blur = |window: &[Root]| {
            // Summing differences keeps precision far from the origin.
            let centre = window[reach as usize];
            let terms =
                window.iter().zip(&bell).map(|(&root, &weight)| (root - centre) * (weight / total));
            centre + terms.fold(Root::default(), |sum, term| sum + term)
        };
        Self { points: padded.windows(bell.len()).map(blur).collect(), ..*self }
    }

    /// From its first point to its last, along the world's axes.
    pub fn whole(&self) -> Root {
        self.points[self.points.len() - 1] - self.points[0]
    }

    /// The furthest that it gets from its start, over the ground.
    pub fn reach(&self) -> f32 {
        largest(
            self.points
                .iter()
                .map(|root| flatten(root.position - self.points[0].position).length()),
        )
    }

    /// From its leftmost heading to its rightmost.
    pub fn turn_range(&self) -> f32 {
        let turns = self.points.iter().map(|root| root.yaw - self.points[0].yaw);
        largest(turns.clone()) + largest(turns.map(|turn| -turn))
    }

    pub fn mirrored(&self) -> Self {
        Self { points: self.points.iter().map(|root| root.mirrored()).collect(), ..*self }
    }
}
