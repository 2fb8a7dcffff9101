//! Clips as they come from the engine, with the user's settings: the input of the bake.

use glam::{Quat, Vec3};
use mien_pose::Transform;

/// Linearly interpolated keys in order of time.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Keys<T> {
    pub times: Vec<f32>,
    pub values: Vec<T>,
}

/// One bone's keys, relative to its parent. A part with no keys stays at rest.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct BoneTrack {
    pub bone: usize,
    pub translation: Keys<Vec3>,
    pub rotation: Keys<Quat>,
    pub scale: Keys<Vec3>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Marker {
    pub name: String,
    pub time: f32,
}

/// A moment at which the engine is to do something, such as play a sound.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cue {
    pub time: f32,
    /// The engine's own number for what to do.
    pub id: u32,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct ClipRange {
    pub start: f32,
    pub end: f32,
    pub tags: Vec<String>,
    pub excluded: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClipSettings {
    /// None leaves it to the bake.
    pub looping: Option<bool>,
    /// None follows the library.
    pub mirror: Option<bool>,
    /// A factor on the rate of playback.
    pub speed: f32,
    /// An in-place loop's travel in skeleton units a second: X to its left, Z forward.
    pub ground_velocity: Option<Vec3>,
    pub cost_bias: f32,
    pub is_action: bool,
    pub tags: Vec<String>,
    pub ranges: Vec<ClipRange>,
}

impl Default for ClipSettings {
    fn default() -> Self {
        Self {
            looping: None,
            mirror: None,
            speed: 1.0,
            ground_velocity: None,
            cost_bias: 0.0,
            is_action: false,
            tags: Vec::new(),
            ranges: Vec::new(),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct SourceClip {
    pub name: String,
    pub length: f32,
    /// Whether the file itself says that it loops.
    pub marked_looping: bool,
    pub tracks: Vec<BoneTrack>,
    pub markers: Vec<Marker>,
    pub cues: Vec<Cue>,
    pub settings: ClipSettings,
    /// The user asked for this clip, so it is baked even if it does not look like locomotion.
    pub is_chosen: bool,
}

impl<T: Copy> Keys<T> {
    /// `cursor` remembers the last key used, which makes sampling in order cheap.
    fn sample(&self, time: f32, cursor: &mut usize, mix: impl Fn(T, T, f32) -> T) -> Option<T> {
        if *self.times.get(*cursor)? > time {
            *cursor = 0;
        }
        while self.times.get(*cursor + 1).is_some_and(|&next| next <= time) {
            *cursor += 1;
        }
        let (start, value) = (self.times[*cursor], self.values[*cursor]);
        Some(match self.times.get(*cursor + 1) {
            Some(end) if time > start => {
                mix(value, self.values[*cursor + 1], (time - start) / (end - start))
            }
            _ => value,
        })
    }

    fn first_bad_time(&self, is_good: impl Fn(T) -> bool) -> Option<f32> {
        let mut keys = self.times.iter().zip(&self.values);
        keys.find(|&(time, &value)| !time.is_finite() || !is_good(value)).map(|key| *key.0)
    }
}

impl SourceClip {
    /// The local poses at `times`, one after another.
    pub fn sample(&self, rest: &[Transform], times: &[f32]) -> Vec<Transform> {
        let mut poses = rest.repeat(times.len());
        let mut cursors = vec![[0; 3]; self.tracks.len()];
        for (pose, &time) in poses.chunks_mut(rest.len()).zip(times) {
            for (track, [first, second, third]) in self.tracks.iter().zip(&mut cursors) {
                let bone = &mut pose[track.bone];
                let rotation = track.rotation.sample(time, first, Quat::slerp);
                bone.rotation = rotation.map_or(bone.rotation, Quat::normalize);
                let translation = track.translation.sample(time, second, Vec3::lerp);
                bone.translation = translation.unwrap_or(bone.translation);
                bone.scale = track.scale.sample(time, third, Vec3::lerp).unwrap_or(bone.scale);
            }
        }
        poses
    }

    /// The bone and time of a key that is not a usable number.
    pub fn first_bad_key(&self) -> Option<(usize, f32)> {
        let is_sane = |vector: Vec3| vector.length_squared() < 1e18;
        let is_rotation = |rotation: Quat| (0.25..4.0).contains(&rotation.length_squared());
        self.tracks.iter().find_map(|track| {
            let time = (track.translation.first_bad_time(is_sane))
                .or_else(|| track.rotation.first_bad_time(is_rotation))
                .or_else(|| track.scale.first_bad_time(is_sane))?;
            Some((track.bone, time))
        })
    }
}
