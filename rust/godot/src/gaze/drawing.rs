//! The lines of the editor's gizmo: the limits, the rear zone and the ray.

use super::state::{Drawing, State};
use crate::host::{ToCore, to_affine};
use godot::classes::SkeletonModifier3D;
use godot::prelude::Vector3;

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
        let to_skeleton = |(_, at): (_, Vector3)| to_world.inverse().transform_point3(at.to_core());
        let target = self.subject().map(to_skeleton);
        let layers = self.gaze.outline(&self.body.as_ref()?.found.rig, &self.settings(), target);
        let placement = to_affine(node.get_transform());
        let to_node = placement.matrix3.try_inverse().map(|_| placement.inverse())?;
        let drawing = layers.map(|layer| {
            layer.into_iter().map(|point| to_node.transform_point3(point)).collect::<Vec<_>>()
        });
        drawing.iter().flatten().all(|point| point.is_finite()).then_some(drawing)
    }
}
