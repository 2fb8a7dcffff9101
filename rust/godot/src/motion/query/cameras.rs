//! The cameras that set the characters' level of detail: that of every viewport, in its own world.

use crate::host::to_affine;
use godot::classes::camera_3d::ProjectionType;
use godot::classes::{Viewport, World3D};
use godot::prelude::*;
use mien_motion::world::View;

/// The engine keeps every viewport in this group.
const VIEWPORTS: &str = "_viewports";

#[derive(Default)]
pub struct Cameras {
    /// In order of their worlds.
    views: Vec<View>,
    worlds: Vec<InstanceId>,
}

impl Cameras {
    pub fn find(&mut self, tree: &SceneTree) {
        self.views.clear();
        self.worlds.clear();
        for viewport in tree.get_nodes_in_group(VIEWPORTS).iter_shared() {
            viewport.try_cast().ok().and_then(|viewport| self.add(&viewport));
        }
    }

    fn add(&mut self, viewport: &Gd<Viewport>) -> Option<()> {
        let camera = viewport.get_camera_3d()?;
        let world = camera.get_world_3d()?.instance_id();
        let has_perspective = camera.get_projection() == ProjectionType::PERSPECTIVE;
        let field_of_view = has_perspective.then(|| camera.get_fov().to_radians());
        let aspect = viewport.get_visible_rect().size.aspect();
        let place = self.worlds.partition_point(|known| *known < world);
        self.views.insert(
            place,
            View::new(&to_affine(camera.get_global_transform()), field_of_view, aspect),
        );
        self.worlds.insert(place, world);
        Some(())
    }

    #[inline]
    pub fn of(&self, world: &Gd<World3D>) -> &[View] {
        let world = world.instance_id_unchecked();
        let start = self.worlds.partition_point(|known| *known < world);
        &self.views[start..self.worlds.partition_point(|known| *known <= world)]
    }
}
