//! The lines of the editor's gizmo: the limits, the rear zone and the ray.

use super::state::{Drawing, State};
use crate::host::{ToCore, to_affine};
use glam::Vec2;
use godot::classes::SkeletonModifier3D;
use mien_gaze::angles;

const ARC_SEGMENTS: usize = 24;

impl State {
    /// Whether the drawing has changed since it was last made.
    pub fn redraws_gizmo(&mut self, node: &SkeletonModifier3D) -> bool {
        let drawing = self.draw(node).unwrap_or_default();
        let (old, new) = (self.drawing.iter().flatten(), drawing.iter().flatten());
        let is_same = old.clone().count() == new.clone().count()
            && old.zip(new).all(|(old, new)| old.abs_diff_eq(*new, 1e-4));
        if !is_same {
            self.drawing = drawing;
        }
        !is_same
    }

    fn draw(&mut self, node: &SkeletonModifier3D) -> Option<Drawing> {
        let to_world = self.refresh(node)?;
        let (gaze, settings) = (&self.gaze, self.settings());
        let origin = gaze.origin();
        let radius = 0.3 * self.body.as_ref()?.rig.size().max(0.5 * origin.length());
        let at =
            |yaw, pitch| origin + gaze.frame() * angles::direction(Vec2::new(yaw, pitch)) * radius;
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
        let target =
            self.subject().map(|(_, at)| to_world.inverse().transform_point3(at.to_core()));
        let length = target.map_or(2.0 * radius, |target| target.distance(origin));
        let ray = vec![origin, origin + gaze.direction() * length];
        let placement = to_affine(node.get_transform());
        let to_node = placement.matrix3.try_inverse().map(|_| placement.inverse())?;
        let drawing = [limits, rear, ray].map(|layer| {
            layer.into_iter().map(|point| to_node.transform_point3(point)).collect::<Vec<_>>()
        });
        drawing.iter().flatten().all(|point| point.is_finite()).then_some(drawing)
    }
}
