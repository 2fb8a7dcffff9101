//! The bake report in words, beside the plots of what the clips cover.

use super::tab::Tab;
use super::{coverage, rig};
use crate::editor::common::canvas::Canvas;
use crate::editor::common::ui;
use crate::editor::motion::workspace::Workspace;
use godot::classes::{HBoxContainer, RichTextLabel};
use godot::prelude::*;
use mien_motion::data::{Report, Trial, Verdict};
use mien_motion::inspect::{Coverage, Demand};
use mien_motion::library::{Cursor, Library};
use mien_motion::role::{Casting, Reason, Role};
use std::collections::BTreeMap;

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
    fn entry(&mut self, title: &str, color: &str, text: &str) {
        self.text.push_color(ui::color(color));
        self.text.add_text(&format!("{title}: "));
        self.text.pop();
        self.text.add_text(&format!("{text}\n"));
    }

    fn write(&mut self, workspace: &Workspace, baked: &Library, gaps: &[String]) {
        let (database, matrix) = (&baked.database, baked.index.matrix());
        let (report, seconds) =
            (&database.report, database.clips.iter().map(|clip| clip.duration()).sum::<f32>());
        let size = GString::humanize_size(baked.memory_size() as i64);
        let made = format!(
            "{} frames of {} values, from {seconds:.0} s of motion. It takes {size}, and took {:.1} s.",
            matrix.row_count(),
            matrix.column_count(),
            report.seconds
        );
        self.entry("Baked", "accent_color", &made);
        report.trial.iter().for_each(|trial| self.write_trial(trial, workspace.metres()));
        let [root, hips, feet, up, forward, _, size] =
            rig::findings(&database.rig, report, workspace.metres());
        let found = format!(
            "The root is {root}, the hips are {hips}, and the feet are {feet}. Up is {up}, forward is {forward}, and {size}."
        );
        self.entry("Found", "accent_color", &found);
        if !database.tag_names.is_empty() {
            self.entry("Tags", "accent_color", &database.tag_names.join(", "));
        }
        let fault = report.fault().map(ToString::to_string);
        let others = report.warnings.iter().filter(|warning| Some(*warning) != fault.as_ref());
        others.for_each(|warning| self.entry("Warning", "warning_color", warning));
        gaps.iter().for_each(|gap| self.entry("Gap", "warning_color", gap));
        self.write_clips(report);
    }

    fn write_trial(&mut self, trial: &Trial, metres: f32) {
        let gaits = trial.gaits.iter().map(|gait| {
            let (speed, slide) = (gait.speed * metres, 100.0 * gait.slide_share);
            format!(" At {speed:.2} m/s it plays {}, and slides {slide:.0}%.", gait.clip)
        });
        let verdict = trial.fault.as_ref().map_or("The bake is good.".into(), ToString::to_string);
        let color = match trial.verdict() {
            Verdict::Good => "success_color",
            Verdict::Poor => "warning_color",
            Verdict::Broken => "error_color",
        };
        let text = format!("{verdict} It stands in {}.{}", trial.idle, gaits.collect::<String>());
        self.entry("Trial", color, &text);
    }

    fn write_clips(&mut self, report: &Report) {
        let mut clips_by_note: BTreeMap<String, Vec<&str>> = BTreeMap::new();
        for clip in report.clips.iter().filter(|clip| clip.is_used) {
            let is_notable = |casting: &&Casting| {
                casting.style.is_some()
                    || casting.reason == Reason::NamedOnly
                    || casting.role == Role::Fall
            };
            let reason = clip.casting.as_ref().filter(is_notable).map(ToString::to_string);
            for note in clip.notes.iter().cloned().chain(reason) {
                clips_by_note.entry(note).or_default().push(&clip.name);
            }
        }
        for (note, clips) in clips_by_note {
            let names = match clips[..] {
                [first, second, _, _, ..] => {
                    format!("{first}, {second} and {} more", clips.len() - 2)
                }
                _ => clips.join(", "),
            };
            self.entry(&names, "accent_color", &note);
        }
        let left_out = report.clips.iter().filter(|clip| !clip.is_used).count();
        if left_out > 0 {
            let cure = "The Clips tab says why. Tick Use or Action there to bring one in.";
            self.entry("Left out", "accent_color", &format!("{left_out} clips. {cure}"));
        }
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
        self.write(workspace, baked, &covered.gaps(&demand));
        coverage::plot(&mut self.plots, &covered, demand);
    }

    fn update(&mut self, workspace: &Workspace) -> Option<Cursor> {
        if self.shown != format!("{:?}", demand(workspace)) {
            self.show(workspace);
        }
        None
    }
}
