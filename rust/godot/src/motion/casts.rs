//! Rays and sweeps into the level. They may only be made during a physics tick.

use crate::host::{ToCore, ToEngine, ancestors, first_descendant};
use glam::Vec3;
use godot::classes::{
    CharacterBody3D, PhysicsDirectSpaceState3D, PhysicsRayQueryParameters3D, PhysicsServer3D,
    PhysicsTestMotionParameters3D, PhysicsTestMotionResult3D, Skeleton3D,
};
use godot::prelude::*;
use mien_motion::pipeline::{Hit, Level};
use std::cell::RefCell;

/// A ray passes through no more of other characters' colliders than the first, and no more than the
/// second are remembered.
const MOST_PASSES: usize = 8;
const MOST_REMEMBERED: usize = 32;

pub struct SweepHit {
    pub travel: Vector3,
    pub contact: Vector3,
    pub normal: Vector3,
}

/// The engine's query objects. All characters use the same ones, which then stay in the cache.
struct Tools {
    ray: Gd<PhysicsRayQueryParameters3D>,
    motion: Gd<PhysicsTestMotionParameters3D>,
    result: Gd<PhysicsTestMotionResult3D>,
    keys: [Variant; 4],
}

thread_local! {
    static TOOLS: RefCell<Option<Tools>> = const { RefCell::new(None) };
}

fn with_tools<T>(work: impl FnOnce(&mut Tools) -> T) -> T {
    let make = || Tools {
        ray: PhysicsRayQueryParameters3D::new_gd(),
        motion: PhysicsTestMotionParameters3D::new_gd(),
        result: PhysicsTestMotionResult3D::new_gd(),
        keys: ["position", "normal", "rid", "collider"].map(|key| key.to_variant()),
    };
    let mut tools = TOOLS.take().unwrap_or_else(make);
    let answer = work(&mut tools);
    // Another thread's would outlive the engine.
    TOOLS.set(godot::sys::is_main_thread().then_some(tools));
    answer
}

pub fn shut_down() {
    TOOLS.take();
}

/// What one character has learnt of the colliders that are not ground.
pub struct Colliders {
    body: InstanceId,
    /// Sweeps pass through these.
    own: Array<Rid>,
    /// Rays pass through these: its own, and those of other characters that they have met.
    passed: Array<Rid>,
    /// The last one that was found to be ground.
    ground: Rid,
}

impl Colliders {
    pub fn new(body: InstanceId, own: Array<Rid>) -> Self {
        Self { body, passed: own.duplicate_shallow(), own, ground: Rid::Invalid }
    }

    /// A ragdoll's bone, a hit box, or the body of a character that does not carry this one.
    fn is_a_characters(&self, collider: Gd<Node>) -> bool {
        let is_other_body = |node: &Gd<Node>| {
            let carries = |own: Gd<Node>| node.is_ancestor_of(&own);
            node.is_class("CharacterBody3D")
                && !Gd::try_from_instance_id(self.body).is_ok_and(carries)
                && first_descendant::<Skeleton3D>(node.clone()).is_some()
        };
        let mut lineage = ancestors(&collider).chain([collider]);
        lineage.any(|node| {
            node.is_class("Skeleton3D") || node.instance_id() == self.body || is_other_body(&node)
        })
    }

    fn pass(&mut self, collider: Rid) {
        if self.passed.len() >= self.own.len() + MOST_REMEMBERED {
            self.passed.shrink(self.own.len());
        }
        self.passed.push(collider);
    }
}

/// Casts for one character during one tick.
pub struct Caster<'a> {
    space: &'a mut PhysicsDirectSpaceState3D,
    mask: u32,
    colliders: &'a mut Colliders,
    /// Its shape is swept. With the place of its feet.
    body: Option<(&'a CharacterBody3D, Vec3)>,
    /// The shared query objects have this character's settings.
    is_ray_set: bool,
    is_sweep_set: bool,
}

impl<'a> Caster<'a> {
    /// `mask` serves where there is no body.
    pub fn new(
        space: &'a mut PhysicsDirectSpaceState3D,
        colliders: &'a mut Colliders,
        body: Option<(&'a CharacterBody3D, Vec3)>,
        mask: u32,
    ) -> Self {
        let mask = body.map_or(mask, |(body, _)| body.get_collision_mask());
        Self { space, mask, colliders, body, is_ray_set: false, is_sweep_set: false }
    }

    /// The point and the normal of the ground straight below `from`.
    pub fn ray(&mut self, from: Vector3, depth: f32) -> Option<(Vector3, Vector3)> {
        with_tools(|Tools { ray, keys: [position, normal, rid, collider], .. }| {
            ray.set_from(from);
            ray.set_to(from + Vector3::DOWN * depth);
            for _ in 0..=MOST_PASSES {
                if !std::mem::replace(&mut self.is_ray_set, true) {
                    ray.set_exclude(&self.colliders.passed);
                    ray.set_collision_mask(self.mask);
                }
                let hit = self.space.intersect_ray(&*ray);
                let found: Rid = hit.get(&*rid)?.try_to().ok()?;
                let node = || hit.get(&*collider)?.try_to().ok();
                if found == self.colliders.ground
                    || !node().is_some_and(|node| self.colliders.is_a_characters(node))
                {
                    self.colliders.ground = found;
                    return Some((hit.get(&*position)?.to(), hit.get(&*normal)?.to()));
                }
                self.colliders.pass(found);
                self.is_ray_set = false;
            }
            None
        })
    }

    pub fn sweep_body(&mut self, from: Transform3D, motion: Vector3) -> Option<SweepHit> {
        let (body, _) = self.body?;
        with_tools(|tools| {
            if !std::mem::replace(&mut self.is_sweep_set, true) {
                tools.motion.set_margin(body.get_safe_margin());
                tools.motion.set_exclude_bodies(&self.colliders.own);
            }
            tools.motion.set_from(from);
            tools.motion.set_motion(motion);
            let mut server = PhysicsServer3D::singleton();
            let test = server.body_test_motion_ex(body.get_rid(), &tools.motion);
            test.result(&tools.result).done().then(|| SweepHit {
                travel: tools.result.get_travel(),
                contact: tools.result.get_collision_point(),
                normal: tools.result.get_collision_normal(),
            })
        })
    }
}

impl Level for Caster<'_> {
    fn ground(&mut self, from: Vec3, depth: f32) -> Option<Hit> {
        let (point, normal) = self.ray(from.to_engine(), depth)?;
        Some(Hit { point: point.to_core(), normal: normal.to_core() })
    }

    fn sweep(&mut self, from: Vec3, motion: Vec3) -> Option<Hit> {
        let (body, feet) = self.body?;
        let start = body.get_global_transform().translated((from - feet).to_engine());
        let hit = self.sweep_body(start, motion.to_engine())?;
        Some(Hit { point: from + hit.travel.to_core(), normal: hit.normal.to_core() })
    }
}
