//! Looking through the scene tree.

use godot::prelude::*;

/// The nodes of a class at or below `root`.
pub fn descendants<T: Inherits<Node>>(root: &Gd<Node>) -> Vec<Gd<T>> {
    let below = root.find_children_ex("*").type_(&T::class_id().to_gstring()).owned(false).done();
    std::iter::once(root.clone())
        .chain(below.iter_shared())
        .filter_map(|node| node.try_cast().ok())
        .collect()
}
