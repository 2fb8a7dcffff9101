//! From a tracker's properties and its scene to its state.

use super::bones::Choice;
use super::node::Tracker;
use super::state::TrackerState;
use crate::host::{Setting, bounded};
use godot::classes::Engine;
use godot::prelude::*;
use mien_face::performer::{Settings, Smoothing};

impl Tracker {
    fn pass_settings(&self, state: &mut TrackerState) {
        let watch = &state.settings_watch;
        let smoothing = Smoothing {
            cutoff: bounded(*self.smoothing_cutoff.read(watch), 0.01, 1e4),
            speed_gain: bounded(*self.smoothing_speed_gain.read(watch), 0.0, 1e4),
        };
        state.style.settings = Settings {
            smoothing: self.smoothing_enabled.read(watch).then_some(smoothing),
            is_mirrored: *self.mirror.read(watch),
            rest_time: bounded(*self.rest_time.read(watch), 0.0, 1e4),
        };
        state.style.eye_range = bounded(*self.eye_range.read(watch), 0.0, 90.0).to_radians();
        state.style.is_gaze_in_bones_only = *self.eye_mode.read(watch) == Self::EYE_MODE_BONES;
        state.path = self.provider.clone();
    }

    /// Copies the settings, and finds the meshes and bones, again if they have changed.
    pub fn refresh(&mut self) {
        let mut state = self.state.lock();
        if state.settings_watch.lower() {
            self.pass_settings(&mut state);
        }
        if !state.avatar.is_stale() {
            return;
        }
        let watch = &state.avatar.content;
        let (target, mapping) = (self.node_at(self.target.read(watch)), self.mapping.read(watch));
        let (with_head, eye_mode) = (*self.head_enabled.read(watch), *self.eye_mode.read(watch));
        let names = self.bone_names().map(|name| name.read(watch).clone());
        if !state.avatar.refresh(target, mapping.as_ref()) {
            return;
        }
        let with_eyes = match eye_mode {
            Self::EYE_MODE_SHAPES => false,
            Self::EYE_MODE_BONES | Self::EYE_MODE_BOTH => true,
            _ => !state.avatar.has_gaze_shapes(),
        };
        let skeleton = state.avatar.skeleton.clone().filter(|skeleton| skeleton.is_inside_tree());
        state.bones.choose(skeleton.map(|skeleton| Choice {
            bone_count: skeleton.get_bone_count(),
            skeleton,
            names,
            with_head,
            with_eyes,
        }));
        drop(state);
        if Engine::singleton().is_editor_hint() {
            self.base_mut().update_configuration_warnings();
        }
    }

    fn node_at(&self, path: &NodePath) -> Option<Gd<Node>> {
        match path {
            path if path.is_empty() => self.base().get_parent(),
            path if path.is_absolute() && !self.base().is_inside_tree() => None,
            path => self.base().get_node_or_null(path),
        }
    }

    pub(super) fn bone_names(&self) -> [&Setting<GString>; 3] {
        [&self.head_bone, &self.left_eye_bone, &self.right_eye_bone]
    }
}
