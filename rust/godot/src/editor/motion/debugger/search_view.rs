//! One search: its trajectories from above, and its candidates' costs by feature.

use crate::editor::common::canvas::{Canvas, Pen};
use crate::editor::common::ui;
use crate::motion::debug::{MATCHED, WANTED};
use godot::classes::{HBoxContainer, Tree};
use godot::global::HorizontalAlignment;
use godot::prelude::*;
use mien_motion::inspect::{Recording, Search};
use mien_motion::root::Root;

const FIXED_COLUMNS: [(&str, f32); 3] = [("", 78.0), ("Frame", -125.0), ("Cost", 42.0)];
const FEATURE_WIDTH: f32 = 64.0;

pub struct SearchView {
    plot: Canvas,
    table: Gd<Tree>,
}

impl SearchView {
    pub fn new(parent: &Gd<HBoxContainer>) -> Self {
        Self {
            plot: Canvas::new(parent, "Trajectories", 160.0, 230.0),
            table: ui::compact(ui::table(parent, "Candidates", &FIXED_COLUMNS)),
        }
    }

    /// They are a row, as a column's own title is as wide as all of its lines together.
    fn add_headings(&mut self, features: &[String]) {
        let Some(mut item) = self.table.create_item() else { return };
        (0..).zip(FIXED_COLUMNS).for_each(|(column, (title, _))| item.set_text(column, title));
        for (column, feature) in (FIXED_COLUMNS.len() as i32..).zip(features) {
            self.table.set_column_expand(column, false);
            self.table.set_column_clip_content(column, true);
            self.table
                .set_column_custom_minimum_width(column, (FEATURE_WIDTH * ui::scale()) as i32);
            item.set_text(column, &feature.replacen(' ', "\n", 1));
            item.set_text_alignment(column, HorizontalAlignment::CENTER);
            item.set_custom_font_size(column, (11.0 * ui::scale()) as i32);
        }
    }

    /// Gives what happened, in words.
    pub fn show(&mut self, recording: &Recording, search: Option<&Search>) -> Option<String> {
        let paths = search
            .map(|search| [search.wanted.clone(), search.matched.clone()])
            .unwrap_or_default();
        self.plot.paint(move |pen| plot(pen, &paths));
        self.table.clear();
        self.table.set_column_titles_visible(false);
        let search = search?;
        self.table.set_columns((FIXED_COLUMNS.len() + recording.legend.features.len()) as i32);
        self.table.create_item();
        self.add_headings(&recording.legend.features);
        let moments = || std::iter::once(&search.playing).chain(&search.best);
        let dearest = moments().flat_map(|moment| &moment.costs).copied().fold(1e-3, f32::max);
        for (place, moment) in moments().enumerate() {
            let (role, is_chosen) = (
                ["Playing", "Winner", "Runner-up"][place.min(2)],
                place == usize::from(search.has_switched),
            );
            let mut item = self.table.create_item()?;
            for (column, text) in
                (0..).zip([role.into(), recording.name(moment), format!("{:.2}", moment.cost)])
            {
                item.set_text(column, &text);
                item.set_custom_color(
                    column,
                    if is_chosen { MATCHED } else { ui::color("font_color") },
                );
            }
            for (column, cost) in
                (FIXED_COLUMNS.len() as i32..self.table.get_columns()).zip(&moment.costs)
            {
                item.set_text(column, &format!("{cost:.2}"));
                item.set_text_alignment(column, HorizontalAlignment::CENTER);
                item.set_custom_bg_color(
                    column,
                    ui::color("error_color").with_alpha(0.5 * cost / dearest),
                );
            }
        }
        Some(format!("at {:.2} s: {}", search.time, recording.verdict(search)))
    }
}

/// The character is in the middle, facing up.
fn plot(pen: &mut Pen, [wanted, matched]: &[Vec<Root>; 2]) {
    let (size, centre) = (pen.size, pen.size / 2.0);
    let reach = wanted.iter().chain(matched).map(|root| root.position.length()).fold(0.5, f32::max);
    let radius = size.x.min(size.y) / 2.0 - 12.0;
    pen.backdrop(Rect2::new(Vector2::ZERO, size));
    pen.ring(centre, radius, pen.faint);
    for (path, color, dot) in [(wanted, WANTED, 4.5), (matched, MATCHED, 2.5)] {
        let place =
            |root: &Root| centre - Vector2::new(root.position.x, root.position.z) * radius / reach;
        pen.path(path.iter().map(place), color, 2.0);
        for root in path {
            pen.ring(place(root), dot, color);
            pen.path(
                [place(root), place(root) - Vector2::new(root.yaw.sin(), root.yaw.cos()) * 12.0],
                color,
                1.0,
            );
        }
    }
    let key = [4.0, size.y - 4.0, size.x - 8.0];
    pen.text(key, HorizontalAlignment::LEFT, "Wanted", WANTED);
    pen.text(key, HorizontalAlignment::RIGHT, "Matched", MATCHED);
    pen.left([4.0, 12.0, size.x], &format!("Ring: {reach:.1} m"));
}
