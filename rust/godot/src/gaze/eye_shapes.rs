//! Writing eye and lid blend shapes on top of whatever else writes them.
//!
//! Unlike a modifier's pose, a shape's value stays. So each remembers the value beneath its own,
//! notices when someone else has written a new one, and puts it back when it is done.

use crate::host::blend_shape_names;
use godot::classes::{ArrayMesh, Mesh, MeshInstance3D, Skeleton3D};
use godot::prelude::*;
use mien_gaze::shapes::{self, Action, EyePose, EyeShape};

struct Channel {
    index: i32,
    shape: EyeShape,
    beneath: f32,
    written: Option<f32>,
}

struct Face {
    node: Gd<MeshInstance3D>,
    mesh: Gd<ArrayMesh>,
    channels: Vec<Channel>,
}

#[derive(Default)]
pub struct EyeShapes {
    faces: Vec<Face>,
    /// The skeleton's child count at the last search.
    searched_at: Option<i32>,
    can_look: bool,
    is_showing: bool,
}

impl EyeShapes {
    pub fn are_found(&self) -> bool {
        !self.faces.is_empty()
    }

    pub fn can_look(&self) -> bool {
        self.can_look
    }

    pub fn can_blink(&self) -> bool {
        self.actions().any(|action| action == Action::Shut)
    }

    pub fn is_showing(&self) -> bool {
        self.is_showing
    }

    fn actions(&self) -> impl Iterator<Item = Action> + '_ {
        self.faces.iter().flat_map(|face| &face.channels).map(|channel| channel.shape.action)
    }

    /// Searches again when a mesh was added, freed or swapped.
    pub fn keep_up_with(&mut self, skeleton: &Gd<Skeleton3D>) {
        let children = Some(skeleton.get_child_count());
        if self.searched_at == children && self.faces.iter().all(Face::is_intact) {
            return;
        }
        self.forget();
        let siblings =
            skeleton.get_parent().map(|parent| parent.get_children()).unwrap_or_default();
        let siblings = siblings.iter_shared().filter_map(|node| node.try_cast().ok());
        let is_skinned = |mesh: &Gd<MeshInstance3D>| {
            let path = mesh.get_skeleton_path();
            !path.is_empty() && mesh.get_node_or_null(&path) == Some(skeleton.clone().upcast())
        };
        let mut meshes: Vec<Gd<MeshInstance3D>> = siblings.filter(is_skinned).collect();
        collect_meshes(&skeleton.clone().upcast(), &mut meshes);
        self.faces = meshes.into_iter().filter_map(Face::new).collect();
        let can_look = self.actions().any(|action| action != Action::Shut);
        (self.can_look, self.searched_at) = (can_look, children);
    }

    pub fn show(&mut self, pose: &EyePose, full_angle: f32, influence: f32) {
        let has_effect = *pose != EyePose::default();
        if !has_effect && !self.is_showing {
            return;
        }
        self.is_showing = has_effect && !self.faces.is_empty();
        for face in self.faces.iter_mut().filter(|face| face.is_intact()) {
            for channel in &mut face.channels {
                let found = face.node.get_blend_shape_value(channel.index);
                if channel.written != Some(found) {
                    channel.beneath = found;
                }
                let full = channel.shape.value(pose, full_angle, channel.beneath);
                let value = channel.beneath + (full - channel.beneath) * influence;
                channel.written = has_effect.then_some(value);
                if value != found {
                    face.node.set_blend_shape_value(channel.index, value);
                }
            }
        }
    }

    pub fn release(&mut self) {
        self.show(&EyePose::default(), 1.0, 0.0);
    }

    pub fn forget(&mut self) {
        self.release();
        *self = Self::default();
    }
}

impl Face {
    fn new(node: Gd<MeshInstance3D>) -> Option<Self> {
        let mesh: Gd<ArrayMesh> = node.get_mesh()?.try_cast().ok()?;
        let names = blend_shape_names(&mesh);
        let channel =
            |(index, shape)| Channel { index: index as i32, shape, beneath: 0.0, written: None };
        let channels: Vec<Channel> =
            shapes::choose(names.iter().map(String::as_str)).into_iter().map(channel).collect();
        (!channels.is_empty()).then_some(Self { node, mesh, channels })
    }

    fn is_intact(&self) -> bool {
        let is_same = |mesh: Gd<Mesh>| mesh.instance_id() == self.mesh.instance_id();
        self.node.is_instance_valid() && self.node.get_mesh().is_some_and(is_same)
    }
}

/// Stops at another skeleton, whose face is its own.
fn collect_meshes(node: &Gd<Node>, meshes: &mut Vec<Gd<MeshInstance3D>>) {
    for child in node.get_children().iter_shared().filter(|child| !child.is_class("Skeleton3D")) {
        collect_meshes(&child, meshes);
        meshes.extend(child.try_cast().ok());
    }
}
