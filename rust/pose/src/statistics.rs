//! Small robust summaries.

use glam::{Quat, Vec3, Vec4};

/// The value below which `share` of them lie.
pub fn percentile(values: impl Iterator<Item = f32>, share: f32) -> Option<f32> {
    let mut values: Vec<f32> = values.collect();
    let place = (values.len().checked_sub(1)? as f32 * share).round() as usize;
    Some(*values.select_nth_unstable_by(place, f32::total_cmp).1)
}

pub fn mean(values: impl Iterator<Item = f32>) -> f32 {
    let (sum, count) =
        values.fold((0.0f64, 0), |(sum, count), value| (sum + f64::from(value), count + 1));
    (sum / f64::from(count.max(1))) as f32
}

pub fn mean_vector(values: impl Iterator<Item = Vec3>) -> Vec3 {
    let (sum, count) = values.fold((Vec3::ZERO, 0), |(sum, count), value| (sum + value, count + 1));
    sum / count.max(1) as f32
}

pub fn mean_rotation(values: impl Iterator<Item = Quat>) -> Quat {
    let add = |sum: Vec4, value: Vec4| if sum.dot(value) < 0.0 { sum - value } else { sum + value };
    Quat::from_vec4(values.map(Vec4::from).fold(Vec4::ZERO, add).normalize_or(Vec4::W))
}

pub fn largest(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(0.0, f32::max)
}

pub fn smallest(values: impl Iterator<Item = f32>) -> f32 {
    values.fold(f32::MAX, f32::min)
}

/// Part by part. Zero when there are none.
pub fn median_vector(values: impl Iterator<Item = Vec3> + Clone) -> Vec3 {
    let median = |part| percentile(values.clone().map(|value| value[part]), 0.5).unwrap_or(0.0);
    Vec3::new(median(0), median(1), median(2))
}

/// The first of the items that cost least.
pub fn cheapest<T>(items: impl Iterator<Item = T>, cost: impl Fn(&T) -> f32) -> Option<T> {
    let costed = items.map(|item| (cost(&item), item));
    costed.min_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}
