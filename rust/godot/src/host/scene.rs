//! Looking through the scene tree, and telling it things.

use godot::classes::ArrayMesh;
use godot::prelude::*;

/// The nodes of a class at or below `root`.
pub fn descendants<T: Inherits<Node>>(root: &Gd<Node>) -> Vec<Gd<T>> {
    let below = root.find_children_ex("*").type_(&T::class_id().to_gstring()).owned(false).done();
    std::iter::once(root.clone())
        .chain(below.iter_shared())
        .filter_map(|node| node.try_cast().ok())
        .collect()
}

/// The first of them, without a look at the rest.
pub fn first_descendant<T: Inherits<Node>>(root: Gd<Node>) -> Option<Gd<T>> {
    let below = |root: Gd<Node>| {
        (0..root.get_child_count()).find_map(|index| first_descendant(root.get_child(index)?))
    };
    root.try_cast().map_or_else(below, Some)
}

/// The nearest first.
pub fn ancestors(node: &Node) -> impl Iterator<Item = Gd<Node>> + use<> {
    std::iter::successors(node.get_parent(), |above| above.get_parent())
}

pub fn blend_shape_names(mesh: &ArrayMesh) -> Vec<String> {
    let name = |index| mesh.get_blend_shape_name(index).to_string();
    (0..mesh.get_blend_shape_count()).map(name).collect()
}

/// Emits a signal at the end of the frame, when a handler may change or free anything. One that nobody
/// listens to now costs nothing.
pub fn emit_later<T: Inherits<Object>>(
    node: &Gd<T>,
    signal: &str,
    arguments: impl FnOnce() -> Vec<Variant>,
) {
    if node.upcast_ref().has_connections(signal) {
        let all = [vec![signal.to_variant()], arguments()].concat();
        node.clone().upcast::<Object>().call_deferred("emit_signal", &all);
    }
}
