//! A skeleton's place in its model's own scene.

use crate::host::ToCore;
use godot::classes::Skeleton3D;
use godot::prelude::*;
use mien_pose::rig::Scene;

/// The node that stands for the whole model: where it is put in a level says nothing of the rig.
/// None for a skeleton with no parent.
pub fn model_root(skeleton: &Gd<Skeleton3D>) -> Option<Gd<Node>> {
    let owner = skeleton.get_owner();
    let is_root = |node: &Gd<Node>| {
        Some(node) == owner.as_ref()
            || node.is_class("CollisionObject3D")
            || node.get_children().iter_shared().any(|child| child.is_class("AnimationMixer"))
    };
    // In a model that a script built, a parent that lies on its side is an exporter's armature.
    let is_armature = |node: &Gd<Node>| {
        let tips_over =
            |node: Gd<Node3D>| node.get_basis().col_b().normalized_or_zero().y.abs() < 0.1;
        let is_held = node.get_parent().is_some_and(|parent| parent.is_class("Node3D"));
        is_held && node.clone().try_cast().is_ok_and(tips_over)
    };
    let above = || crate::host::ancestors(skeleton);
    let marked = above().take_while(|node| node.is_class("Node3D")).find(is_root);
    marked.or_else(|| above().find(|node| !is_armature(node)))
}

/// The skeleton and the spatial nodes above it.
pub fn lineage(skeleton: &Gd<Skeleton3D>) -> impl Iterator<Item = Gd<Node3D>> {
    std::iter::successors(Some(skeleton.clone().upcast()), |node: &Gd<Node3D>| {
        node.get_parent()?.try_cast().ok()
    })
}

/// None when a node between them is flat or not finite.
pub fn read_scene(skeleton: &Gd<Skeleton3D>) -> Option<Scene> {
    let root = model_root(skeleton).map(|root| root.instance_id());
    let within = lineage(skeleton).take_while(|node| Some(node.instance_id()) != root);
    let placed = within.fold(Transform3D::IDENTITY, |below, node| node.get_transform() * below);
    let to_skeleton = placed.basis.determinant().is_normal().then(|| placed.affine_inverse())?;
    let direction = |axis: Vector3| {
        let found = (to_skeleton.basis * axis).to_core().try_normalize()?;
        // A quarter turn is stored with rounding.
        Some(if found.abs().max_element() > 0.999_999 { found.round() + 0.0 } else { found })
    };
    let (up, front) = (direction(Vector3::UP)?, direction(Vector3::BACK)?);
    Some(Scene { up, front, origin: to_skeleton.origin.to_core() })
        .filter(|scene| scene.origin.is_finite())
}
