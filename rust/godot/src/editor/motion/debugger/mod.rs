//! A tab in Godot's debugger for each running game.

mod search_view;
mod tab;

use crate::motion::debug::protocol::{self, CAPTURE};
use godot::classes::{EditorDebuggerPlugin, IEditorDebuggerPlugin};
use godot::prelude::*;
use std::collections::BTreeMap;
use tab::SessionTab;

#[derive(GodotClass)]
#[class(init, tool, internal, base = EditorDebuggerPlugin)]
pub struct MMDebuggerPlugin {
    tabs: BTreeMap<i32, SessionTab>,
    base: Base<EditorDebuggerPlugin>,
}

#[godot_api]
impl IEditorDebuggerPlugin for MMDebuggerPlugin {
    fn setup_session(&mut self, id: i32) {
        let tab = self.base().get_session(id).map(SessionTab::new);
        self.tabs.extend(tab.map(|tab| (id, tab)));
    }

    fn has_capture(&self, capture: GString) -> bool {
        capture == CAPTURE
    }

    fn capture(&mut self, _message: GString, data: VarArray, id: i32) -> bool {
        if let Some((tab, news)) = self.tabs.get_mut(&id).zip(protocol::decode(&data)) {
            tab.receive(news);
        }
        true
    }
}

impl MMDebuggerPlugin {
    pub fn update(&mut self, delta: f32) {
        self.tabs.values_mut().for_each(|tab| tab.update(delta));
    }

    pub fn remove_tabs(&mut self) {
        std::mem::take(&mut self.tabs).into_values().for_each(SessionTab::remove);
    }
}
