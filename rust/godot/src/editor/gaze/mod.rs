//! The look-at gizmo: the limits, the rear zone and the ray.

use crate::gaze::LookAtController;
use crate::host::ToEngine;
use glam::Vec3;
use godot::classes::{
    EditorNode3DGizmo, EditorNode3DGizmoPlugin, EditorPlugin, IEditorNode3DGizmoPlugin,
    IEditorPlugin,
};
use godot::prelude::*;

const LAYERS: [(&str, Color); 3] = [
    ("limits", Color::from_rgb(0.35, 0.8, 1.0)),
    ("rear", Color::from_rgb(1.0, 0.4, 0.35)),
    ("ray", Color::from_rgb(1.0, 0.9, 0.3)),
];

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorNode3DGizmoPlugin)]
struct MienLookAtGizmo {
    base: Base<EditorNode3DGizmoPlugin>,
}

#[godot_api]
impl IEditorNode3DGizmoPlugin for MienLookAtGizmo {
    fn get_gizmo_name(&self) -> GString {
        "LookAtController".into()
    }

    fn has_gizmo(&self, node: Option<Gd<Node3D>>) -> bool {
        node.is_some_and(|node| node.try_cast::<LookAtController>().is_ok())
    }

    fn redraw(&mut self, gizmo: Option<Gd<EditorNode3DGizmo>>) {
        let Some(mut gizmo) = gizmo else { return };
        gizmo.clear();
        let Some(Ok(controller)) = gizmo.get_node_3d().map(Gd::try_cast::<LookAtController>) else {
            return;
        };
        let drawing = controller.bind().drawing();
        for ((name, _), points) in LAYERS.into_iter().zip(drawing).filter(|(_, p)| !p.is_empty()) {
            let material = self.base_mut().get_material_ex(name).gizmo(&gizmo).done();
            let lines: PackedVector3Array = points.into_iter().map(Vec3::to_engine).collect();
            gizmo.add_lines(&lines, material.as_ref());
        }
    }
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct MienLookAtPlugin {
    gizmo: Option<Gd<MienLookAtGizmo>>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for MienLookAtPlugin {
    fn enter_tree(&mut self) {
        let gizmo = MienLookAtGizmo::new_gd();
        for (name, color) in LAYERS {
            gizmo.clone().upcast::<EditorNode3DGizmoPlugin>().create_material(name, color);
        }
        self.base_mut().add_node_3d_gizmo_plugin(&gizmo);
        self.gizmo = Some(gizmo);
    }

    fn exit_tree(&mut self) {
        if let Some(gizmo) = self.gizmo.take() {
            self.base_mut().remove_node_3d_gizmo_plugin(&gizmo);
        }
    }
}
