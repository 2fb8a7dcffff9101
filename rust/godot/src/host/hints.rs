//! Names in the inspector's drop-downs.

use godot::classes::Skeleton3D;
use godot::prelude::*;
use godot::register::info::{PropertyHint, PropertyInfo};

pub fn bone_names(skeleton: &Gd<Skeleton3D>) -> Vec<String> {
    (0..skeleton.get_bone_count()).map(|bone| skeleton.get_bone_name(bone).to_string()).collect()
}

/// For a string, or an array of them. A name with a comma cannot be listed, but can still be typed.
pub fn suggest(property: &mut PropertyInfo, names: &[String]) {
    let names: Vec<&str> =
        names.iter().map(String::as_str).filter(|name| !name.contains(',')).collect();
    if names.is_empty() {
        return;
    }
    let (hint, text) = match property.variant_type {
        VariantType::PACKED_STRING_ARRAY => {
            (PropertyHint::TYPE_STRING, format!("4/3:{}", names.join(",")))
        }
        _ => (PropertyHint::ENUM_SUGGESTION, names.join(",")),
    };
    (property.hint_info.hint, property.hint_info.hint_string) = (hint, GString::from(&text));
}
