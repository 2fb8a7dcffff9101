//! Lines that show where a gaze may go.

use crate::angles;
use crate::gaze::Gaze;
use crate::rig::Rig;
use crate::settings::Settings;
use glam::{Vec2, Vec3};

const ARC_SEGMENTS: usize = 24;
/// Of the arcs, as a share of the rig's size.
const RADIUS: f32 = 0.3;

impl Gaze {
    /// The ends of each line of the limits, of the rear zone and of the ray.
    pub fn outline(&self, rig: &Rig, settings: &Settings, target: Option<Vec3>) -> [Vec<Vec3>; 3] {
        let origin = self.origin();
        let radius = RADIUS * rig.size().max(0.5 * origin.length());
        let at =
            |yaw, pitch| origin + self.frame() * angles::direction(Vec2::new(yaw, pitch)) * radius;
        let arc = |from: (f32, f32), to: (f32, f32)| {
            let step = move |index: usize| {
                Vec2::from(from).lerp(to.into(), index as f32 / ARC_SEGMENTS as f32)
            };
            (0..ARC_SEGMENTS)
                .flat_map(move |index| [step(index), step(index + 1)])
                .map(|a| at(a.x, a.y))
        };
        let (yaw, up, down) = (settings.limits.yaw, settings.limits.up, -settings.limits.down);
        let mut limits = vec![origin, at(-yaw, 0.0), origin, at(yaw, 0.0)];
        limits.extend([-yaw, 0.0, yaw].into_iter().flat_map(|yaw| arc((yaw, down), (yaw, up))));
        limits
            .extend([down, 0.0, up].into_iter().flat_map(|pitch| arc((-yaw, pitch), (yaw, pitch))));
        let (start, end, top) = (settings.rear.start, settings.rear.end, settings.rear.overhead);
        let mut rear = Vec::new();
        if start < end {
            rear.extend([origin, at(start, 0.0), origin, at(end, 0.0)]);
            rear.extend([start, end].into_iter().flat_map(|yaw| arc((yaw, 0.0), (yaw, top))));
            rear.extend([0.0, top].into_iter().flat_map(|pitch| arc((start, pitch), (end, pitch))));
        }
        let length = target.map_or(2.0 * radius, |target| target.distance(origin));
        [limits, rear, vec![origin, origin + self.direction() * length]]
    }
}
