//! Bending a pose so that its feet are where they should be.

use super::Step;
use super::feet::{Easing, Foot, Stride, TIDYING_TIME, UNEVEN};
use super::ground::Level;
use super::placement::Placement;
use super::reach::{instep, reach, shifted_bone, shortfall};
use crate::data::{Channels, MAX_LEGS, Rig};
use crate::root::{level, turned};
use glam::{Quat, Vec3};
use mien_pose::Transform;
use mien_pose::ik::arc;
use mien_pose::rig::Build;
use mien_pose::spring::{Damping, ease_share};

/// The legs alone swerve this far. The hips turn for the rest.
const MOST_LEG_SWERVE: f32 = 0.3;
/// On level ground. Beyond it a foot slips a little, which looks better than a lunge.
const MOST_CROUCH: f32 = 0.05;
/// Animators whip a foot back unevenly, the more so the faster the gait. From this speed up, a pinned
/// toe waits longer for it, by a factor of up to the second.
const UNEVEN_STRIDE_SPEED: f32 = 1.5; // m/s
const MOST_LEEWAY: f32 = 2.5;

#[derive(Clone, Debug)]
pub struct Legs {
    pub feet: Vec<Foot>,
    /// How far the hips are lowered to keep the feet in reach, and how fast that changes.
    pub(crate) crouch: (f32, f32),
    /// Fades the placing of feet in and out.
    pub(crate) strength: f32,
    /// Seconds for which the ground still counts as uneven.
    pub(crate) unevenness: f32,
    pub(crate) stood_for: Option<f32>,
}

/// One step's work on the legs.
pub struct LegJob<'a> {
    pub rig: &'a Rig,
    pub placement: &'a Placement,
    pub step: &'a Step,
    /// Divided by the library's pace.
    pub body_speed: f32,
    pub contacts: u16,
    /// The playing clip has the role of a gait.
    pub is_gait: bool,
    pub is_enabled: bool,
    /// As [`Rig::leg_chain`].
    pub chain: &'a [usize],
}

/// The parts of the pose that the legs' work may change.
pub fn posed_channels(rig: &Rig) -> Channels {
    let legs = || rig.legs.iter().map(|leg| &leg.bones);
    let turned = legs().flat_map(|leg| [leg.hip, leg.knee, leg.ankle]);
    Channels {
        rotations: turned.chain(rig.on_root()).chain(rig.spine).collect(),
        translations: legs().flat_map(shifted_bone).chain(rig.on_root()).collect(),
        scales: Vec::new(),
    }
}

impl Legs {
    pub fn new(rig: &Rig) -> Self {
        Self {
            feet: vec![Foot::default(); rig.legs.len()],
            crouch: (0.0, 0.0),
            strength: 1.0,
            unevenness: 0.0,
            stood_for: None,
        }
    }

    pub fn crouch(&self) -> f32 {
        self.crouch.0
    }

    /// Whether the character has stood, without turning, for long enough to have tidied its feet.
    pub fn is_settled(&self) -> bool {
        self.stood_for.is_some_and(|seconds| seconds >= TIDYING_TIME)
    }

    /// The mean height of the ground under the feet.
    pub fn ground_height(&self) -> f32 {
        let sum: f32 = self.feet.iter().map(|foot| foot.footing.height_at(foot.place)).sum();
        sum * self.strength / self.feet.len().max(1) as f32
    }

    pub fn look(&mut self, level: &mut dyn Level, body: Vec3) {
        for foot in &mut self.feet {
            let hit = foot.look(level, body, self.unevenness > 0.0);
            if hit.is_some_and(|hit| (hit.point.y - body.y).abs() > UNEVEN) {
                self.unevenness = 0.6;
            }
        }
    }

    /// Returns a bit for each foot that has just come down. `global` is scratch space.
    pub fn place(&mut self, job: &LegJob, pose: &mut [Transform], global: &mut [Transform]) -> u16 {
        let LegJob { rig, placement, step, .. } = *job;
        self.unevenness -= step.delta;
        self.strength += (f32::from(job.is_enabled) - self.strength) * ease_share(0.05, step.delta);
        let leg_swerve =
            placement.warp.swerve().clamp(-MOST_LEG_SWERVE, MOST_LEG_SWERVE) * self.strength;
        turn_hips(rig, pose, placement.warp.swerve() - leg_swerve);
        for &bone in job.chain {
            global[bone] =
                rig.skeleton.parent(bone).map_or(pose[bone], |parent| global[parent] * pose[bone]);
        }
        let mut toes = [Vec3::ZERO; MAX_LEGS];
        let landed = self.move_feet(job, global, leg_swerve, &mut toes);
        if self.strength < 1e-3 {
            self.crouch = (0.0, 0.0);
            return landed;
        }
        let swerve = Quat::from_rotation_y(leg_swerve);
        let mut turns = [Quat::IDENTITY; MAX_LEGS];
        let (mut crouch, mut deepest) = (0.0f32, 0.0f32);
        for (index, (leg, foot)) in rig.legs.iter().zip(&self.feet).enumerate() {
            let normal =
                Vec3::Y.lerp(turned(foot.footing.normal, -placement.root.yaw), self.strength);
            turns[index] = arc(Vec3::Y, normal.normalize_or(Vec3::Y)) * swerve;
            deepest = deepest.max(placement.root.position.y - foot.footing.height_at(foot.place));
            let ankle = toes[index] + turns[index] * instep(&leg.bones, global);
            crouch = crouch.max(
                shortfall(&leg.bones, global, toes[index], ankle) * (0.3 + 0.7 * foot.weight()),
            );
        }
        self.crouch = Damping::new(0.06, step.delta).approach(
            self.crouch.0,
            self.crouch.1,
            crouch.min(MOST_CROUCH + 0.7 * deepest),
        );
        for (index, leg) in rig.legs.iter().enumerate() {
            let goal = (toes[index] + Vec3::Y * self.crouch.0, turns[index]);
            reach(rig, &leg.bones, goal, global, pose);
        }
        landed
    }

    /// Fills `toes` with each toe's goal, in the root's space.
    fn move_feet(
        &mut self,
        job: &LegJob,
        global: &[Transform],
        swerve: f32,
        toes: &mut [Vec3],
    ) -> u16 {
        let (root, velocity) = (job.placement.root, job.placement.velocity.position);
        let easing = Easing::new(job.step.delta, velocity.length());
        let (to_world, swerve) = (Quat::from_rotation_y(root.yaw), Quat::from_rotation_y(swerve));
        let along = level(velocity).normalize_or_zero();
        let stretch = (job.placement.warp.stride() - 1.0) * self.strength;
        let haste = if job.is_gait { velocity.length() / UNEVEN_STRIDE_SPEED } else { 0.0 };
        let is_standing = job.body_speed < 0.15;
        let so_far = self.stood_for.filter(|_| job.placement.velocity.yaw.abs() < 0.5);
        self.stood_for = is_standing.then(|| so_far.unwrap_or(0.0) + job.step.delta);
        let mut landed = 0;
        for (index, leg) in job.rig.legs.iter().enumerate() {
            let hip = global[leg.bones.hip].translation;
            // A floating foot swings about the ground below the body.
            let hip = if leg.bones.build == Build::Floating { hip.with_z(0.0) } else { hip };
            let (ankle, toe) = (leg.bones.ankle_at(global), leg.bones.toe_at(global));
            let swung = to_world * swerve * level(ankle - hip);
            let heel =
                root.position + to_world * hip + swung + along * (swung.dot(along) * stretch);
            let stride = Stride {
                toe: heel + to_world * swerve * (toe - ankle),
                heel,
                clearance: (toe.y - leg.toe_height).min(ankle.y - leg.ankle_height),
                is_planted: job.contacts >> index & 1 == 1,
                way: along,
                leeway: haste.clamp(1.0, MOST_LEEWAY),
                stood_for: self.stood_for.filter(|_| self.feet.iter().all(|foot| foot.is_pinned)),
                strength: self.strength,
            };
            let foot = &mut self.feet[index];
            let (raise, has_landed) = foot.update(&stride, &easing);
            let ground = (foot.footing.height_at(foot.place) - root.position.y) * self.strength;
            toes[index] = (to_world.conjugate() * (foot.place - root.position))
                .with_y(toe.y + raise + ground);
            landed |= u16::from(has_landed) << index;
        }
        landed
    }
}

/// Turns the lower body about the root, and the upper body back.
fn turn_hips(rig: &Rig, pose: &mut [Transform], angle: f32) {
    if angle.abs() < 1e-5 {
        return;
    }
    let up_in_parent = |pose: &[Transform], bone: usize| {
        let parent =
            rig.skeleton.parent(bone).map(|parent| rig.skeleton.bone_to_global(pose, parent));
        (parent.map_or(Quat::IDENTITY, |parent| parent.rotation).conjugate() * Vec3::Y).normalize()
    };
    for bone in rig.on_root() {
        let turn = Quat::from_axis_angle(up_in_parent(pose, bone), angle);
        let own = &mut pose[bone];
        (own.translation, own.rotation) = (turn * own.translation, turn * own.rotation);
    }
    if let Some(spine) = rig.spine {
        let back = Quat::from_axis_angle(up_in_parent(pose, spine), -0.8 * angle);
        pose[spine].rotation = back * pose[spine].rotation;
    }
}
