//! Doing less for characters that are far from every camera, or out of every view.

use crate::character::{Settings, Stance};
use glam::{Affine3A, Vec3};

/// A character and its shadow fit a ball of this radius, whose centre is this high.
const RADIUS: f32 = 3.0; // m
const CENTRE: Vec3 = Vec3::Y; // m
/// Going back to more detail takes this share of the distance, so that a border does not flicker.
const HYSTERESIS: f32 = 0.9;
/// As shares of the distance of full detail: nearer than the first, a character counts as seen even
/// behind the camera, which may swing round. Beyond the second it is very far.
const ALWAYS_SEEN: f32 = 0.3;
const VERY_FAR: f32 = 2.0;
/// Less time than this is kept for the next step.
const SHORTEST_STEP: f32 = 1e-5; // s

/// What one camera sees.
pub struct View {
    position: Vec3,
    forward: Vec3,
    /// The sine and cosine of half the angle of the cone round the view. None without perspective.
    cone: Option<(f32, f32)>,
}

impl View {
    /// The camera looks along its -Z. `field_of_view` is in radians, along either side of its picture.
    pub fn new(camera: &Affine3A, field_of_view: Option<f32>, aspect: f32) -> Self {
        let half_diagonal = |angle: f32| (0.5 * angle).tan() * aspect.max(1.0 / aspect).hypot(1.0);
        Self {
            position: camera.translation.into(),
            forward: -Vec3::from(camera.z_axis).normalize_or(Vec3::Z),
            cone: field_of_view.map(|angle| half_diagonal(angle).atan().sin_cos()),
        }
    }

    fn tier_of(&self, stance: &Stance, full_within: f32, before: Tier) -> Tier {
        let Some((sine, cosine)) = self.cone else { return Tier::Full };
        let toward = (stance.feet - self.position) / stance.unit + CENTRE;
        let (distance, ahead) = (toward.length(), toward.dot(self.forward));
        let aside = (distance * distance - ahead * ahead).max(0.0).sqrt();
        let is_beyond = |tier: Tier, share: f32| {
            distance > share * full_within * if before >= tier { HYSTERESIS } else { 1.0 }
        };
        if aside * cosine - ahead * sine > RADIUS && distance > ALWAYS_SEEN * full_within {
            Tier::Unseen
        } else if is_beyond(Tier::VeryFar, VERY_FAR) {
            Tier::VeryFar
        } else if is_beyond(Tier::Far, 1.0) {
            Tier::Far
        } else {
            Tier::Full
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tier {
    Full,
    Far,
    VeryFar,
    Unseen,
}

pub struct Detail {
    tier: Tier,
    /// It starts at another count for each character, so that they take turns.
    frames: usize,
    waited: f32,
}

impl Detail {
    pub fn new(first_frame: usize) -> Self {
        Self { tier: Tier::Full, frames: first_frame, waited: 0.0 }
    }

    /// The camera that sees the character best decides.
    pub fn update(&mut self, views: &[View], stance: &Stance, full_within: f32) {
        let views = views.iter().filter(|_| full_within > 0.0);
        let tiers = views.map(|view| view.tier_of(stance, full_within, self.tier));
        self.tier = tiers.min().unwrap_or(Tier::Full);
    }

    /// The seconds to step by, when this frame has a step.
    pub fn due(&mut self, elapsed: f32) -> Option<f32> {
        self.frames += usize::from(elapsed > 0.0);
        self.waited += elapsed;
        let every = match self.tier {
            Tier::Full | Tier::Far => 1,
            Tier::VeryFar => 2,
            Tier::Unseen => 4,
        };
        (self.frames.is_multiple_of(every) && self.waited > SHORTEST_STEP)
            .then(|| std::mem::take(&mut self.waited))
    }

    pub fn has_feet(&self) -> bool {
        self.tier == Tier::Full
    }

    pub fn reduce(&self, settings: &mut Settings) {
        settings.lock_feet &= self.has_feet();
        settings.search_interval *= match self.tier {
            Tier::Full => 1.0,
            Tier::Far => 2.0,
            Tier::VeryFar | Tier::Unseen => 4.0,
        };
    }
}
