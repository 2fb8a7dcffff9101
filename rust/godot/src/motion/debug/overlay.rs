//! Lines drawn over the 3D world, with no node in the scene.

use crate::host::ToEngine;
use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode, Transparency};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ArrayMesh, RenderingServer, StandardMaterial3D, World3D};
use godot::obj::IndexEnum;
use godot::prelude::*;
use mien_motion::character::Character;
use mien_motion::inspect::{Ink, Sketch};

pub const WANTED: Color = Color::from_rgb(0.25, 0.65, 1.0);
pub const MATCHED: Color = Color::from_rgb(1.0, 0.6, 0.15);
const CONTACT: Color = Color::from_rgb(0.3, 0.9, 0.4);

pub struct Overlay {
    instance: Rid,
    mesh: Gd<ArrayMesh>,
    material: Gd<StandardMaterial3D>,
}

impl Default for Overlay {
    fn default() -> Self {
        let (mesh, mut material) = (ArrayMesh::new_gd(), StandardMaterial3D::new_gd());
        material.set_shading_mode(ShadingMode::UNSHADED);
        material.set_cull_mode(CullMode::DISABLED);
        // Drawn after all that is opaque.
        material.set_transparency(Transparency::ALPHA);
        for flag in
            [Flags::ALBEDO_FROM_VERTEX_COLOR, Flags::SRGB_VERTEX_COLOR, Flags::DISABLE_DEPTH_TEST]
        {
            material.set_flag(flag, true);
        }
        let mut server = RenderingServer::singleton();
        let instance = server.instance_create();
        server.instance_set_base(instance, mesh.get_rid());
        server.instance_geometry_set_cast_shadows_setting(instance, ShadowCastingSetting::OFF);
        Self { instance, mesh, material }
    }
}

impl Overlay {
    pub fn show_character(&mut self, character: &Character, world: &Gd<World3D>) {
        let (basis, feet) = (Basis::IDENTITY * character.stance().unit, character.stance().feet);
        self.show(
            Sketch::of_character(character),
            world,
            Transform3D::new(basis, feet.to_engine()),
        );
    }

    pub fn show(&mut self, sketch: Sketch, world: &Gd<World3D>, place: Transform3D) {
        self.mesh.clear_surfaces();
        if sketch.corners.is_empty() {
            return;
        }
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
        let corners: PackedVector3Array = sketch.corners.iter().map(|at| at.to_engine()).collect();
        let color = |ink: &Ink| [WANTED, MATCHED, CONTACT, Color::WHITE][*ink as usize];
        arrays.set(ArrayType::VERTEX.to_index(), &corners);
        arrays.set(
            ArrayType::COLOR.to_index(),
            &PackedColorArray::from_iter(sketch.inks.iter().map(color)),
        );
        self.mesh.add_surface_from_arrays(PrimitiveType::TRIANGLES, &arrays);
        self.mesh.surface_set_material(0, &self.material);
        let mut server = RenderingServer::singleton();
        server.instance_set_scenario(self.instance, world.get_scenario());
        server.instance_set_transform(self.instance, place);
    }
}

impl Drop for Overlay {
    fn drop(&mut self) {
        RenderingServer::singleton().free_rid(self.instance);
    }
}
