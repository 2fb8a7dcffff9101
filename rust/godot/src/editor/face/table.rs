//! The mapping table: a row for each blend shape and expression.

use super::meter::Meter;
use crate::face::mapping::MAX_GAIN;
use crate::face::tracker::TrackerState;
use godot::classes::control::SizeFlags;
use godot::classes::node::AutoTranslateMode;
use godot::classes::tree::SelectMode;
use godot::classes::tree_item::TreeCellMode;
use godot::classes::{EditorInterface, MeshInstance3D, Tree, TreeItem};
use godot::prelude::*;
use mien_face::Movement;
use mien_face::mapping::Source;

const SHAPE: i32 = 0;
const SOURCE: i32 = 1;
const GAIN: i32 = 2;
const METER: i32 = 3;
const REASON: i32 = 4;
/// Each column's title and share of the width.
const COLUMNS: [(&str, i32); 5] =
    [("Shape", 4), ("Source", 4), ("Gain", 1), ("Value", 2), ("Why", 7)];

pub struct Row {
    pub name: String,
    pub mesh: Gd<MeshInstance3D>,
    pub movement: Option<Movement>,
    binds: Vec<(usize, f32)>,
    item: Gd<TreeItem>,
}

impl Row {
    /// Its shapes and their shares, unless the mesh has gone or shrunk since.
    pub fn live_binds(&self) -> impl Iterator<Item = (i32, f32)> {
        let count =
            if self.mesh.is_instance_valid() { self.mesh.get_blend_shape_count() } else { 0 };
        self.binds.iter().map(|bind| (bind.0 as i32, bind.1)).filter(move |bind| bind.0 < count)
    }

    fn value(&self) -> f32 {
        let shares = self.live_binds().filter(|bind| bind.1 > 0.0);
        let values = shares.map(|(shape, share)| self.mesh.get_blend_shape_value(shape) / share);
        values.reduce(f32::min).unwrap_or(0.0).clamp(0.0, 1.0)
    }
}

pub struct Table {
    pub tree: Gd<Tree>,
    rows: Vec<Row>,
    /// Made once the editor's theme can be read.
    meter: Option<Meter>,
    /// What a source cell offers after its first entry, which is the automatic choice.
    sources: Vec<String>,
}

impl Table {
    pub fn new() -> Self {
        let mut tree = Tree::new_alloc();
        tree.set_columns(COLUMNS.len() as i32);
        for (column, (title, share)) in (0..).zip(COLUMNS) {
            tree.set_column_title(column, title);
            tree.set_column_expand_ratio(column, share);
            tree.set_column_clip_content(column, true);
        }
        let scale = EditorInterface::singleton().get_editor_scale();
        tree.set_column_custom_minimum_width(GAIN, (48.0 * scale) as i32);
        tree.set_custom_minimum_size(Vector2::new(0.0, 200.0 * scale));
        tree.set_column_titles_visible(true);
        tree.set_hide_root(true);
        tree.set_select_mode(SelectMode::ROW);
        tree.set_auto_translate_mode(AutoTranslateMode::DISABLED);
        tree.set_v_size_flags(SizeFlags::EXPAND_FILL);
        let mut sources: Vec<_> = Movement::all_named().map(Movement::label).collect();
        sources.sort();
        sources.insert(0, Source::OFF.into());
        Self { tree, rows: Vec::new(), meter: None, sources }
    }

    pub fn clear(&mut self) {
        self.rows.clear();
        self.tree.clear();
    }

    /// The same shapes keep their items, and with them the selection and the scroll position.
    pub fn fill(&mut self, state: &TrackerState) {
        let meshes = &state.avatar.meshes;
        let wanted = meshes.iter().flat_map(|m| m.controls.iter().map(|c| (&m.node, &c.mix.name)));
        let identity = |(node, name): (&Gd<MeshInstance3D>, &String)| {
            (node.instance_id_unchecked(), name.clone())
        };
        if !wanted.map(identity).eq(self.rows.iter().map(|row| identity((&row.mesh, &row.name)))) {
            self.build(state);
        }
        let dim = self.tree.get_theme_color_ex("font_disabled_color").theme_type("Editor").done();
        let options = self.sources.join(",");
        let mut rows = self.rows.iter_mut();
        for mesh in meshes {
            for ((control, verdict), row) in mesh.controls.iter().zip(&mesh.verdicts).zip(&mut rows)
            {
                (row.movement, row.binds) = (verdict.movement(), control.mix.binds.clone());
                let chosen = match &control.source {
                    Source::Off => Source::OFF.into(),
                    Source::Chosen(movement) => movement.label(),
                    Source::Automatic | Source::Misspelled(_) => String::new(),
                };
                let chosen = self.sources.iter().position(|source| *source == chosen);
                let automatic = match verdict.mover() {
                    Some(movement) if chosen.is_none() => format!("{} (auto)", movement.label()),
                    _ => "(auto)".into(),
                };
                let item = &mut row.item;
                item.set_text(SOURCE, &format!("{automatic},{options}"));
                item.set_range(SOURCE, chosen.map_or(0, |index| index + 1) as f64);
                item.set_range(GAIN, control.response.gain.into());
                let curve = if control.response.curve.is_empty() { "" } else { ", with a curve" };
                item.set_text(REASON, &(verdict.explain(&mesh.controls) + curve));
                for column in [SHAPE, SOURCE, GAIN, REASON] {
                    match verdict.mover() {
                        Some(_) => item.clear_custom_color(column),
                        None => item.set_custom_color(column, dim),
                    }
                }
            }
        }
    }

    fn build(&mut self, state: &TrackerState) {
        self.clear();
        let Some(mut root) = self.tree.create_item() else { return };
        for mesh in &state.avatar.meshes {
            let Some(mut heading) = root.create_child() else { continue };
            heading.set_text(SHAPE, &GString::from(&mesh.node.get_name()));
            for control in &mesh.controls {
                let Some(mut item) = heading.create_child() else { continue };
                let name = control.mix.name.clone();
                let kind = if control.is_expression { " (VRM)" } else { "" };
                item.set_text(SHAPE, &format!("{name}{kind}"));
                for column in [SOURCE, GAIN] {
                    item.set_cell_mode(column, TreeCellMode::RANGE);
                    item.set_editable(column, true);
                }
                item.set_range_config(GAIN, 0.0, MAX_GAIN.into(), 0.05);
                let mesh = mesh.node.clone();
                self.rows.push(Row { name, mesh, movement: None, binds: Vec::new(), item });
            }
        }
    }

    pub fn filter(&mut self, text: &str) {
        let text = text.to_lowercase();
        for row in &mut self.rows {
            let source = row.movement.map_or(String::new(), Movement::label);
            row.item.set_visible(format!("{} {source}", row.name).to_lowercase().contains(&text));
        }
    }

    fn row(&self, item: &Gd<TreeItem>) -> Option<&Row> {
        self.rows.iter().find(|row| row.item == *item)
    }

    pub fn selected(&self) -> Option<&Row> {
        self.row(&self.tree.get_selected()?)
    }

    /// The selected row's shape, and each setting as its cell now shows it.
    pub fn selected_settings(&self) -> Option<(String, GString, f32)> {
        let Row { name, item, .. } = self.selected()?;
        let index = (item.get_range(SOURCE) as usize).checked_sub(1);
        let source = index.and_then(|index| self.sources.get(index)).map_or("", String::as_str);
        Some((name.clone(), source.into(), item.get_range(GAIN) as f32))
    }

    pub fn is_editing_gain(&self) -> bool {
        self.tree.get_edited_column() == GAIN
    }

    pub fn update_meters(&mut self) {
        let accent = || self.tree.get_theme_color_ex("accent_color").theme_type("Editor").done();
        let meter = self.meter.get_or_insert_with(|| Meter::new(accent()));
        for row in &mut self.rows {
            let bar = meter.bar(row.value());
            row.item.set_icon(METER, bar);
        }
    }
}
