//! The Face Mapping panel.
//!
//! Its controls' signals are connected deferred, so that no handler runs inside another.

use super::probe::Probe;
use super::table::Table;
use super::{conversion, edits};
use crate::face::feed::IS_LIVE_IN_EDITOR;
use crate::face::receiver::Receiver;
use crate::face::tracker::{Tracker, TrackerState};
use godot::classes::control::SizeFlags;
use godot::classes::editor_dock::{DockLayout, DockSlot};
use godot::classes::object::ConnectFlags;
use godot::classes::text_server::AutowrapMode;
use godot::classes::{
    Button, CheckButton, Control, EditorDock, EditorFileDialog, EditorInterface, HBoxContainer,
    HSlider, IEditorDock, Label, LineEdit, VBoxContainer,
};
use godot::prelude::*;
use std::sync::atomic::Ordering;

#[derive(GodotClass)]
#[class(tool, internal, base = EditorDock)]
pub struct MienFacePanel {
    tracker: Option<Gd<Tracker>>,
    shown_revision: Option<u64>,
    summary: String,
    probe: Option<Probe>,
    table: Table,
    filter: Gd<LineEdit>,
    slider: Gd<HSlider>,
    live: Gd<CheckButton>,
    status: Gd<Label>,
    take_dialog: Gd<EditorFileDialog>,
    animation_dialog: Gd<EditorFileDialog>,
    take_path: GString,
    base: Base<EditorDock>,
}

#[godot_api]
impl IEditorDock for MienFacePanel {
    /// The editor also makes an instance just to read defaults, so the controls get their parent here.
    fn init(base: Base<EditorDock>) -> Self {
        let mut panel = Self {
            tracker: None,
            shown_revision: None,
            summary: String::new(),
            probe: None,
            table: Table::new(),
            filter: LineEdit::new_alloc(),
            slider: HSlider::new_alloc(),
            live: CheckButton::new_alloc(),
            status: Label::new_alloc(),
            take_dialog: conversion::take_dialog(),
            animation_dialog: conversion::animation_dialog(),
            take_path: GString::new(),
            base,
        };
        let content = panel.lay_out();
        panel.base.to_init_gd().add_child(&content);
        panel
    }

    fn process(&mut self, _delta: f64) {
        let Some(mut tracker) = self.tracker() else {
            if self.tracker.is_some() {
                self.follow(None);
                self.base_mut().call_deferred("close", &[]);
            }
            return;
        };
        tracker.bind_mut().refresh();
        let state = tracker.bind().state.clone();
        let revision = Some(state.lock().avatar.revision);
        if std::mem::replace(&mut self.shown_revision, revision) != revision {
            self.table.fill(&state.lock());
            self.summary = summary(&state.lock());
            self.on_filtered(self.filter.get_text());
            self.on_tested(self.slider.get_value());
        }
        if EditorInterface::singleton().is_playing_scene() {
            self.live.set_pressed_no_signal(false);
        }
        let is_live = self.live.is_pressed();
        IS_LIVE_IN_EDITOR.store(is_live, Ordering::Relaxed);
        if self.base().is_visible_in_tree() {
            self.table.update_meters();
        }
        self.status.set_text(&if is_live { live_status() } else { self.summary.clone() });
    }
}

#[godot_api]
impl MienFacePanel {
    #[func]
    fn on_filtered(&mut self, text: GString) {
        self.table.filter(&text.to_string());
    }

    #[func]
    fn on_selected(&mut self) {
        self.on_tested(self.slider.get_value());
    }

    #[func]
    fn on_tested(&mut self, weight: f64) {
        self.probe = None;
        let tested = self.tracker().zip(self.table.selected()).filter(|_| weight > 0.0);
        self.probe = tested.map(|(tracker, row)| Probe::new(tracker, row, weight as f32));
    }

    #[func(gd_self)]
    fn on_edited(this: Gd<Self>) {
        let panel = this.bind();
        let (edited, is_gain) = (panel.table.selected_settings(), panel.table.is_editing_gain());
        let Some((tracker, (shape, source, gain))) = panel.tracker().zip(edited) else { return };
        drop(panel);
        match is_gain {
            true => edits::set(&tracker, "gain", &shape, gain.to_variant()),
            false => edits::set(&tracker, "source", &shape, source.to_variant()),
        }
    }

    #[func(gd_self)]
    fn on_curve_pressed(this: Gd<Self>) {
        let shape = this.bind().table.selected().map(|row| row.name.clone());
        let tracker = this.bind().tracker();
        if let Some((tracker, shape)) = tracker.zip(shape) {
            edits::open_curve(&tracker, &shape);
        }
    }

    #[func]
    fn on_convert_pressed(&mut self) {
        self.take_dialog.popup_file_dialog();
    }

    #[func]
    fn on_take_chosen(&mut self, path: GString) {
        self.animation_dialog.set_current_file(&format!("{}.res", path.get_file().get_basename()));
        self.take_path = path;
        self.animation_dialog.popup_file_dialog();
    }

    #[func(gd_self)]
    fn on_animation_chosen(mut this: Gd<Self>, path: GString) {
        let (tracker, take) = (this.bind().tracker(), this.bind().take_path.clone());
        let Some(tracker) = tracker else { return };
        let outcome = conversion::convert(tracker, &take, &path);
        this.bind_mut().summary =
            outcome.inspect_err(|e| godot_error!("{e}")).unwrap_or_else(|e| e);
    }
}

impl MienFacePanel {
    pub fn create() -> Gd<Self> {
        let mut panel = Self::new_alloc();
        panel.set_name("Face Mapping");
        panel.set_title("Face Mapping");
        panel.set_default_slot(DockSlot::BOTTOM);
        panel.set_available_layouts(DockLayout::HORIZONTAL | DockLayout::FLOATING);
        panel.set_global(false);
        panel.set_transient(true);
        panel
    }

    fn lay_out(&mut self) -> Gd<VBoxContainer> {
        self.filter.set_placeholder("Filter shapes");
        self.filter.set_clear_button_enabled(true);
        self.filter.set_h_size_flags(SizeFlags::EXPAND_FILL);
        self.slider.set_max(1.0);
        self.slider.set_step(0.01);
        self.slider.set_h_size_flags(SizeFlags::EXPAND_FILL);
        self.slider.set_v_size_flags(SizeFlags::SHRINK_CENTER);
        self.slider.set_tooltip_text("Moves the selected shape. The scene is not changed.");
        self.live.set_text("Live");
        self.live.set_tooltip_text("Runs the scene's receivers and players in the editor.");
        self.status.set_autowrap_mode(AutowrapMode::WORD_SMART);
        let mut test = Label::new_alloc();
        test.set_text("Test");
        let curve = button("Curve", "Edits the selected shape's response curve in the inspector.");
        let convert =
            button("Convert Take...", "Makes an Animation for this avatar from a CSV take.");

        self.wire(&self.filter, "text_changed", "on_filtered");
        self.wire(&self.slider, "value_changed", "on_tested");
        self.wire(&self.table.tree, "item_selected", "on_selected");
        self.wire(&self.table.tree, "item_edited", "on_edited");
        self.wire(&curve, "pressed", "on_curve_pressed");
        self.wire(&convert, "pressed", "on_convert_pressed");
        self.wire(&self.take_dialog, "file_selected", "on_take_chosen");
        self.wire(&self.animation_dialog, "file_selected", "on_animation_chosen");

        let (mut bar, mut content) = (HBoxContainer::new_alloc(), VBoxContainer::new_alloc());
        let tools: [Gd<Control>; 6] = [
            self.filter.clone().upcast(),
            test.upcast(),
            self.slider.clone().upcast(),
            curve.upcast(),
            self.live.clone().upcast(),
            convert.upcast(),
        ];
        tools.iter().for_each(|tool| bar.add_child(tool));
        content.add_child(&bar);
        content.add_child(&self.table.tree);
        content.add_child(&self.status);
        content.add_child(&self.take_dialog);
        content.add_child(&self.animation_dialog);
        content
    }

    fn wire<T: Inherits<Object>>(&self, control: &Gd<T>, signal: &str, method: &str) {
        let mut control = control.clone().upcast::<Object>();
        control.connect_flags(
            signal,
            &self.base.to_init_gd().callable(method),
            ConnectFlags::DEFERRED,
        );
    }

    fn tracker(&self) -> Option<Gd<Tracker>> {
        self.tracker
            .as_ref()
            .filter(|node| node.is_instance_valid() && node.is_inside_tree())
            .cloned()
    }

    pub fn follow(&mut self, tracker: Option<Gd<Tracker>>) {
        if tracker.is_none() || tracker != self.tracker() {
            self.end_preview();
            self.table.clear();
            (self.tracker, self.shown_revision) = (tracker, None);
        }
    }

    pub fn end_preview(&mut self) {
        self.probe = None;
        self.slider.set_value_no_signal(0.0);
        self.live.set_pressed_no_signal(false);
        IS_LIVE_IN_EDITOR.store(false, Ordering::Relaxed);
    }
}

fn button(text: &str, tooltip: &str) -> Gd<Button> {
    let mut button = Button::new_alloc();
    button.set_text(text);
    button.set_tooltip_text(tooltip);
    button
}

fn summary(state: &TrackerState) -> String {
    let meshes = || state.avatar.meshes.iter();
    let driven: usize = meshes().map(|mesh| mesh.program.shapes().len()).sum();
    let all = meshes().flat_map(|mesh| &mesh.controls).filter(|c| !c.is_expression).count();
    let roles = ["Head", "Left eye", "Right eye"].iter().zip(&state.bones.found);
    let bones = roles.filter(|(_, name)| !name.is_empty());
    let bones: String = bones.map(|(role, name)| format!("  {role} bone: {name}.")).collect();
    format!("{driven} of {all} shapes are driven.{bones}")
}

fn live_status() -> String {
    let root = EditorInterface::singleton().get_edited_scene_root();
    let nodes = root.map(|root| root.find_children_ex("*").type_("XRFaceReceiver").done());
    let receivers = nodes.iter().flat_map(|nodes| nodes.iter_shared()).map(Gd::cast::<Receiver>);
    let line = |node: Gd<Receiver>| format!("{}: {}", node.get_name(), node.bind().get_status());
    let lines: Vec<_> = receivers.map(line).collect();
    match lines.is_empty() {
        true => "The scene's players are running. For an app, add an XRFaceReceiver.".into(),
        false => lines.join("\n"),
    }
}
