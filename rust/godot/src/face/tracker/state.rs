//! What a tracker does in a frame, and all the state that this takes.

use super::avatar::Avatar;
use super::bones::Bones;
use crate::face::server::Link;
use crate::host::Watch;
use godot::prelude::*;
use mien_face::Face;
use mien_face::performer::{Performer, Settings};
use mien_face::tracks::Style;

#[derive(Default)]
pub struct TrackerState {
    pub path: GString,
    pub link: Link,
    pub avatar: Avatar,
    pub bones: Bones,
    pub style: Style,
    /// What the editor's test slider shows in place of the provider.
    pub test_face: Option<Box<Face>>,
    pub settings_watch: Watch,
    performer: Performer,
}

/// What is the same for every tracker in a frame.
pub struct Frame {
    pub delta: f32,
    pub is_in_editor: bool,
    pub are_sources_live: bool,
}

impl TrackerState {
    pub fn advance(&mut self, frame: &Frame) {
        self.link.follow(&self.path);
        if self.test_face.is_some() || !frame.are_sources_live {
            self.performer.step(self.test_face.as_deref(), None, &Settings::default(), frame.delta);
        } else {
            let mut state = self.link.provider.as_ref().map(|provider| provider.state());
            let face = state.as_mut().map(|state| state.face());
            self.performer.step(
                face,
                self.style.calibration.as_ref(),
                &self.style.settings,
                frame.delta,
            );
        }
        if self.performer.is_at_rest() {
            self.avatar.release();
            return self.bones.release();
        }
        let for_meshes = self.style.for_meshes(self.performer.weights());
        for mesh in self.avatar.meshes.iter_mut().filter(|mesh| mesh.node.is_instance_valid()) {
            mesh.show(&for_meshes);
        }
        if !frame.is_in_editor {
            self.bones.turn(self.performer.head(), self.performer.weights(), self.style.eye_range);
        }
    }

    pub fn release(&mut self) {
        self.avatar.release();
        self.avatar.invalidate();
        self.bones.release();
        (self.link, self.performer) = Default::default();
    }
}
