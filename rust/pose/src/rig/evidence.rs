//! What a rig is read from. Places and directions are in the skeleton's space.

use crate::{Skeleton, Transform};
use glam::Vec3;

/// Only the skeleton is needed. Each further part makes the reading surer.
#[derive(Clone, Copy)]
pub struct Evidence<'a> {
    pub skeleton: &'a Skeleton,
    pub scene: Option<Scene>,
    pub skin: Option<&'a Skin>,
    pub clips: &'a [ClipPoses],
    pub stated: &'a Overrides,
}

/// The model's own scene, in which an imported model stands upright on the origin.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Scene {
    pub up: Vec3,
    /// The scene's +Z, which most models face.
    pub front: Vec3,
    pub origin: Vec3,
}

/// What the user states in place of what would be found.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    pub hips: Option<usize>,
    pub toes: Vec<usize>,
    pub head: Option<usize>,
    pub up: Option<Vec3>,
    pub forward: Option<Vec3>,
}

/// What a clip's name says of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Hint {
    /// It is a cycle that walks or runs straight ahead.
    Forward,
    /// Its motion says nothing of the way that the creature faces.
    Standing,
    Unknown,
}

/// Evenly spaced poses from a clip: a whole cycle, or a second or two of a long take.
pub struct ClipPoses {
    pub poses: Vec<Vec<Transform>>,
    /// Seconds from one pose to the next.
    pub step: f32,
    pub hint: Hint,
}

/// The faces and the corners of a cube.
const HULL_DIRECTIONS: [Vec3; 14] = [
    Vec3::X,
    Vec3::NEG_X,
    Vec3::Y,
    Vec3::NEG_Y,
    Vec3::Z,
    Vec3::NEG_Z,
    Vec3::new(1.0, 1.0, 1.0),
    Vec3::new(1.0, 1.0, -1.0),
    Vec3::new(1.0, -1.0, 1.0),
    Vec3::new(1.0, -1.0, -1.0),
    Vec3::new(-1.0, 1.0, 1.0),
    Vec3::new(-1.0, 1.0, -1.0),
    Vec3::new(-1.0, -1.0, 1.0),
    Vec3::new(-1.0, -1.0, -1.0),
];

/// The part of the meshes that each bone moves, reduced to its outermost vertices.
#[derive(Clone, Debug, PartialEq)]
pub struct Skin {
    vertex_counts: Vec<usize>,
    hulls: Vec<[Vec3; HULL_DIRECTIONS.len()]>,
}

impl Skin {
    pub fn new(bone_count: usize) -> Self {
        Self { vertex_counts: vec![0; bone_count], hulls: vec![Default::default(); bone_count] }
    }

    /// `vertex` is in the bone's own space.
    pub fn add(&mut self, bone: usize, vertex: Vec3) {
        if bone >= self.hulls.len() || !vertex.is_finite() {
            return;
        }
        let is_first = self.vertex_counts[bone] == 0;
        self.vertex_counts[bone] += 1;
        for (outermost, direction) in self.hulls[bone].iter_mut().zip(HULL_DIRECTIONS) {
            if is_first || (vertex - *outermost).dot(direction) > 0.0 {
                *outermost = vertex;
            }
        }
    }

    pub fn vertex_count(&self, bone: usize) -> usize {
        self.vertex_counts[bone]
    }

    /// In the bone's own space. Empty for a bone that moves no mesh.
    pub fn hull(&self, bone: usize) -> &[Vec3] {
        if self.vertex_counts[bone] == 0 { &[] } else { &self.hulls[bone] }
    }
}
