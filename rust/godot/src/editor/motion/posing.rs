//! Showing a baked frame on the character in the viewport.

use crate::host::ToEngine;
use crate::motion::debug::{CONTACT, MATCHED, Overlay, Sketch, WANTED};
use crate::motion::query::link_bones;
use glam::Vec3;
use godot::classes::node::InternalMode;
use godot::classes::{ISkeletonModifier3D, Skeleton3D, SkeletonModifier3D};
use godot::prelude::*;
use mien_motion::features::Quantity;
use mien_motion::library::{Cursor, Library};
use mien_motion::root::{Root, flatten};
use mien_pose::Transform;

/// A velocity is drawn as the way covered in this time.
const ARROW_SECONDS: f32 = 0.2;

/// A modifier's pose is thrown away after each frame, and a node with no owner is not saved. So a
/// preview cannot reach the scene's file.
#[derive(GodotClass)]
#[class(init, tool, internal, base = SkeletonModifier3D)]
struct MienPreviewPose {
    bones: Vec<(i32, Transform3D)>,
    base: Base<SkeletonModifier3D>,
}

#[godot_api]
impl ISkeletonModifier3D for MienPreviewPose {
    fn process_modification_with_delta(&mut self, _delta: f64) {
        let Some(mut skeleton) = self.base().get_skeleton() else { return };
        let count = skeleton.get_bone_count();
        for &(bone, pose) in self.bones.iter().filter(|bone| bone.0 < count) {
            skeleton.set_bone_pose(bone, pose);
        }
    }
}

/// The pose lasts until this is dropped.
pub struct Posing {
    modifier: Gd<MienPreviewPose>,
    overlay: Overlay,
    shown: Option<(Cursor, u32, Transform3D)>,
}

impl Posing {
    pub fn on(skeleton: &mut Gd<Skeleton3D>) -> Self {
        let modifier = MienPreviewPose::new_alloc();
        skeleton.add_child_ex(&modifier).internal(InternalMode::BACK).done();
        Self { modifier, overlay: Overlay::default(), shown: None }
    }

    pub fn is_on(&self, skeleton: &Gd<Skeleton3D>) -> bool {
        self.modifier.is_instance_valid()
            && self.modifier.get_parent() == Some(skeleton.clone().upcast())
    }

    pub fn show(&mut self, skeleton: &Gd<Skeleton3D>, library: &Library, cursor: Cursor) {
        let wanted = Some((cursor, library.identity, skeleton.get_global_transform()));
        if std::mem::replace(&mut self.shown, wanted) == wanted {
            return;
        }
        let (rig, pose) = (&library.database.rig, library.pose_at(cursor));
        let (Ok(links), Some(world)) = (link_bones(rig, skeleton), skeleton.get_world_3d()) else {
            return;
        };
        let to_skeleton = rig.to_character.inverse();
        let bone = |(bone, link): (usize, Option<i32>)| {
            let local = if rig.skeleton.parent(bone).is_some() {
                pose[bone]
            } else {
                to_skeleton * pose[bone]
            };
            Some((link?, local.to_engine()))
        };
        self.modifier.bind_mut().bones = links.into_iter().enumerate().filter_map(bone).collect();
        let place = skeleton.get_global_transform() * to_skeleton.to_engine();
        self.overlay.show(sketch(library, cursor, &rig.skeleton.to_global(&pose)), &world, place);
    }
}

impl Drop for Posing {
    fn drop(&mut self) {
        if self.modifier.is_instance_valid() {
            self.modifier.clone().free();
        }
    }
}

/// Draws the matrix's own values, so that what is seen is what is matched.
fn sketch(library: &Library, cursor: Cursor, bones: &[Transform]) -> Sketch {
    let (table, row, mut sketch) =
        (&library.database.table, library.row_at(cursor), Sketch::default());
    for group in &table.groups {
        let values: Vec<f32> = group.columns().map(|column| table.measured(row, column)).collect();
        match &group.quantity {
            Quantity::Positions(times) => {
                let is_facing = |other: &&mien_motion::data::Group| {
                    other.feature == group.feature && matches!(other.quantity, Quantity::Facings(_))
                };
                let facings = table.groups.iter().find(is_facing).map(|other| other.first_column);
                let point = |place: usize| {
                    let yaw = |first: usize| {
                        table
                            .measured(row, first + 2 * place)
                            .atan2(table.measured(row, first + 2 * place + 1))
                    };
                    let position = Vec3::new(values[2 * place], 0.0, values[2 * place + 1]);
                    (times[place], Root { position, yaw: facings.map_or(0.0, yaw) })
                };
                let mut points: Vec<_> =
                    (0..times.len()).map(point).chain([(0.0, Root::default())]).collect();
                points.sort_by(|a, b| a.0.total_cmp(&b.0));
                sketch.trajectory(points.into_iter().map(|point| point.1), MATCHED);
            }
            Quantity::BonePosition(_) => sketch.cross(Vec3::from_slice(&values), Color::WHITE),
            Quantity::BoneVelocity(bone) => sketch.arrow(
                bones[*bone].translation,
                Vec3::from_slice(&values) * ARROW_SECONDS,
                WANTED,
            ),
            Quantity::BoneHeading(bone) => sketch.arrow(
                bones[*bone].translation,
                Vec3::from_slice(&values) * 0.3,
                Color::WHITE,
            ),
            _ => {}
        }
    }
    let (contacts, legs) =
        (library.contacts_at(cursor), library.database.rig.legs.iter().enumerate());
    for (_, leg) in legs.filter(|(place, _)| contacts >> place & 1 == 1) {
        sketch.ring(flatten(leg.bones.toe_at(bones)), 0.1, CONTACT);
    }
    sketch
}
