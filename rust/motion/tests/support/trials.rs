//! What is done with foreign bytes, by the tests and by the fuzz targets alike. Each trial tells
//! whether the bytes were accepted, and panics if they then do harm.
#![allow(dead_code, reason = "each fuzz target uses a part")]

use glam::Vec3;
use mien_motion::bvh::{Capture, FirstFrame, Options, Take, UpAxis};
use mien_motion::data::Database;
use mien_motion::inspect::{self, Coverage, Demand, FrameMap};
use mien_motion::library::Library;
use mien_motion::play::{
    ActionRequest, Character, Controller, Hit, Input, Level, Springs, State, Step,
};
use mien_motion::root::{Root, turned};
use mien_motion::store::{Format, LIBRARY_FORMAT, STATE_FORMAT};
use mien_pose::Transform;
use std::sync::Arc;

const DELTA: f32 = 0.05;

/// A slope, with a wall a little way ahead.
struct Hillside;

impl Level for Hillside {
    fn ground(&mut self, from: Vec3, _depth: f32) -> Option<Hit> {
        let normal = Vec3::new(-0.2, 1.0, 0.0).normalize();
        Some(Hit { point: from.with_y(0.2 * from.x), normal })
    }

    fn sweep(&mut self, from: Vec3, motion: Vec3) -> Option<Hit> {
        ((from + motion).z > 0.6).then_some(Hit { point: from, normal: Vec3::NEG_Z })
    }
}

/// Stands, walks, turns, falls and acts, in 24 steps.
pub fn exercise(character: &mut Character, steps: usize) {
    let (mut body, mut input) = (Controller::default(), Input { gravity: 9.8, ..Input::default() });
    for step in 0..steps {
        input.desired_velocity = turned(Vec3::Z, step as f32 * 0.4) * (step / 4 % 3) as f32;
        input.is_airborne = step / 2 == 6;
        let moved = body.advance(input.desired_velocity, input.settings.springs, DELTA);
        input.velocity = moved / DELTA;
        if step == 17 {
            let target = Some(Root { position: Vec3::X, yaw: 1.0 });
            let _ = character.play_action(&ActionRequest { tag: 1, target, marker: None });
        }
        if character.search_need(&input, DELTA).is_some() {
            character.plan(&input, Some(&mut Hillside));
        }
        character.look_at_ground(&mut Hillside, moved);
        let events = character.step(&input, &Step { delta: DELTA, moved, ground_turn: 0.0 });
        if events.switched_from.is_some() {
            character.explain(&events, 2);
            character.matched_future().for_each(drop);
        }
        assert!(character.pose().iter().all(Transform::is_finite), "the pose at step {step}");
        assert!(character.root().is_finite(), "the root at step {step}");
    }
}

/// With a good header, for the first version if the bytes claim that and otherwise for the present.
fn resealed(format: Format, bytes: &[u8]) -> Vec<u8> {
    let version = if bytes.get(4) == Some(&1) { 1 } else { format.version };
    Format { version, ..format }.seal(bytes.to_vec())
}

pub fn load(bytes: &[u8]) -> Option<Arc<Library>> {
    let database = Database::from_bytes(&resealed(LIBRARY_FORMAT, bytes)).ok()?;
    Some(Arc::new(Library::new(Arc::new(database), &[])))
}

/// Makes the header good, loads the library, shows it as the dock does, and plays it.
pub fn library(bytes: &[u8]) -> bool {
    let Some(library) = load(bytes) else { return false };
    inspect::columns(&library, 1.0);
    FrameMap::of(&library).grid(8);
    let demand = Demand { speeds: [1.4, 3.5], springs: Springs::default() };
    Coverage::of(&library, 1.0).gaps(&demand);
    let mut character = Character::new(library.clone(), 0.0);
    exercise(&mut character, 24);
    character.swap_library(library, &Input::default());
    true
}

/// Makes the header good, restores the state, and plays on.
pub fn state(library: &Arc<Library>, bytes: &[u8]) -> bool {
    let mut character = Character::new(library.clone(), 0.0);
    let decoded = State::from_bytes(&resealed(STATE_FORMAT, bytes));
    let is_restored = decoded.is_ok_and(|(state, ())| character.restore(state).is_ok());
    if is_restored {
        exercise(&mut character, 24);
    }
    is_restored
}

/// Parses the file, and makes its take with each choice of the importer's.
pub fn bvh(bytes: &[u8]) -> bool {
    let Ok(capture) = Capture::parse(bytes) else { return false };
    for (up_axis, first_frame) in [
        (UpAxis::Automatic, FirstFrame::Automatic),
        (UpAxis::Y, FirstFrame::Motion),
        (UpAxis::Z, FirstFrame::RestPose),
    ] {
        let take = Take::new(&capture, &Options { metres_per_unit: None, up_axis, first_frame });
        assert!(take.frame_count > 0);
        for (index, bone) in take.bones.iter().enumerate() {
            assert!(bone.rest.is_finite() && bone.parent.is_none_or(|parent| parent < index));
            assert!(!bone.name.is_empty() && !bone.name.contains([':', '/']));
            assert!(bone.positions.iter().all(|key| key.is_finite()));
            assert!(bone.rotations.iter().all(|key| key.is_normalized()));
            let counts = [bone.positions.len(), bone.rotations.len()];
            assert!(counts.iter().all(|count| [0, take.frame_count].contains(count)));
        }
    }
    true
}
