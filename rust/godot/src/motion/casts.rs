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

/// A ray passes through no more of characters' colliders than this.
const MOST_PASSES: usize = 8;
/// What has been learnt of colliders is forgotten after this many ticks with casts, as a thing that
/// was carried may have been put down.
const MEMORY: u32 = 64;
/// A hit within this share of the ray's length of the body's own floor is ground, whatever it belongs to.
const AT_FLOOR: f32 = 0.02;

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
    /// Its body and its ragdoll. Sweeps pass through these.
    own: Array<Rid>,
    /// Rays pass through these: the same, and those of any character that they have met.
    passed: Array<Rid>,
    /// The last one that was found to be ground.
    ground: Rid,
    age: u32,
}

impl Colliders {
    pub fn new(body: InstanceId, own: Array<Rid>) -> Self {
        Self { body, passed: own.duplicate_shallow(), own, ground: Rid::Invalid, age: 0 }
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

    fn grow_older(&mut self) {
        self.age = (self.age + 1) % MEMORY;
        if self.age == 0 {
            self.passed.shrink(self.own.len());
            self.ground = Rid::Invalid;
        }
    }

    /// A character's collider is passed through from now on.
    fn is_ground(&mut self, rid: Rid, node: impl FnOnce() -> Option<Gd<Node>>) -> bool {
        let is_ground =
            rid == self.ground || !node().is_some_and(|node| self.is_a_characters(node));
        match is_ground {
            true => self.ground = rid,
            false => self.passed.push(rid),
        }
        is_ground
    }
}

/// Casts for one character during one tick.
pub struct Caster<'a> {
    space: &'a mut PhysicsDirectSpaceState3D,
    mask: u32,
    colliders: &'a mut Colliders,
    /// Its shape is swept.
    body: Option<&'a CharacterBody3D>,
    feet: Vec3,
    /// The shared query objects have this character's settings.
    is_ray_set: bool,
    is_sweep_set: bool,
}

impl<'a> Caster<'a> {
    /// `mask` serves where there is no body.
    pub fn new(
        space: &'a mut PhysicsDirectSpaceState3D,
        colliders: &'a mut Colliders,
        (body, feet): (Option<&'a CharacterBody3D>, Vec3),
        mask: u32,
    ) -> Self {
        let mask = body.map_or(mask, |body| body.get_collision_mask());
        colliders.grow_older();
        Self { space, mask, colliders, body, feet, is_ray_set: false, is_sweep_set: false }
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
                let (point, node): (Vector3, _) =
                    (hit.get(&*position)?.to(), || hit.get(&*collider)?.try_to().ok());
                if (point.y - self.feet.y).abs() < AT_FLOOR * depth
                    || self.colliders.is_ground(hit.get(&*rid)?.to(), node)
                {
                    return Some((point, hit.get(&*normal)?.to()));
                }
                self.is_ray_set = false;
            }
            None
        })
    }

    pub fn sweep_body(&mut self, from: Transform3D, motion: Vector3) -> Option<SweepHit> {
        let body = self.body?;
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
        let start = self.body?.get_global_transform().translated((from - self.feet).to_engine());
        let hit = self.sweep_body(start, motion.to_engine())?;
        Some(Hit { point: from + hit.travel.to_core(), normal: hit.normal.to_core() })
    }
}
