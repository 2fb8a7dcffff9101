//! The nodes that a clip's tracks name: which is the skeleton, and which carry it.

use crate::host::ToCore;
use crate::host::descendants;
use crate::rig::{lineage, model_root};
use godot::classes::animation::TrackType;
use godot::classes::{Animation, Skeleton3D};
use godot::prelude::*;
use mien_motion::node_names::NodeNames;
use mien_motion::source::BoneTrack;
use mien_pose::Transform;

/// A node's motion is read at this rate.
const SAMPLE_RATE: f32 = 60.0; // Hz
const MOST_SAMPLES: f32 = 1e6;

/// A skeleton's surroundings, read once so that its node need not be kept.
#[derive(Clone, Default)]
pub struct Surroundings {
    pub names: NodeNames,
    /// Of the skeleton, then of each node above it.
    transforms: Vec<Transform3D>,
}

/// A track's node, from the last name back, without the sign of a unique name.
pub fn node_names(path: &NodePath) -> Vec<String> {
    let names = (0..path.get_name_count()).rev().map(|at| path.get_name(at).to_string());
    names.filter(|name| name != ".").map(|name| name.trim_start_matches('%').to_owned()).collect()
}

impl Surroundings {
    pub fn of(skeleton: &Gd<Skeleton3D>) -> Self {
        let names =
            |node: &Gd<Skeleton3D>| lineage(node).map(|node| node.get_name().to_string()).collect();
        let all =
            model_root(skeleton).map(|root| descendants::<Skeleton3D>(&root)).unwrap_or_default();
        let others = all.iter().filter(|other| *other != skeleton).map(names).collect();
        let transforms = lineage(skeleton).map(|node| node.get_transform()).collect();
        Self { names: NodeNames { lineage: names(skeleton), others }, transforms }
    }

    /// How the tracks of the skeleton's node and those above it move the skeleton from where it
    /// starts. `skeleton` is what the clip calls it. None when they do not.
    pub fn node_motion(&self, animation: &Gd<Animation>, skeleton: &[String]) -> Option<BoneTrack> {
        let depth_of = |track: i32| {
            let names = node_names(&animation.track_get_path(track));
            let by_path = skeleton.ends_with(&names).then(|| skeleton.len() - names.len());
            by_path.or_else(|| {
                (0..self.transforms.len()).find(|&depth| self.names.leads_to(&names, depth))
            })
        };
        let moves = |&track: &i32| {
            animation.track_is_enabled(track)
                && animation.track_get_key_count(track) > 1
                && pose_node(animation, track, 0.0, &mut Transform::default()).is_some()
        };
        let tracks = (0..animation.get_track_count()).filter(moves);
        let tracks: Vec<(usize, i32)> =
            tracks.filter_map(|track| Some((depth_of(track)?, track))).collect();
        let highest = tracks.iter().map(|track| track.0).max()?;
        let placed = |time: f32| {
            (0..=highest).fold(Transform::IDENTITY, |below, depth| {
                let mut node =
                    self.transforms.get(depth).map_or(Transform::IDENTITY, |node| node.to_core());
                for &(_, track) in tracks.iter().filter(|track| track.0 == depth) {
                    pose_node(animation, track, time.into(), &mut node);
                }
                node * below
            })
        };
        // A loop's very end would wrap round to its start.
        let length = animation.get_length() * 0.99999;
        let steps = (length * SAMPLE_RATE).ceil().clamp(1.0, MOST_SAMPLES);
        let times: Vec<f32> =
            (0..=steps as usize).map(|step| length * step as f32 / steps).collect();
        let start = placed(0.0);
        let poses: Vec<Transform> =
            times.iter().map(|&time| start.to_local(&placed(time))).collect();
        BoneTrack::through(times, &poses)
    }
}

/// Applies a track of a node's position or rotation. None for any other track.
fn pose_node(animation: &Gd<Animation>, track: i32, time: f64, node: &mut Transform) -> Option<()> {
    let property = property_of(&animation.track_get_path(track));
    let value = || animation.value_track_interpolate(track, time);
    match (animation.track_get_type(track), property.as_str()) {
        (TrackType::POSITION_3D, "") => {
            node.translation = animation.position_track_interpolate(track, time).to_core()
        }
        (TrackType::ROTATION_3D, "") => {
            node.rotation = animation.rotation_track_interpolate(track, time).to_core()
        }
        (TrackType::VALUE, "position") => {
            node.translation = value().try_to::<Vector3>().ok()?.to_core()
        }
        (TrackType::VALUE, "quaternion") => {
            node.rotation = value().try_to::<Quaternion>().ok()?.to_core()
        }
        (TrackType::VALUE, "rotation") => {
            let angles = value().try_to::<Vector3>().ok()?;
            node.rotation =
                glam::Quat::from_euler(glam::EulerRot::YXZ, angles.y, angles.x, angles.z);
        }
        _ => return None,
    }
    Some(())
}

/// The bone or the property that a track names. The engine logs an error if asked of an empty path.
pub fn property_of(path: &NodePath) -> String {
    if path.is_empty() { String::new() } else { path.get_concatenated_subnames().to_string() }
}
