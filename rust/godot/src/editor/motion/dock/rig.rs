//! What was recognised of the rig, the overrides for each finding, and the bake's settings.

use super::tab::Tab;
use crate::editor::common::ui::{self, Inbox};
use crate::editor::motion::edits::edit_on;
use crate::editor::motion::workspace::Workspace;
use crate::host::ToEngine;
use crate::host::strings;
use glam::Vec3;
use godot::classes::{CheckBox, GridContainer, HBoxContainer, SpinBox};
use godot::prelude::*;
use mien_motion::inspect::findings;
use mien_motion::library::Cursor;

const AXES: [(&str, Vec3); 6] = [
    ("+X", Vec3::X),
    ("-X", Vec3::NEG_X),
    ("+Y", Vec3::Y),
    ("-Y", Vec3::NEG_Y),
    ("+Z", Vec3::Z),
    ("-Z", Vec3::NEG_Z),
];

pub struct RigTab {
    grid: Gd<GridContainer>,
    /// Each is a property of the library and its new value.
    changes: Inbox<(&'static str, Variant)>,
}

impl RigTab {
    pub fn new(page: &Gd<HBoxContainer>) -> Self {
        let mut grid: Gd<GridContainer> = ui::add(&ui::scroller(page), "Findings");
        grid.set_columns(3);
        grid.add_theme_constant_override("h_separation", (16.0 * ui::scale()) as i32);
        grid.add_theme_constant_override("v_separation", (2.0 * ui::scale()) as i32);
        Self { grid, changes: Inbox::default() }
    }

    fn begin_row(&self, title: &str, found: &str) -> Gd<HBoxContainer> {
        ui::label(&self.grid, title);
        ui::say(&mut ui::sized(ui::line(&self.grid, ""), 220.0, 0.0), found);
        ui::row(&self.grid)
    }

    /// The first choice is the automatic one.
    fn choice(
        &self,
        row: &Gd<HBoxContainer>,
        workspace: &Workspace,
        property: &'static str,
        mut choices: Vec<(String, Variant)>,
    ) {
        let (mut button, now) = (ui::drop_down(row, property), workspace.library.get(property));
        if choices.iter().all(|choice| choice.1 != now) {
            choices.push((now.to_string(), now.clone()));
        }
        ui::offer(
            &mut button,
            choices.iter().map(|choice| &choice.0),
            choices.iter().position(|choice| choice.1 == now),
        );
        self.changes.on_value(&button, "item_selected", move |place: i32| {
            (property, choices[place as usize].1.clone())
        });
    }

    /// Picking a bone adds it to the list, or takes it off.
    fn bone_list(
        &self,
        row: &Gd<HBoxContainer>,
        workspace: &Workspace,
        property: &'static str,
        prompt: &str,
    ) {
        let stated = strings(&workspace.library.get(property).try_to().unwrap_or_default());
        let (mut button, bones) = (ui::drop_down(row, property), workspace.listing.bones.clone());
        ui::offer(
            &mut button,
            std::iter::once(prompt).chain(bones.iter().map(String::as_str)),
            Some(0),
        );
        if !stated.is_empty() {
            ui::say(&mut ui::sized(ui::line(row, ""), 170.0, 0.0), &stated.join(", "));
            self.changes.button(row, "Automatic", "", move || {
                (property, PackedStringArray::new().to_variant())
            });
        }
        self.changes.on_value(&button, "item_selected", move |place: i32| {
            let picked = bones.get((place as usize).wrapping_sub(1));
            let kept = stated.iter().filter(|bone| Some(*bone) != picked);
            let all = kept.chain(picked.filter(|bone| !stated.contains(bone)));
            (property, all.map(GString::from).collect::<PackedStringArray>().to_variant())
        });
    }

    fn settings(&self, row: &Gd<HBoxContainer>, workspace: &Workspace) {
        let mut rate: Gd<SpinBox> = ui::sized(ui::add(row, "sample_rate"), 100.0, 0.0);
        rate.set_min((*mien_motion::bake::SAMPLE_RATES.start()).into());
        rate.set_max((*mien_motion::bake::SAMPLE_RATES.end()).into());
        rate.set_suffix("Hz");
        rate.set_tooltip_text("Frames baked for each second of a clip.");
        rate.set_value_no_signal(workspace.library.bind().sample_rate.into());
        self.changes
            .on_value(&rate, "value_changed", |rate: f64| ("sample_rate", rate.to_variant()));
        for (property, text) in
            [("mirror", "Mirror the clips"), ("ground_clips", "Set the clips on the ground")]
        {
            let mut check: Gd<CheckBox> = ui::add(row, property);
            check.set_text(text);
            check.set_pressed_no_signal(workspace.library.get(property).booleanize());
            self.changes
                .on_value(&check, "toggled", move |is_on: bool| (property, is_on.to_variant()));
        }
    }
}

impl Tab for RigTab {
    fn show(&mut self, workspace: &Workspace) {
        ui::clear(&self.grid);
        let found =
            workspace.findings().map(|(rig, report)| findings(rig, report, workspace.metres()));
        let [root, hips, feet, up, forward, pairs, size] = found.unwrap_or_default();
        for heading in ["", "Found", "Override"] {
            ui::label(&self.grid, heading).set_theme_type_variation("HeaderSmall");
        }
        let automatic = |value: Variant| std::iter::once(("Automatic".to_owned(), value));
        let bones = || {
            automatic("".to_variant())
                .chain(workspace.listing.bones.iter().map(|bone| (bone.clone(), bone.to_variant())))
                .collect()
        };
        let axes = || {
            automatic(Vector3::ZERO.to_variant())
                .chain(AXES.map(|(name, axis)| (name.into(), axis.to_engine().to_variant())))
                .collect()
        };
        self.choice(&self.begin_row("Root", &root), workspace, "root_bone", bones());
        self.choice(&self.begin_row("Hips", &hips), workspace, "hips_bone", bones());
        self.bone_list(&self.begin_row("Feet", &feet), workspace, "foot_bones", "Name each toe…");
        self.choice(&self.begin_row("Up", &up), workspace, "up_axis", axes());
        self.choice(&self.begin_row("Forward", &forward), workspace, "forward_axis", axes());
        self.bone_list(
            &self.begin_row("Left and right", &pairs),
            workspace,
            "mirror_pairs",
            "Name two more…",
        );
        self.settings(&self.begin_row("Scale and bake", &size), workspace);
    }

    fn update(&mut self, workspace: &Workspace) -> Option<Cursor> {
        for (property, value) in self.changes.take() {
            edit_on("Change Bake Settings", workspace)
                .set(&workspace.library, property, value)
                .commit();
            self.show(workspace);
        }
        None
    }
}
