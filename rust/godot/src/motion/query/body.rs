//! Reading where a body is and what it touches.

use crate::host::{NodeState, ToCore, ancestors, descendants, to_affine};
use crate::motion::casts::Colliders;
use crate::motion::character::MMCharacter;
use crate::rig::SkeletonBones;
use godot::classes::{CharacterBody3D, CollisionObject3D, PhysicalBone3D, Skeleton3D};
use godot::prelude::*;
use mien_motion::character::{Contact, Driver, Mount, Stance};
use mien_motion::world::Entry;

/// A stated velocity above this is taken for a mistake.
const TOP_SPEED: f32 = 1e6; // m/s

pub struct Body {
    pub skeleton: Gd<Skeleton3D>,
    pub node: Gd<Node3D>,
    pub physical: Option<Gd<CharacterBody3D>>,
    pub driven: Option<(Gd<MMCharacter>, NodeState<Driver>)>,
    pub reference_frame: Option<Gd<Node3D>>,
    /// Otherwise the skeleton stays where it is, and only its pose goes to the body.
    carries_skeleton: bool,
    mount: Mount,
    skeleton_version: u64,
}

/// The nearest node of a class above the skeleton and below the reference frame.
fn carrier<T: Inherits<Node>>(
    skeleton: &Gd<Skeleton3D>,
    frame: Option<&Gd<Node3D>>,
) -> Option<Gd<T>> {
    let frame = frame.map(Gd::instance_id);
    let mut own = ancestors(skeleton).take_while(|node| Some(node.instance_id()) != frame);
    own.find_map(|node| node.try_cast().ok())
}

impl Body {
    /// With no node chosen: the nearest CharacterBody3D above, or else the skeleton itself.
    pub fn new(
        skeleton: Gd<Skeleton3D>,
        chosen: Option<Gd<Node3D>>,
        reference_frame: Option<Gd<Node3D>>,
        mount: Mount,
    ) -> Self {
        let above = || carrier::<CharacterBody3D>(&skeleton, reference_frame.as_ref());
        let node = chosen.or_else(|| above().map(Gd::upcast));
        let node = node.unwrap_or_else(|| skeleton.clone().upcast());
        let driven =
            |character: Gd<MMCharacter>| (character.clone(), character.bind().published.clone());
        Self {
            physical: node.clone().try_cast().ok(),
            driven: node.clone().try_cast().ok().map(driven),
            carries_skeleton: node.instance_id() == skeleton.instance_id()
                || node.is_ancestor_of(&skeleton),
            skeleton_version: skeleton.get_version(),
            skeleton,
            node,
            reference_frame,
            mount,
        }
    }

    /// A body above the skeleton cannot go without taking the skeleton out of the tree.
    #[inline]
    pub fn is_present(&self) -> bool {
        (self.carries_skeleton || self.node.is_instance_valid() && self.node.is_inside_tree())
            && self.reference_frame.as_ref().is_none_or(Gd::is_instance_valid)
    }

    /// False once the skeleton has gained, lost or renamed a bone.
    #[inline]
    pub fn has_same_bones(&self) -> bool {
        self.skeleton.get_version() == self.skeleton_version
    }

    pub fn bones(&mut self) -> SkeletonBones<'_> {
        SkeletonBones(&mut self.skeleton)
    }

    /// Finds its own colliders. An MMCharacter also passes through its ragdoll from now on.
    pub fn colliders(&self) -> Colliders {
        let ragdoll = descendants::<PhysicalBone3D>(&self.skeleton.clone().upcast());
        if let Some((body, _)) = &self.driven {
            for bone in &ragdoll {
                // The engine would list a second exception beside the first.
                body.clone().remove_collision_exception_with(bone);
                body.clone().add_collision_exception_with(bone);
            }
        }
        let own = self.node.clone().try_cast::<CollisionObject3D>().ok();
        let own = own.or_else(|| carrier(&self.skeleton, self.reference_frame.as_ref()));
        let own = own
            .iter()
            .map(|body| body.get_rid())
            .chain(ragdoll.iter().map(|bone| bone.get_rid()))
            .collect();
        Colliders::new(self.node.instance_id(), own)
    }

    /// Where it is now, which may be ahead of where it was last drawn.
    pub fn stance(&mut self) -> Option<Stance> {
        self.stance_by(|node| node.get_global_transform())
    }

    pub fn interpolated_stance(&mut self) -> Option<Stance> {
        self.stance_by(Node3D::get_global_transform_interpolated)
    }

    #[inline]
    fn stance_by(&mut self, place: impl Fn(&mut Node3D) -> Transform3D) -> Option<Stance> {
        let body = (!self.carries_skeleton).then(|| place(&mut self.node).origin.to_core());
        let mut stance = self.mount.stance(&to_affine(place(&mut self.skeleton)), body)?;
        let frame = self
            .reference_frame
            .as_mut()
            .filter(|frame| frame.is_inside_tree())
            .map(|frame| place(frame).to_core());
        stance.reference_frame = frame.filter(|frame| frame.is_finite());
        Some(stance)
    }

    pub fn driver(&self) -> Option<Driver> {
        self.driven.as_ref().map(|driven| *driven.1.lock())
    }

    pub fn contact(&self, character: &Entry) -> Option<Contact> {
        let body = self.physical.as_ref()?;
        let (is_on_floor, velocity) = (body.is_on_floor(), body.get_velocity().to_core());
        let is_on_wall = self.driven.is_none() && body.is_on_wall();
        Some(Contact {
            is_on_floor,
            floor_velocity: body.get_platform_velocity().to_core(),
            floor_turn_rate: body.get_platform_angular_velocity().y,
            wall: is_on_wall.then(|| body.get_wall_normal().to_core()),
            velocity: if velocity.length() < TOP_SPEED { velocity } else { Default::default() },
            gravity: (!is_on_floor || !character.knows_gravity()).then(|| -body.get_gravity().y),
        })
    }
}
