//! The plugin that adds the dock and the debugger tab.

use super::debugger::MMDebuggerPlugin;
use super::dock::Dock;
use godot::classes::{EditorPlugin, IEditorPlugin};
use godot::prelude::*;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorPlugin)]
struct MMEditorPlugin {
    parts: Option<(Dock, Gd<MMDebuggerPlugin>)>,
    base: Base<EditorPlugin>,
}

#[godot_api]
impl IEditorPlugin for MMEditorPlugin {
    fn enter_tree(&mut self) {
        let (dock, debugger) = (Dock::new(), MMDebuggerPlugin::new_gd());
        self.base_mut().add_dock(&dock.root);
        self.base_mut().add_debugger_plugin(&debugger);
        self.parts = Some((dock, debugger));
    }

    fn exit_tree(&mut self) {
        let Some((dock, mut debugger)) = self.parts.take() else { return };
        debugger.bind_mut().remove_tabs();
        self.base_mut().remove_debugger_plugin(&debugger);
        let root = dock.root.clone();
        drop(dock);
        self.base_mut().remove_dock(&root);
        root.free();
    }

    fn process(&mut self, delta: f64) {
        // Saving and editing make the editor call its plugins, this one included.
        let Some((mut dock, mut debugger)) = self.parts.take() else { return };
        let guard = self.base_mut();
        dock.update(delta as f32);
        debugger.bind_mut().update(delta as f32);
        drop(guard);
        self.parts = Some((dock, debugger));
    }
}
