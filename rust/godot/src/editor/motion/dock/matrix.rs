//! Pictures of the feature matrix: one take as a heat map, and every frame as a map.

use crate::editor::common::canvas::{Canvas, Pointer, area, rgba, texture};
use crate::editor::common::ui;
use godot::classes::ImageTexture;
use godot::prelude::*;
use mien_motion::inspect::{self, Column, FrameMap};
use mien_motion::library::{Cursor, Library};
use std::ops::Range;
use std::rc::Rc;
use std::sync::Arc;

const ROW: f32 = 13.0;
const NAME_WIDTH: f32 = 190.0;
const NUMBER_WIDTH: f32 = 42.0;
const HEADINGS: [&str; 5] = ["now", "mean", "dev.", "min", "max"];
/// A longer take is shown a page at a time, so that single strides can be seen.
const PAGE_FRAMES: usize = 180;
/// A value this far from its mean, normalised and weighted, has the full colour.
const FULL_HEAT: f32 = 2.5;

pub struct Pictures {
    pub library: Arc<Library>,
    pub map: FrameMap,
    map_image: Option<Gd<ImageTexture>>,
    columns: Rc<Vec<Column>>,
    heat: Option<(Range<usize>, Option<Gd<ImageTexture>>)>,
}

/// Where the coloured part of a heat map starts, and its width.
fn heat_span(width: f32) -> (f32, f32) {
    (NAME_WIDTH, (width - NAME_WIDTH - NUMBER_WIDTH * HEADINGS.len() as f32).max(1.0))
}

impl Pictures {
    pub fn of(library: Arc<Library>, metres: f32) -> Self {
        let map = FrameMap::of(&library);
        // Few frames get large dots.
        let side = ((map.places.len() as f32).sqrt() as usize).clamp(64, 200);
        let colors: Vec<_> =
            library.takes.iter().map(|take| rgba(ui::series_color(take.clip))).collect();
        let pixel =
            |row: Option<usize>| row.map_or([0; 4], |row| colors[library.cursor_at_row(row).take]);
        let map_image = texture(side, &map.grid(side).into_iter().map(pixel).collect::<Vec<_>>());
        Self {
            columns: Rc::new(inspect::columns(&library, metres)),
            library,
            map,
            map_image,
            heat: None,
        }
    }

    pub fn paint_map(&self, canvas: &mut Canvas, cursor: Cursor) {
        let (image, place) = (self.map_image.clone(), self.map.places[self.library.row_at(cursor)]);
        canvas.paint(move |pen| {
            let whole = Rect2::new(Vector2::ZERO, pen.size);
            pen.backdrop(whole);
            pen.image(whole, &image);
            let centre = Vector2::new(place.x, place.y) * pen.size;
            pen.ring(centre, 7.5, Color::BLACK);
            pen.ring(centre, 6.0, Color::WHITE);
        });
    }

    /// The rows that the heat map shows.
    fn page(&self, cursor: Cursor) -> Range<usize> {
        let (first, frames) = (
            self.library.takes[cursor.take].first_row,
            self.library.clip(cursor.take).frame_count(),
        );
        let length = frames.div_ceil(frames.div_ceil(PAGE_FRAMES));
        let start = (self.library.row_at(cursor) - first) / length * length;
        first + start..first + frames.min(start + length)
    }

    /// The frame under a pointer on the heat map of `shown`.
    pub fn pointed_at(&self, shown: Cursor, pointer: Pointer) -> Cursor {
        let ((left, width), rows) = (heat_span(pointer.size.x), self.page(shown));
        let place = ((pointer.place.x - left) / width * rows.len() as f32) as usize;
        self.library.cursor_at_row(rows.start + place.min(rows.len() - 1))
    }

    fn heat_image(&self, rows: Range<usize>) -> Option<Gd<ImageTexture>> {
        let width = rows.len();
        let pixel = |value: f32| {
            let strength = (value.abs() / FULL_HEAT * 255.0) as u8;
            if value < 0.0 { [64, 166, 255, strength] } else { [255, 120, 50, strength] }
        };
        texture(
            width,
            &inspect::heat(&self.library, rows).into_iter().map(pixel).collect::<Vec<_>>(),
        )
    }

    pub fn paint_heat(&mut self, canvas: &mut Canvas, cursor: Cursor) {
        let rows = self.page(cursor);
        if self.heat.as_ref().is_none_or(|heat| heat.0 != rows) {
            self.heat = Some((rows.clone(), self.heat_image(rows.clone())));
        }
        let (library, columns, image) =
            (self.library.clone(), self.columns.clone(), self.heat.clone().and_then(|heat| heat.1));
        ui::sized(canvas.control.clone(), 440.0, ROW * (columns.len() + 1) as f32);
        canvas.paint(move |pen| {
            let ((left, width), row) = (heat_span(pen.size.x), library.row_at(cursor));
            let cells = area(left, ROW, width, ROW * columns.len() as f32);
            pen.backdrop(cells);
            pen.image(cells, &image);
            let number = |place: usize, y: f32| {
                [left + width + NUMBER_WIDTH * place as f32, y, NUMBER_WIDTH - 3.0]
            };
            pen.left([0.0, ROW - 3.0, left], "Blue is under the mean, red over");
            pen.left([left, ROW - 3.0, width], &format!("frame {}", rows.start));
            pen.right([left, ROW - 3.0, width], &(rows.end - 1).to_string());
            HEADINGS
                .iter()
                .enumerate()
                .for_each(|(place, heading)| pen.right(number(place, ROW - 3.0), heading));
            for (place, column) in columns.iter().enumerate() {
                let (y, now) = (
                    ROW * (place + 2) as f32 - 3.0,
                    library.database.table.measured(row, place) * column.factor,
                );
                let unit = if column.unit.is_empty() {
                    String::new()
                } else {
                    format!(", {}", column.unit)
                };
                pen.left([0.0, y, left - 2.0], &format!("{}{unit}", column.name));
                for (place, value) in
                    [now, column.mean, column.deviation, column.least, column.most]
                        .into_iter()
                        .enumerate()
                {
                    pen.right(
                        number(place, y),
                        &format!("{value:.*}", if value.abs() < 100.0 { 2 } else { 0 }),
                    );
                }
            }
            let share = ((row - rows.start) as f32 + 0.5) / rows.len() as f32;
            pen.fill(area(left + share * (width - 2.0), ROW, 2.0, cells.size.y), pen.ink);
        });
    }
}
