//! Lines drawn over the 3D world, with no node in the scene.

use crate::host::ToEngine;
use glam::Vec3;
use godot::classes::base_material_3d::{CullMode, Flags, ShadingMode, Transparency};
use godot::classes::mesh::{ArrayType, PrimitiveType};
use godot::classes::rendering_server::ShadowCastingSetting;
use godot::classes::{ArrayMesh, RenderingServer, StandardMaterial3D, World3D};
use godot::obj::IndexEnum;
use godot::prelude::*;
use mien_motion::character::Character;
use mien_motion::root::{Root, turned};
use std::f32::consts::TAU;

pub const WANTED: Color = Color::from_rgb(0.25, 0.65, 1.0);
pub const MATCHED: Color = Color::from_rgb(1.0, 0.6, 0.15);
pub const CONTACT: Color = Color::from_rgb(0.3, 0.9, 0.4);
const HALF_WIDTH: f32 = 0.012;

/// Triangles in character units. Lines are ribbons, as the engine's own are one pixel wide.
#[derive(Default)]
pub struct Sketch {
    corners: Vec<Vector3>,
    colors: Vec<Color>,
}

impl Sketch {
    pub fn line(&mut self, from: Vec3, to: Vec3, color: Color) {
        let Some(along) = (to - from).try_normalize() else { return };
        let (first, second) = along.any_orthonormal_pair();
        for side in [first * HALF_WIDTH, second * HALF_WIDTH] {
            let corners = [from - side, from + side, to + side, from - side, to + side, to - side];
            self.corners.extend(corners.map(ToEngine::to_engine));
            self.colors.extend([color; 6]);
        }
    }

    pub fn arrow(&mut self, from: Vec3, vector: Vec3, color: Color) {
        let (tip, back) = (from + vector, vector.clamp_length_max(0.15) * -0.4);
        let side = back.cross(Vec3::Y) * 0.6;
        for end in [from, tip + back + side, tip + back - side] {
            self.line(tip, end, color);
        }
    }

    pub fn ring(&mut self, centre: Vec3, radius: f32, color: Color) {
        let point = |step: u8| centre + turned(Vec3::Z * radius, f32::from(step) * TAU / 12.0);
        (0..12).for_each(|step| self.line(point(step), point(step + 1), color));
    }

    pub fn cross(&mut self, centre: Vec3, color: Color) {
        for axis in Vec3::AXES {
            self.line(centre - axis * 0.05, centre + axis * 0.05, color);
        }
    }

    /// A path, with a ring and the facing at each point.
    pub fn trajectory(&mut self, points: impl Iterator<Item = Root>, color: Color) {
        let mut before = None;
        for Root { position, yaw } in points {
            self.line(before.replace(position).unwrap_or(position), position, color);
            self.ring(position, 0.05, color);
            self.arrow(position, turned(Vec3::Z * 0.22, yaw), color);
        }
    }
}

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
    pub fn show(&mut self, sketch: Sketch, world: &Gd<World3D>, place: Transform3D) {
        self.mesh.clear_surfaces();
        if sketch.corners.is_empty() {
            return;
        }
        let mut arrays = VarArray::new();
        arrays.resize(ArrayType::ENUMERATOR_COUNT, &Variant::nil());
        arrays.set(ArrayType::VERTEX.to_index(), &PackedVector3Array::from(sketch.corners));
        arrays.set(ArrayType::COLOR.to_index(), &PackedColorArray::from(sketch.colors));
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

pub fn draw_character(character: &Character, world: &Gd<World3D>, overlay: &mut Overlay) {
    let (library, stance, mut sketch) =
        (character.library(), character.stance(), Sketch::default());
    sketch.trajectory(character.trajectory().points.iter().map(|point| point.root), WANTED);
    sketch.trajectory(character.matched_future(), MATCHED);
    let contacts = library.contacts_at(character.cursor());
    for leg in (0..library.database.rig.legs.len()).filter(|leg| contacts >> leg & 1 == 1) {
        sketch.ring(character.foot_place(leg), 0.1, CONTACT);
    }
    let basis = Basis::from_scale(Vector3::splat(stance.unit));
    overlay.show(sketch, world, Transform3D::new(basis, stance.feet.to_engine()));
}
