//! One mesh under a tracker's target.

use crate::face::mapping::Mapping;
use crate::face::vrm;
use crate::host::blend_shape_names;
use godot::classes::{ArrayMesh, Engine, MeshInstance3D};
use godot::prelude::*;
use mien_face::Weights;
use mien_face::mapping::{self, Control, Program, Verdict};

pub struct DrivenMesh {
    pub node: Gd<MeshInstance3D>,
    /// The blend shapes come first, in the mesh's order.
    pub controls: Vec<Control>,
    pub verdicts: Vec<Verdict>,
    pub program: Program,
    values: Vec<f32>,
    /// Empty while the mesh is left alone.
    written: Vec<f32>,
    /// What the scene held before a preview in the editor.
    originals: Vec<f32>,
}

impl DrivenMesh {
    /// None for a mesh with no blend shapes.
    pub fn new(node: Gd<MeshInstance3D>, overrides: Option<&Mapping>) -> Option<Self> {
        let mesh = node.get_mesh()?.try_cast::<ArrayMesh>().ok()?;
        let names = blend_shape_names(&mesh);
        // A node learns of shapes that are added to its mesh only with the next surface.
        if node.get(&format!("blend_shapes/{}", names.last()?)).is_nil() {
            return None;
        }
        let mut controls = mapping::controls(&names, vrm::expressions(&node));
        if let Some(overrides) = overrides {
            for control in &mut controls {
                (control.source, control.response) = overrides.lookup(&control.mix.name);
            }
        }
        let verdicts = mapping::judge(&controls);
        let program = Program::new(&controls, &verdicts);
        let (values, written, originals) = Default::default();
        Some(Self { node, controls, verdicts, program, values, written, originals })
    }

    /// A shape that stays at 0 is not written again, so an animation may use it meanwhile.
    pub fn show(&mut self, weights: &Weights) {
        let shapes = self.program.shapes();
        if self.written.is_empty() {
            let is_editor = Engine::singleton().is_editor_hint();
            let original = |&shape: &usize| self.node.get_blend_shape_value(shape as i32);
            self.originals =
                shapes.iter().map(|s| if is_editor { original(s) } else { 0.0 }).collect();
            self.written = vec![f32::NAN; shapes.len()];
        }
        self.program.run(weights, &mut self.values);
        let node = &mut *self.node;
        for ((&shape, &value), &written) in shapes.iter().zip(&self.values).zip(&self.written) {
            if value != 0.0 || written != 0.0 {
                node.set_blend_shape_value(shape as i32, value);
            }
        }
        std::mem::swap(&mut self.values, &mut self.written);
    }

    /// Takes back what was written. A node keeps its values by index when its mesh is swapped.
    pub fn release(&mut self) {
        if !self.written.is_empty() && self.node.is_instance_valid() {
            let count = self.node.get_blend_shape_count() as usize;
            for (&shape, &value) in self.program.shapes().iter().zip(&self.originals) {
                if shape < count {
                    self.node.set_blend_shape_value(shape as i32, value);
                }
            }
        }
        self.written.clear();
    }
}
