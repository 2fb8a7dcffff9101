//! The bake report in words, beside the plots of what the clips cover.

use super::coverage;
use super::tab::Tab;
use crate::editor::common::canvas::Canvas;
use crate::editor::common::ui;
use crate::editor::motion::workspace::Workspace;
use godot::classes::{HBoxContainer, RichTextLabel};
use godot::prelude::*;
use mien_motion::inspect::{Coverage, Demand, Summary, Tone};
use mien_motion::library::Cursor;

pub struct ReportTab {
    text: Gd<RichTextLabel>,
    plots: Canvas,
    /// The demand that is shown, as the inspector may change it.
    shown: String,
}

impl ReportTab {
    pub fn new(page: &Gd<HBoxContainer>) -> Self {
        let mut text: Gd<RichTextLabel> =
            ui::sized(ui::grown(ui::add(page, "ReportText")), 220.0, 0.0);
        text.set_selection_enabled(true);
        let plots = Canvas::new(page, "Coverage", 380.0, 200.0);
        ui::grown(plots.control.clone());
        Self { text, plots, shown: String::new() }
    }

    /// Names are added as text, never as markup.
    fn entry(&mut self, title: &str, tone: Tone, text: &str) {
        let color =
            ["accent_color", "success_color", "warning_color", "error_color"][tone as usize];
        self.text.push_color(ui::color(color));
        self.text.add_text(&format!("{title}: "));
        self.text.pop();
        self.text.add_text(&format!("{text}\n"));
    }
}

/// With no MMCharacter, that of a default one at the rig's size.
fn demand(workspace: &Workspace) -> Demand {
    let of_character = workspace.subject.character().map(|character| {
        let character = character.bind();
        let speeds = [character.walk_speed, character.run_speed]
            .map(|speed| crate::host::bounded(speed, 0.0, 1e5));
        Demand { speeds, springs: character.springs() }
    });
    of_character.unwrap_or_else(|| Demand {
        speeds: [1.4, 3.5].map(|speed| speed * workspace.metres()),
        springs: Default::default(),
    })
}

impl Tab for ReportTab {
    fn show(&mut self, workspace: &Workspace) {
        let demand = demand(workspace);
        self.shown = format!("{demand:?}");
        self.text.clear();
        self.plots.control.set_visible(workspace.baked.is_some());
        let Some(baked) = &workspace.baked else {
            return self.text.add_text("Press Bake to get a report.");
        };
        let covered = Coverage::of(baked, workspace.metres());
        let size = GString::humanize_size(baked.memory_size() as i64).to_string();
        let summary = Summary::of(baked, &size, workspace.metres(), &covered.gaps(&demand));
        summary.0.iter().for_each(|(title, tone, text)| self.entry(title, *tone, text));
        coverage::plot(&mut self.plots, &covered, demand);
    }

    fn update(&mut self, workspace: &Workspace) -> Option<Cursor> {
        if self.shown != format!("{:?}", demand(workspace)) {
            self.show(workspace);
        }
        None
    }
}
