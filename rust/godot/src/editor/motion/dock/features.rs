//! Features, their weights and their presets.

use super::tab::Tab;
use crate::editor::common::ui::{self, Inbox};
use crate::editor::common::undo::Edit;
use crate::editor::motion::edits::edit_on;
use crate::editor::motion::workspace::Workspace;
use crate::host::strings;
use crate::motion::library::MMFeature;
use godot::classes::{
    EditorInterface, GridContainer, HBoxContainer, HSlider, Input, Label, MenuButton, VBoxContainer,
};
use godot::global::MouseButton;
use godot::prelude::*;
use mien_motion::features::{Feature, FeatureKind, Weight, locomotion_preset};
use mien_motion::library::Cursor;

const KINDS: [&str; 5] =
    ["Trajectory", "Bone position", "Bone velocity", "Bone heading", "Contact phase"];
const PRESETS: [&str; 4] = [
    "Locomotion (the default)",
    "Strafing: facing counts double",
    "Few loops: adds the feet's phase",
    "Jumps and climbs: adds height",
];
/// At each end of the balance, the trajectory counts this many times more or less than the pose.
const BALANCE_REACH: f32 = 4.0;

#[derive(Clone, Copy)]
enum Slide {
    Balance(f32),
    Weight(usize, &'static str, f32),
}

enum Event {
    Preset(usize),
    Add(i32),
    Remove(usize),
    Inspect(usize),
    Slide(Slide),
}

pub struct Features {
    balance: Gd<HSlider>,
    grid: Gd<GridContainer>,
    features: Vec<Gd<MMFeature>>,
    /// New weights rebuild the index, so a slider's value waits until it is let go.
    held: Option<Slide>,
    inbox: Inbox<Event>,
}

fn menu(
    inbox: &Inbox<Event>,
    row: &Gd<HBoxContainer>,
    text: &str,
    items: &[&str],
    event: fn(i32) -> Event,
) {
    let mut button: Gd<MenuButton> = ui::add(row, text);
    button.set_text(text);
    button.set_flat(false);
    button.set_theme_type_variation("Button");
    button.set_button_icon(ui::icon("GuiOptionArrow").as_ref());
    let Some(mut popup) = button.get_popup() else { return };
    items.iter().for_each(|item| popup.add_item(*item));
    inbox.on_value(&popup, "index_pressed", event);
}

fn is_trajectory(feature: &Gd<MMFeature>) -> bool {
    matches!(feature.bind().to_core().kind, FeatureKind::Trajectory { .. })
}

fn describe(feature: &Gd<MMFeature>) -> String {
    let own = feature.bind();
    let bones = Some(strings(&own.bones).join(", "))
        .filter(|bones| !bones.is_empty())
        .unwrap_or("the feet".into());
    match own.to_core().kind {
        FeatureKind::Trajectory { times, height, .. } => {
            let times: Vec<String> = times.iter().map(|time| format!("{time:.2}")).collect();
            format!(
                "Trajectory{} at {} s",
                if height { " with height" } else { "" },
                times.join(", ")
            )
        }
        FeatureKind::Custom { .. } => format!(
            "Custom: {}",
            feature
                .get_script()
                .map(|script| script.get_path().get_file())
                .unwrap_or("no script".into())
        ),
        _ => format!("{} of {bones}", KINDS.get(own.kind as usize).unwrap_or(&"")),
    }
}

impl Features {
    pub fn new(page: &Gd<HBoxContainer>) -> Self {
        let (column, inbox): (Gd<VBoxContainer>, _) =
            (ui::grown(ui::column(page)), Inbox::default());
        let row = ui::row(&column);
        menu(&inbox, &row, "Presets", &PRESETS, |place| Event::Preset(place as usize));
        menu(&inbox, &row, "Add Feature", &KINDS, Event::Add);
        ui::line(&row, "");
        ui::label(&row, "Responsive");
        let mut balance = ui::slider(&row, "Balance", [-1.0, 1.0], 0.01);
        balance.set_tooltip_text(
            "Left follows the controls more closely. Right keeps closer to the captured motion.",
        );
        inbox.on_value(&balance, "value_changed", |value| Event::Slide(Slide::Balance(value)));
        ui::label(&row, "Natural");
        let mut grid: Gd<GridContainer> = ui::grown(ui::add(&ui::scroller(&column), "Weights"));
        grid.set_columns(4);
        ui::paragraph(&column, "Frames are compared by these. A new weight works at once; any other change needs a bake.").set_modulate(Color::WHITE.with_alpha(0.6));
        Self { balance, grid, features: Vec::new(), held: None, inbox }
    }

    fn mean_weight(&self, of_trajectory: bool) -> Option<f32> {
        let chosen = self.features.iter().filter(|feature| is_trajectory(feature) == of_trajectory);
        let weights: Vec<f32> = chosen.map(|feature| *feature.bind().weight).collect();
        Some(weights.iter().sum::<f32>() / weights.len() as f32).filter(|mean| *mean > 0.0)
    }

    fn add_row(&self, place: usize, text: &str, property: &'static str) {
        let weight: f64 = self.features[place].get(property).try_to().unwrap_or_default();
        ui::say(&mut ui::line(&self.grid, ""), text);
        let mut slider =
            ui::slider(&self.grid, &format!("{property}_{place}"), [0.0, weight.max(5.0)], 0.01);
        slider.set_value_no_signal(weight);
        self.inbox.on_value(&slider, "value_changed", move |value| {
            Event::Slide(Slide::Weight(place, property, value))
        });
        let mut number: Gd<Label> =
            ui::sized(ui::label(&self.grid, &format!("{weight:.2}")), 44.0, 0.0);
        let follow = Callable::from_linked_fn("follow", &slider, move |arguments| {
            let value = arguments.first().and_then(|value| value.try_to::<f64>().ok());
            number.set_text(&format!("{:.2}", value.unwrap_or_default()));
        });
        ui::connect(&slider, "value_changed", &follow);
        let buttons = ui::row(&self.grid);
        if property == "weight" {
            self.inbox.button(
                &buttons,
                "Edit",
                "Choose its bones or times in the inspector.",
                move || Event::Inspect(place),
            );
            self.inbox
                .button(&buttons, "Remove", "", move || Event::Remove(place))
                .set_disabled(self.features.len() == 1);
        }
    }

    /// The preset is written out as soon as any of it is changed.
    fn store(&self, edit: &mut Edit, workspace: &Workspace) {
        let features: Array<Option<Gd<MMFeature>>> =
            self.features.iter().cloned().map(Some).collect();
        edit.set(&workspace.library, "features", features).commit();
    }

    fn slide(&self, workspace: &Workspace, slide: Slide) {
        let mut edit = edit_on("Change Feature Weights", workspace);
        match slide {
            Slide::Weight(place, property, value) => {
                self.features.get(place).into_iter().for_each(|feature| {
                    edit.set(feature, property, value);
                })
            }
            Slide::Balance(value) => {
                let wanted = self.mean_weight(false).unwrap_or(1.0) * BALANCE_REACH.powf(-value);
                for feature in self.features.iter().filter(|feature| is_trajectory(feature)) {
                    let share =
                        self.mean_weight(true).map_or(1.0, |mean| *feature.bind().weight / mean);
                    edit.set(feature, "weight", wanted * share);
                }
            }
        }
        self.store(&mut edit, workspace);
    }
}

fn preset(workspace: &Workspace, place: usize) -> Vec<Gd<MMFeature>> {
    let mut features = workspace
        .findings()
        .filter(|_| place > 0)
        .map(|(rig, _)| locomotion_preset(rig))
        .unwrap_or_default();
    for Feature { kind, weight } in &mut features {
        if let FeatureKind::Trajectory { height, .. } = kind {
            weight.facing *= if place == 1 { 2.0 } else { 1.0 };
            *height = place == 3;
        }
    }
    if place == 2 && !features.is_empty() {
        features.push(Feature {
            kind: FeatureKind::ContactPhase,
            weight: Weight { overall: 1.0, facing: 1.5 },
        });
    }
    features.iter().map(MMFeature::from_core).collect()
}

impl Tab for Features {
    fn show(&mut self, workspace: &Workspace) {
        self.features = workspace.features();
        ui::clear(&self.grid);
        for (place, feature) in self.features.iter().enumerate() {
            self.add_row(place, &describe(feature), "weight");
            if is_trajectory(feature) && feature.bind().use_facing {
                self.add_row(place, "    and the facing along it", "facing_weight");
            }
        }
        let ratio = self
            .mean_weight(false)
            .zip(self.mean_weight(true))
            .map(|(pose, trajectory)| pose / trajectory);
        self.balance.set_editable(ratio.is_some());
        self.balance
            .set_value_no_signal(ratio.map_or(0.0, |ratio| ratio.log(BALANCE_REACH)).into());
    }

    fn update(&mut self, workspace: &Workspace) -> Option<Cursor> {
        for event in self.inbox.take() {
            match event {
                Event::Slide(slide) => {
                    self.held = Some(slide);
                    continue;
                }
                Event::Inspect(place) => {
                    if workspace.library.bind().features.is_empty() {
                        self.store(&mut edit_on("Write Out Features", workspace), workspace);
                    }
                    EditorInterface::singleton()
                        .inspect_object_ex(self.features.get(place)?)
                        .inspector_only(true)
                        .done();
                    continue;
                }
                Event::Preset(place) => self.features = preset(workspace, place),
                Event::Add(kind) => {
                    let mut feature = MMFeature::new_gd();
                    feature.bind_mut().kind = kind;
                    self.features.push(feature);
                }
                Event::Remove(place) => {
                    self.features = (0..)
                        .zip(&self.features)
                        .filter(|entry| entry.0 != place)
                        .map(|entry| entry.1.clone())
                        .collect()
                }
            }
            self.store(&mut edit_on("Change Features", workspace), workspace);
            self.show(workspace);
        }
        let slide = self
            .held
            .take_if(|_| !Input::singleton().is_mouse_button_pressed(MouseButton::LEFT))?;
        self.slide(workspace, slide);
        None
    }
}
