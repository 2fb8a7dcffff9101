//! The test slider's effect on a scene, which dropping it takes back.

use super::table::Row;
use crate::face::tracker::Tracker;
use godot::classes::MeshInstance3D;
use godot::prelude::*;
use mien_face::Reading;

pub enum Probe {
    /// A driven row is tested through its source, which shows all that moves with it.
    Source(Gd<Tracker>),
    /// Any other is moved directly, to show what it is. With the values to restore.
    Shapes(Gd<MeshInstance3D>, Vec<(i32, f32)>),
}

impl Probe {
    pub fn new(tracker: Gd<Tracker>, row: &Row, weight: f32) -> Self {
        if let Some(movement) = row.movement {
            let mut reading = Reading::default();
            reading.set(movement, weight);
            let mut face = reading.to_layer(true).face;
            face.weights.complete();
            tracker.bind().state.lock().test_face = Some(Box::new(face));
            return Self::Source(tracker);
        }
        let mut mesh = row.mesh.clone();
        let mut originals = Vec::new();
        for (shape, share) in row.live_binds() {
            originals.push((shape, mesh.get_blend_shape_value(shape)));
            mesh.set_blend_shape_value(shape, weight * share);
        }
        Self::Shapes(row.mesh.clone(), originals)
    }
}

impl Drop for Probe {
    fn drop(&mut self) {
        match self {
            Self::Source(tracker) if tracker.is_instance_valid() => {
                let tracker = tracker.bind();
                let mut state = tracker.state.lock();
                state.test_face = None;
                state.avatar.release();
            }
            Self::Shapes(mesh, originals) if mesh.is_instance_valid() => {
                let count = mesh.get_blend_shape_count();
                for &(shape, value) in originals.iter().rev().filter(|(shape, _)| *shape < count) {
                    mesh.set_blend_shape_value(shape, value);
                }
            }
            _ => {}
        }
    }
}
