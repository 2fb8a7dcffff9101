//! From the node's properties, which a script may set to anything, to values the solver can trust.

use super::attention::Senses;
use super::body::Choices;
use super::controller::LookAtController;
use super::frame::State;
use crate::convert::ToCore;
use crate::setting::bounded;
use glam::Vec3;
use godot::init::is_editor_hint;
use godot::prelude::*;
use mien_gaze::{EyeDrive, Limits, Part, RearZone, Settings};

/// The share of the speed limit at which a tree is steered. The rest is room for the tilt of its
/// poses, and for making up the frame that it loses when a target leaps.
const TREE_PACE: f32 = 0.85;

fn radians(degrees: f32, most: f32) -> f32 {
    bounded(degrees, 0.0, most).to_radians()
}

/// A frame's copy of the node's settings.
#[derive(Default)]
pub struct Tuning {
    /// Its `eye_drive` is left to [`State::settings`], as that depends on the rig.
    solver: Settings,
    eye_mode: i32,
    pub is_blend_space: bool,
    pub max_head_speed: f32,
    pub full_shape_angle: f32,
    eye_offset: Vec3,
    character_height: f32,
    pub position_parameter: StringName,
    pub amount_parameter: StringName,
}

impl Tuning {
    /// In metres: from the head's joint, or from the feet when there is no head.
    pub fn eye_place(&self, has_head: bool) -> Vec3 {
        self.eye_offset + if has_head { Vec3::ZERO } else { Vec3::Y * self.character_height }
    }
}

impl State {
    pub fn settings(&self) -> Settings {
        let has_bones = self.body.as_ref().is_some_and(|body| body.rig.has_eyes());
        let eye_drive = match self.tuning.eye_mode {
            LookAtController::EYES_NONE => EyeDrive::Still,
            LookAtController::EYES_AUTO if has_bones => EyeDrive::Bones,
            _ if self.shapes.can_look() => EyeDrive::Shapes,
            _ => EyeDrive::Still,
        };
        Settings { eye_drive, ..self.tuning.solver }
    }
}

impl LookAtController {
    pub(super) fn tuning(&self) -> Tuning {
        let eye_offset = self.eye_offset.to_core();
        Tuning {
            solver: self.solver_settings(),
            eye_mode: *self.eye_mode,
            is_blend_space: *self.mode == Self::MODE_BLEND_SPACE,
            max_head_speed: radians(*self.max_head_speed, 1e6),
            full_shape_angle: bounded(*self.eye_shape_angle, 1.0, 90.0).to_radians(),
            eye_offset: if eye_offset.length() < 1e4 { eye_offset } else { Vec3::ZERO },
            character_height: bounded(*self.character_height, 0.0, 1e4),
            position_parameter: self.blend_position_parameter.clone(),
            amount_parameter: self.blend_amount_parameter.clone(),
        }
    }

    /// The editor previews with bones in both modes, as a tree's parameters and pose are saved.
    fn drives_tree(&self) -> bool {
        *self.mode == Self::MODE_BLEND_SPACE && !is_editor_hint()
    }

    fn solver_settings(&self) -> Settings {
        let part = |weight, limit| Part {
            weight: bounded(weight, 0.0, 1e3),
            limit: radians(limit, 180.0),
        };
        let is_playing = !is_editor_hint();
        let spine_weight =
            if *self.mode == Self::MODE_BLEND_SPACE { 0.0 } else { *self.spine_weight };
        Settings {
            turn_rate: bounded(*self.head_turn_speed, 1e-3, 1e3),
            max_speed: radians(*self.max_head_speed, 1e6)
                * if self.drives_tree() { TREE_PACE } else { 1.0 },
            limits: Limits {
                yaw: radians(*self.yaw_limit, 170.0),
                up: radians(*self.pitch_limit_up, 90.0),
                down: radians(*self.pitch_limit_down, 90.0),
            },
            rear: RearZone {
                start: radians(*self.rear_zone_start, 360.0),
                end: radians(*self.rear_zone_end, 360.0),
                overhead: radians(*self.rear_zone_overhead, 90.0),
                hysteresis: radians(*self.rear_zone_hysteresis, 45.0),
            },
            parts: [
                part(spine_weight, *self.spine_limit),
                part(*self.neck_weight, *self.neck_limit),
                part(*self.head_weight, *self.head_limit),
            ],
            turns_bones: !self.drives_tree(),
            eye_drive: EyeDrive::Still,
            eye_limits: Limits {
                yaw: radians(*self.eye_yaw_limit, 90.0),
                up: radians(*self.eye_pitch_limit_up, 80.0),
                down: radians(*self.eye_pitch_limit_down, 80.0),
            },
            lids_follow: *self.lids_follow_eyes,
            blinks_per_second: f32::from(*self.blink_enabled && is_playing)
                * bounded(*self.blink_rate / 60.0, 0.0, 1.5),
            glance_angle: f32::from(*self.glance_enabled && is_playing)
                * radians(*self.glance_angle, 90.0),
            body_turn_angle: radians(*self.body_turn_angle, 180.0),
            body_turn_delay: bounded(*self.body_turn_delay, 0.0, 1e6),
        }
    }

    pub(super) fn choices(&self) -> Choices {
        let turn =
            if self.additional_rotation.is_finite() { self.additional_rotation } else { 0.0 };
        Choices {
            head: self.head_bone.to_string(),
            neck: self.neck_bone.to_string(),
            spine: self.spine_bone.to_string(),
            eyes: [self.left_eye_bone.to_string(), self.right_eye_bone.to_string()],
            up: self.up_axis.to_core().try_normalize(),
            forward: self.forward_axis.to_core().try_normalize(),
            turn: (turn % 360.0).to_radians(),
        }
    }

    pub(super) fn senses(&self) -> Senses {
        Senses {
            group: self.attention_group.clone(),
            distance: bounded(self.attention_distance, 0.0, 1e9),
            half_angle: radians(self.attention_field_of_view, 360.0) / 2.0,
            dwell_time: bounded(self.attention_dwell_time, 0.05, 1e6),
            mask: self.attention_collision_mask as u32,
        }
    }
}
