//! The level, and the ground under one foot.

use crate::root::{flatten, turned};
use glam::Vec3;
use mien_pose::spring::Damping;

/// Ground is no steeper than this: the height of its normal at about 50 degrees.
pub const LEAST_GROUND_NORMAL: f32 = 0.64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub point: Vec3,
    pub normal: Vec3,
}

/// Casts into the level. A host answers them in world space, and a character asks them in its own
/// units and from its own origin.
pub trait Level {
    /// The first surface straight below `from`.
    fn ground(&mut self, from: Vec3, depth: f32) -> Option<Hit>;

    /// Moves the body's shape, with its feet at `from`. A hit's point is where the body stops.
    fn sweep(&mut self, from: Vec3, motion: Vec3) -> Option<Hit>;
}

impl Hit {
    pub const FLAT: Self = Self { point: Vec3::ZERO, normal: Vec3::Y };

    /// The height of the hit surface's plane at a place.
    #[inline]
    pub fn height_at(&self, place: Vec3) -> f32 {
        self.point.y - flatten(place - self.point).dot(self.normal) / self.normal.y
    }
}

/// The last surface found under a foot, reached smoothly from the one before.
#[derive(Clone, Copy, Debug)]
pub struct Footing {
    /// None until a cast finds one: the body's own floor then serves.
    pub(crate) surface: Option<Hit>,
    pub(crate) gap: f32,
    pub(crate) gap_rate: f32,
    pub normal: Vec3,
}

impl Default for Footing {
    fn default() -> Self {
        Self { surface: None, gap: 0.0, gap_rate: 0.0, normal: Vec3::Y }
    }
}

impl Footing {
    #[inline]
    pub fn height_at(&self, place: Vec3) -> f32 {
        self.surface.map_or(0.0, |surface| surface.height_at(place)) + self.gap
    }

    pub fn set(&mut self, surface: Option<Hit>, foot: Vec3) {
        let before = self.height_at(foot);
        self.surface = surface;
        self.gap += before - self.height_at(foot);
    }

    pub fn shift(&mut self, moved: Vec3, turn: f32) {
        if let Some(surface) = &mut self.surface {
            surface.point -= moved;
            if turn != 0.0 {
                (surface.point, surface.normal) =
                    (turned(surface.point, turn), turned(surface.normal, turn));
            }
        }
    }

    pub fn is_rising(&self) -> bool {
        self.gap < 0.0
    }

    pub fn settle(&mut self, damping: &Damping, tilt_share: f32) {
        (self.gap, self.gap_rate) = damping.decay(self.gap, self.gap_rate);
        self.normal = self.normal.lerp(self.surface.unwrap_or(Hit::FLAT).normal, tilt_share);
    }
}
