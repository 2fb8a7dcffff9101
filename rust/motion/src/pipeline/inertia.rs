//! Inertialization: a switch keeps the difference between the old pose and the new, and lets it
//! die away. Only one clip is ever sampled, and switches may come as fast as they like.

use crate::data::Channels;
use glam::{Quat, Vec3, Vec3A};
use mien_pose::Transform;
use mien_pose::spring::Damping;

/// Velocities are measured over this time.
pub const PROBE: f32 = 1.0 / 60.0; // s
/// After this many half-lives nothing is left to see, and the work is skipped.
const SPENT: f32 = 12.0;

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Offset {
    pub(crate) value: Vec3A,
    pub(crate) rate: Vec3A,
}

impl Offset {
    fn between(now: Vec3A, next: Vec3A) -> Self {
        Self { value: now, rate: (next - now) / PROBE }
    }
}

/// One offset for each of a character's channels, in their order.
#[derive(Clone, Debug, Default)]
pub struct Inertia {
    pub(crate) offsets: Vec<Offset>,
    /// Half-lives until the offsets are spent.
    pub(crate) remaining: f32,
}

/// A pose now, and [`PROBE`] seconds later.
pub type PosePair<'a> = [&'a [Transform]; 2];

impl Inertia {
    pub fn new(channels: &Channels) -> Self {
        Self { offsets: vec![Offset::default(); channels.count()], remaining: 0.0 }
    }

    pub fn fits(&self, channels: &Channels) -> bool {
        self.offsets.len() == channels.count()
    }

    /// Whether every offset, and its rate, is smaller than `limit`.
    pub fn is_within(&self, limit: f32) -> bool {
        self.offsets.iter().all(|offset| offset.value.length() + offset.rate.length() < limit)
    }

    /// Makes `to`, with the offsets applied, start out exactly as `from`.
    pub fn begin(&mut self, channels: &Channels, from: PosePair, to: PosePair) {
        let turn = |bone: usize, when: usize| {
            from[when][bone].rotation * to[when][bone].rotation.conjugate()
        };
        let rotations = channels.rotations.iter().map(|&bone| {
            let now = turn(bone, 0);
            let now = if now.w < 0.0 { -now } else { now };
            let next = turn(bone, 1);
            Offset::between(
                to_vector(now),
                to_vector(if next.dot(now) < 0.0 { -next } else { next }),
            )
        });
        let of_part = |bone: usize, part: fn(&Transform) -> Vec3| {
            let gap = |when: usize| Vec3A::from(part(&from[when][bone]) - part(&to[when][bone]));
            Offset::between(gap(0), gap(1))
        };
        let translations =
            channels.translations.iter().map(|&bone| of_part(bone, |t| t.translation));
        let scales = channels.scales.iter().map(|&bone| of_part(bone, |t| t.scale));
        self.offsets.clear();
        self.offsets.extend(rotations.chain(translations).chain(scales));
        self.remaining = SPENT;
    }

    pub fn decay(&mut self, half_life: f32, delta: f32) {
        if self.remaining > 0.0 {
            self.remaining -= delta / half_life.max(1e-5);
            let damping = Damping::new(half_life, delta);
            for Offset { value, rate } in &mut self.offsets {
                (*value, *rate) = damping.decay(*value, *rate);
            }
        }
    }

    /// Adds the offsets as they will be `ahead` seconds from now, for a short `ahead`.
    pub fn apply(&self, channels: &Channels, ahead: f32, pose: &mut [Transform]) {
        if self.remaining <= 0.0 {
            return;
        }
        let mut offsets = self.offsets.iter().map(|offset| offset.value + offset.rate * ahead);
        for (&bone, offset) in channels.rotations.iter().zip(&mut offsets) {
            pose[bone].rotation = to_rotation(offset) * pose[bone].rotation;
        }
        for (&bone, offset) in channels.translations.iter().zip(&mut offsets) {
            pose[bone].translation += Vec3::from(offset);
        }
        for (&bone, offset) in channels.scales.iter().zip(&mut offsets) {
            pose[bone].scale += Vec3::from(offset);
        }
    }
}

/// Modified Rodrigues parameters: close to a quarter of axis times angle, with no trigonometry.
#[inline]
fn to_vector(rotation: Quat) -> Vec3A {
    Vec3A::from_vec4(rotation.into()) / (1.0 + rotation.w).max(0.1)
}

#[inline]
fn to_rotation(vector: Vec3A) -> Quat {
    let square = vector.length_squared();
    Quat::from_vec4((vector * 2.0).extend(1.0 - square) / (1.0 + square))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_switch_keeps_the_pose_and_its_velocity_and_then_fades() {
        let pose = |angle: f32| [Transform::rigid(Vec3::X * angle, Quat::from_rotation_y(angle))];
        let channels = Channels { rotations: vec![0], translations: vec![0], scales: vec![] };
        let mut inertia = Inertia::new(&channels);
        inertia.begin(&channels, [&pose(1.0), &pose(1.05)], [&pose(-1.0), &pose(-1.02)]);
        let shown = |inertia: &Inertia, ahead: f32, angle: f32| {
            let mut pose = pose(angle);
            inertia.apply(&channels, ahead, &mut pose);
            (pose[0].rotation.to_scaled_axis().y, pose[0].translation.x)
        };
        let is_near = |found: (f32, f32), wanted: f32| {
            (found.0 - wanted).abs().max((found.1 - wanted).abs()) < 1e-3
        };
        assert!(is_near(shown(&inertia, 0.0, -1.0), 1.0));
        assert!(is_near(shown(&inertia, PROBE, -1.02), 1.05));
        inertia.decay(0.1, 1.0);
        assert!(is_near(shown(&inertia, 0.0, -1.0), -1.0));
    }
}
