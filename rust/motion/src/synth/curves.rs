//! The easing curves that generated motion is drawn with.

use std::f32::consts::PI;

/// 0 at `from` and 1 at `to`, which may be the lower.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let share = ((value - from) / (to - from)).clamp(0.0, 1.0);
    share * share * (3.0 - 2.0 * share)
}

/// 1 at 0, falling smoothly to 0 at -1 and 1.
pub fn bell(offset: f32) -> f32 {
    if offset.abs() < 1.0 { 0.5 + 0.5 * (PI * offset).cos() } else { 0.0 }
}
