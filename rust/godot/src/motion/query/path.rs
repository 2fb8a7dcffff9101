//! Reading the line to follow from a NavigationAgent3D or a Path3D.

use crate::host::ToCore;
use glam::Vec3;
use godot::classes::{NavigationAgent3D, NavigationServer3D, Path3D};
use godot::prelude::*;
use mien_motion::character::Route;

/// Its points, their place, and whether it is closed.
type Line = (PackedVector3Array, Transform3D, bool);

pub struct PathSource {
    pub node: InstanceId,
    /// What the route was last given.
    line: Line,
}

impl PathSource {
    pub fn new(node: InstanceId) -> Self {
        Self { node, line: Line::default() }
    }

    /// A NavigationAgent3D only finds its path when asked for the next point, and not before its map
    /// is ready. It sends its signals as it does so.
    pub fn let_agent_find_its_way(node: InstanceId) {
        let Ok(mut agent) = Gd::<NavigationAgent3D>::try_from_instance_id(node) else { return };
        let server = NavigationServer3D::singleton();
        if agent.is_inside_tree() && server.map_get_iteration_id(agent.get_navigation_map()) > 0 {
            agent.get_next_path_position();
        }
    }

    /// Keeps the route on the node's line. None once the node is gone.
    pub fn read(&mut self, route: &mut Route, feet: Vec3) -> Option<()> {
        let node = Gd::<Node>::try_from_instance_id(self.node).ok()?;
        let line = node.is_inside_tree().then(|| line_of(node)).flatten().unwrap_or_default();
        if line != self.line || !route.has_line() {
            let points = line.0.as_slice().iter().map(|&point| (line.1 * point).to_core());
            route.set_line(points.filter(|point| point.is_finite()).collect(), line.2, feet);
            self.line = line;
        }
        Some(())
    }
}

fn line_of(node: Gd<Node>) -> Option<Line> {
    match_class! { node,
        path @ Path3D => path.get_curve().map(|curve| (curve.get_baked_points(), path.get_global_transform(), curve.is_closed())),
        agent @ NavigationAgent3D => Some((agent.get_current_navigation_path(), Transform3D::IDENTITY, false)),
        _ => None,
    }
}
