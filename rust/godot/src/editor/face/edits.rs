//! Changes to a tracker's mapping that can be undone.

use crate::editor::common::undo::Edit;
use crate::face::mapping::Mapping;
use crate::face::tracker::Tracker;
use godot::classes::{Curve, EditorInterface};
use godot::prelude::*;

/// Calls the mapping's `set_<setting>`. A tracker without a mapping gets one.
pub fn set(tracker: &Gd<Tracker>, setting: &str, shape: &str, value: Variant) {
    let existing = tracker.bind().mapping.clone();
    let mut mapping = existing.clone().unwrap_or_else(Mapping::new_gd);
    let (shape, setter) = (shape.to_variant(), format!("set_{setting}"));
    let before = mapping.call(&format!("get_{setting}"), std::slice::from_ref(&shape));
    if before == value {
        return;
    }
    let mut edit = Edit::begin(&format!("Set the {setting} of {shape}"), tracker);
    if existing.is_none() {
        edit.set(tracker, "mapping", mapping.clone());
    }
    edit.call(&mapping, (&setter, &[shape.clone(), value]), (&setter, &[shape, before])).commit();
}

/// Opens a shape's curve in the inspector, after giving it a straight one if it has none.
pub fn open_curve(tracker: &Gd<Tracker>, shape: &str) {
    let mapping = tracker.bind().mapping.clone();
    let curve = mapping.and_then(|mapping| mapping.bind().get_curve(shape.into()));
    let curve = curve.unwrap_or_else(|| {
        let mut curve = Curve::new_gd();
        curve.add_point_ex(Vector2::ZERO).right_tangent(1.0).done();
        curve.add_point_ex(Vector2::ONE).left_tangent(1.0).done();
        set(tracker, "curve", shape, curve.to_variant());
        curve
    });
    EditorInterface::singleton().call_deferred("edit_resource", &[curve.to_variant()]);
}
