//! How tall a model stands.

use godot::classes::{MeshInstance3D, Skeleton3D};
use godot::prelude::*;

/// The height that an MMCharacter's defaults suit.
pub const PERSON: f32 = 1.8;

/// To the top of its skin, as a cartoon's head may be half of it. What it carries does not count.
pub fn height_above(skeleton: &Gd<Skeleton3D>, ground: f32) -> f32 {
    let placed = skeleton.get_global_transform();
    let joint = |bone| (placed * skeleton.get_bone_global_rest(bone).origin).y - ground;
    let joints = (0..skeleton.get_bone_count()).map(joint).fold(0.0, f32::max);
    let children = skeleton.get_children();
    let meshes = children.iter_shared().filter_map(|child| child.try_cast().ok());
    let bounds = meshes.filter_map(|mesh| bounds_at_rest(&mesh, skeleton));
    let skin = bounds.map(|bounds| (placed * bounds).end().y - ground).fold(0.0, f32::max);
    if joints <= 1e-4 {
        PERSON
    } else if (joints..3.0 * joints).contains(&skin) {
        skin
    } else {
        // The highest joint is about at the base of the skull.
        joints * 1.13
    }
}

/// In the skeleton's space, which the mesh's own may differ from in units and axes.
fn bounds_at_rest(mesh: &Gd<MeshInstance3D>, skeleton: &Gd<Skeleton3D>) -> Option<Aabb> {
    let skin = mesh.get_skin().filter(|skin| skin.get_bind_count() > 0 && mesh.is_visible())?;
    let name = GString::from(&skin.get_bind_name(0));
    let bone = if name.is_empty() { skin.get_bind_bone(0) } else { skeleton.find_bone(&name) };
    (0..skeleton.get_bone_count())
        .contains(&bone)
        .then(|| skeleton.get_bone_global_rest(bone) * skin.get_bind_pose(0) * mesh.get_aabb())
}
