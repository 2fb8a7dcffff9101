//! Gathering a group's nodes for the character's attention, and testing the line of sight.

use super::subject::Subject;
use crate::host::{ToCore, ancestors};
use godot::classes::{CollisionObject3D, PhysicsRayQueryParameters3D, Skeleton3D};
use godot::prelude::*;
use mien_gaze::attention::{Attention, Candidate, LEEWAY};
use mien_gaze::sights::{Cone, Sight, Sights, USUAL_PRIORITY};

const PRIORITY_KEY: &str = "look_priority";
const SECONDS_BETWEEN_SCANS: f32 = 0.1;
/// A ray that stops this near its end, in metres, has arrived: the node lies on a surface.
const ARRIVED_WITHIN: f32 = 0.05;
/// A marker may lie this deep in the body that it belongs to.
const INSIDE_OWN_BODY: f32 = 1.0;

/// A ray goes on through no more of the character's own colliders than this.
const MOST_OWN_COLLIDERS: usize = 8;

#[derive(Default)]
pub struct Senses {
    pub group: StringName,
    pub distance: f32,
    pub half_angle: f32,
    pub dwell_time: f32,
    pub mask: u32,
}

/// In world space.
pub struct Viewpoint {
    pub origin: Vector3,
    pub facing: Vector3,
}

/// The members of each group that is watched, read at most once in a tick for all who watch it.
#[derive(Default)]
pub struct Groups(Vec<(StringName, Sights, bool)>);

impl Groups {
    pub fn begin_tick(&mut self) {
        self.0.iter_mut().for_each(|(_, _, is_current)| *is_current = false);
    }

    fn sights(&mut self, tree: &SceneTree, group: &StringName) -> &Sights {
        let place = self.0.iter().position(|known| known.0 == *group).unwrap_or_else(|| {
            self.0.push((group.clone(), Sights::default(), false));
            self.0.len() - 1
        });
        let (_, sights, is_current) = &mut self.0[place];
        if !std::mem::replace(is_current, true) {
            let (members, key) = (tree.get_nodes_in_group(group), PRIORITY_KEY.into());
            sights.replace(
                members.iter_shared().filter_map(|node| sight_of(&node.try_cast().ok()?, &key)),
            );
        }
        sights
    }
}

#[derive(Default)]
pub struct GroupWatch {
    pub is_on: bool,
    attention: Attention,
    candidates: Vec<Candidate>,
    since_scan: f32,
}

fn subject_of(id: i64) -> Option<Subject> {
    InstanceId::try_from_i64(id).map(Subject::Node)
}

impl GroupWatch {
    pub fn reseed(&mut self, seed: u64) {
        self.attention = Attention::new(seed);
        // Spreads a crowd's scans over the ticks.
        self.since_scan = (seed % 16) as f32 / 16.0 * SECONDS_BETWEEN_SCANS;
    }

    pub fn current(&self) -> Option<Subject> {
        self.attention.current().filter(|_| self.is_on).and_then(subject_of)
    }

    pub fn rest(&mut self) {
        self.attention.drop_current();
    }

    pub fn is_due(&mut self, delta: f32) -> bool {
        self.since_scan += delta;
        self.since_scan >= SECONDS_BETWEEN_SCANS
    }

    /// Casts rays, so it belongs in the physics tick.
    pub fn scan(
        &mut self,
        skeleton: &Gd<Skeleton3D>,
        view: &Viewpoint,
        senses: &Senses,
        groups: &mut Groups,
    ) {
        let body = ancestors(skeleton).find(|node| node.is_class("CharacterBody3D"));
        let own = body.unwrap_or_else(|| skeleton.clone().upcast());
        let (origin, facing) = (view.origin.to_core(), view.facing.to_core().normalize_or_zero());
        let half_angle = (senses.half_angle * LEEWAY).min(std::f32::consts::PI);
        let cone = Cone { origin, facing, length: senses.distance * LEEWAY, half_angle };
        let node = |id: i64| subject_of(id).and_then(Subject::node);
        let is_own = |node: Gd<Node3D>| node.is_ancestor_of(skeleton) || own.is_ancestor_of(&node);
        let candidate = |Sight { id, position, priority }| Candidate {
            id,
            priority,
            distance: position.distance(origin) / senses.distance,
            angle: facing.angle_between(position - origin) / senses.half_angle,
        };
        let (current, candidates) = (self.attention.current(), &mut self.candidates);
        candidates.clear();
        groups.sights(&skeleton.get_tree(), &senses.group).nearest_in(&cone, |sight| {
            let is_other = Some(sight.id) != current && !node(sight.id).is_some_and(is_own);
            candidates.extend(is_other.then(|| candidate(sight)));
        });
        // What is being watched stays a candidate, however many others come nearer.
        let watched = current
            .and_then(node)
            .filter(|node| node.is_inside_tree() && node.is_in_group(&senses.group));
        let watched = watched.filter(|node| !is_own(node.clone()));
        candidates
            .extend(watched.and_then(|node| sight_of(&node, &PRIORITY_KEY.into())).map(candidate));
        let is_in_sight = |id| {
            let node = subject_of(id).and_then(Subject::node);
            senses.mask == 0
                || node.is_some_and(|node| sees(skeleton, view.origin, &node, senses.mask))
        };
        let delta = std::mem::take(&mut self.since_scan);
        self.attention.advance(&mut self.candidates, delta, senses.dwell_time, is_in_sight);
    }
}

fn sight_of(node: &Gd<Node3D>, priority_key: &StringName) -> Option<Sight> {
    let stated = node.has_meta(priority_key).then(|| node.get_meta(priority_key));
    node.is_visible_in_tree().then(|| Sight {
        id: node.instance_id().to_i64(),
        position: node.get_global_position().to_core(),
        priority: stated.and_then(|value| value.try_to_relaxed().ok()).unwrap_or(USUAL_PRIORITY),
    })
}

fn sees(skeleton: &Gd<Skeleton3D>, from: Vector3, node: &Gd<Node3D>, mask: u32) -> bool {
    let to = node.get_global_position();
    let space = skeleton.get_world_3d().and_then(|world| world.get_direct_space_state());
    let query = PhysicsRayQueryParameters3D::create(from, to);
    let Some((mut space, mut query)) = space.zip(query) else { return true };
    query.set_collision_mask(mask);
    let mut passed = Array::new();
    for _ in 0..MOST_OWN_COLLIDERS {
        let hit = space.intersect_ray(&query);
        let Some(point) = hit.get("position").and_then(|point| point.try_to::<Vector3>().ok())
        else {
            return true;
        };
        let Some(blocker) = hit.get("collider").and_then(|it| it.try_to::<Gd<Node>>().ok()) else {
            return false;
        };
        let reach = if blocker.is_ancestor_of(node) { INSIDE_OWN_BODY } else { ARRIVED_WITHIN };
        let is_the_node = blocker == node.clone().upcast() || node.is_ancestor_of(&blocker);
        if is_the_node || point.distance_to(to) < reach {
            return true;
        }
        let carries_us = blocker.is_ancestor_of(skeleton) && !blocker.is_class("StaticBody3D");
        let is_own = carries_us || skeleton.is_ancestor_of(&blocker);
        let Some(own) = blocker.try_cast::<CollisionObject3D>().ok().filter(|_| is_own) else {
            return false;
        };
        passed.push(own.get_rid());
        query.set_exclude(&passed);
    }
    false
}
