//! A floor, light and a camera, so that a new character can be played at once.

use crate::editor::common::canvas::texture;
use crate::editor::common::naming::named;
use crate::editor::common::undo::Edit;
use crate::host::descendants;
use godot::classes::base_material_3d::{Flags, TextureFilter, TextureParam};
use godot::classes::environment::BgMode;
use godot::classes::{
    Camera3D, CsgBox3D, DirectionalLight3D, Environment, RemoteTransform3D, StandardMaterial3D,
    WorldEnvironment,
};
use godot::prelude::*;

/// On a plain floor, a character that the camera follows seems not to move.
fn checkered(height: f32) -> Gd<StandardMaterial3D> {
    let [dark, light] = [[70, 74, 82, 255], [84, 88, 96, 255]];
    let mut material = StandardMaterial3D::new_gd();
    material.set_texture(TextureParam::ALBEDO, texture(2, &[dark, light, light, dark]).as_ref());
    material.set_texture_filter(TextureFilter::NEAREST);
    material.set_flag(Flags::UV1_USE_TRIPLANAR, true);
    material.set_uv1_scale(Vector3::splat(1.0 / height));
    material
}

fn daylight() -> Gd<WorldEnvironment> {
    let (mut node, mut environment) =
        (named::<WorldEnvironment>("Daylight"), Environment::new_gd());
    environment.set_background(BgMode::COLOR);
    environment.set_bg_color(Color::from_rgb(0.42, 0.47, 0.54));
    node.set_environment(&environment);
    node
}

/// The camera follows the body's place and not its turning, as the player steers by the camera.
pub fn add_stage(edit: &mut Edit, root: &Gd<Node>, body: &Gd<Node>, feet: Vector3, height: f32) {
    let mut floor = named::<CsgBox3D>("Floor");
    floor.set_size(Vector3::new(50.0, 0.5, 50.0) * height);
    floor.set_position(feet + Vector3::DOWN * 0.25 * height);
    floor.set_use_collision(true);
    floor.set_material(&checkered(height));
    let mut sun = named::<DirectionalLight3D>("Sun");
    sun.set_rotation_degrees(Vector3::new(-55.0, 110.0, 0.0));
    sun.set_shadow(true);
    sun.set_position(feet + Vector3::UP * 3.0 * height);
    let (mut mount, mut camera) = (named::<Node3D>("CameraMount"), named::<Camera3D>("Camera3D"));
    mount.set_position(feet);
    camera.set_position(Vector3::new(0.0, 1.1, -1.9) * height);
    camera.set_rotation_degrees(Vector3::new(-17.0, 180.0, 0.0));
    let mut follow = named::<RemoteTransform3D>("CameraFollow");
    follow.set_update_rotation(false);
    follow.set_update_scale(false);
    edit.add_node(root, &floor, root);
    edit.add_node(root, &sun, root);
    if descendants::<WorldEnvironment>(root).is_empty() {
        edit.add_node(root, &daylight(), root);
    }
    edit.add_node(root, &mount, root);
    edit.add_node(&mount.clone().upcast(), &camera, root);
    edit.add_node(body, &follow, root);
    edit.link(&follow.upcast(), "remote_path", &mount.upcast());
}
