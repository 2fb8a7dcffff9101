//! Moving a body over steps, which `move_and_slide` takes for walls and cliffs.

use crate::host::{ToCore, ToEngine};
use crate::motion::casts::{Caster, Colliders};
use glam::Vec3;
use godot::classes::CharacterBody3D;
use godot::prelude::*;
use mien_motion::character::Support;
use mien_motion::root::flatten;

/// A round shape on the edge of a step touches it at nearly any angle.
const EDGE_ANGLE: f32 = 1.55; // rad
/// A stride is taken if it gains this share of the tick's motion on a plain slide.
const LEAST_GAIN: f32 = 0.05;
/// Two normals whose dot product is above this are those of one surface.
const SAME_NORMAL: f32 = 0.999;
/// As shares of the step height: the lift before the floor is felt for, the drop after the stride,
/// how far beside an edge and how far above and below it the tread is looked for, and the highest tread.
const FEELING_LIFT: f32 = 0.1;
const DROP: f32 = 2.05;
const BESIDE_EDGE: f32 = 0.05;
const AROUND_EDGE: f32 = 0.3;
const HIGHEST_TREAD: f32 = 1.02;

/// Where a stride over a step ends.
struct Landing {
    position: Vector3,
    edge: Option<f32>,
    wall: Option<Vec3>,
}

/// Moves the body, and returns the normal of a wall that held it back.
pub fn travel(
    body: &mut Gd<CharacterBody3D>,
    support: &mut Support,
    velocity: Vec3,
    (step_height, delta): (f32, f32),
) -> Option<Vec3> {
    let may_step = body.is_on_floor() && velocity.y <= 0.0 && step_height > 0.0;
    let (start, motion) = (body.get_global_transform(), (flatten(velocity) * delta).to_engine());
    let carried = body.get_platform_velocity() * delta;
    let edge = support.edge.take().filter(|_| may_step);
    if edge.is_none() {
        let wall = slide(body, velocity);
        if !may_step || wall.is_none() && body.is_on_floor() {
            return wall;
        }
    }
    let slid = (body.get_global_position() - start.origin).dot(motion);
    let landing = stride(body, start.translated(carried), motion, (step_height, edge));
    let is_better = |landing: &Landing| {
        let gain = (landing.position - start.origin).dot(motion) - slid;
        let is_free = landing.wall.is_none() || edge.is_some() || !body.is_on_floor();
        is_free || gain > LEAST_GAIN * motion.length_squared()
    };
    let Some(landing) = landing.filter(is_better) else {
        return if edge.is_some() { slide(body, velocity) } else { wall_of(body) };
    };
    body.set_global_position(landing.position);
    // A move of no length lets the engine find the floor, and clears its memory of the riser.
    let angle = body.get_floor_max_angle();
    body.set_floor_max_angle(EDGE_ANGLE);
    body.set_velocity(Vector3::ZERO);
    body.move_and_slide();
    body.apply_floor_snap();
    body.set_floor_max_angle(angle);
    body.set_global_position(landing.position);
    body.set_velocity(flatten(velocity).to_engine());
    support.edge = landing.edge;
    landing.wall
}

/// Up, along and down, if that ends on a tread no more than a step away.
fn stride(
    body: &Gd<CharacterBody3D>,
    start: Transform3D,
    motion: Vector3,
    (step_height, edge): (f32, Option<f32>),
) -> Option<Landing> {
    let mut space = body.get_world_3d()?.get_direct_space_state()?;
    let mut colliders = Colliders::new(body.instance_id(), array![body.get_rid()]);
    let mut caster =
        Caster::new(&mut space, &mut colliders, (Some(body), start.origin.to_core()), 0);
    let up = Vector3::UP * step_height;
    let stood_at = edge
        .or_else(|| Some(caster.sweep_body(start.translated(up * FEELING_LIFT), -up)?.contact.y))?;
    let mut at = start.translated(caster.sweep_body(start, up).map_or(up, |hit| hit.travel));
    let mut wall = None;
    match caster.sweep_body(at, motion) {
        None => at.origin += motion,
        Some(hit) => {
            let normal = flatten(hit.normal.to_core()).normalize_or_zero();
            let rest = motion - hit.travel;
            let along = rest - normal.to_engine() * rest.dot(normal.to_engine());
            at.origin += hit.travel;
            at.origin += caster.sweep_body(at, along).map_or(along, |hit| hit.travel);
            wall = Some(normal);
        }
    }
    let down = caster.sweep_body(at, up * -DROP)?;
    let least_normal = body.get_floor_max_angle().cos();
    let (mut tread, mut is_edge) = (down.contact.y, false);
    if down.normal.y < SAME_NORMAL {
        // On a slope the surface beside the contact has the same normal, and on an edge it has not.
        let inward = flatten(-down.normal.to_core()).normalize_or_zero().to_engine()
            * (BESIDE_EDGE * step_height);
        let (point, normal) = caster
            .ray(down.contact + inward + up * AROUND_EDGE, 2.0 * AROUND_EDGE * step_height)
            .filter(|hit| hit.1.y >= least_normal)?;
        (tread, is_edge) = (point.y, normal.dot(down.normal) < SAME_NORMAL);
    }
    let position = Vector3 { y: at.origin.y + down.travel.y, ..at.origin };
    ((tread - stood_at).abs() <= HIGHEST_TREAD * step_height).then_some(Landing {
        position,
        edge: is_edge.then_some(tread),
        wall,
    })
}

fn slide(body: &mut CharacterBody3D, velocity: Vec3) -> Option<Vec3> {
    body.set_velocity(velocity.to_engine());
    body.move_and_slide();
    wall_of(body)
}

pub fn wall_of(body: &CharacterBody3D) -> Option<Vec3> {
    body.is_on_wall().then(|| body.get_wall_normal().to_core())
}
