//! The course and the bake's trial, on a made-up walker.

#[path = "support/walker.rs"]
mod walker;

use glam::{Quat, Vec3};
use mien_motion::bake::{BakeInput, Progress};
use mien_motion::data::{Database, Fault, Trial, Verdict};
use mien_motion::library::Library;
use mien_motion::trial::{Command, Course, figures};
use std::sync::Arc;

fn baked(change: impl FnOnce(&mut BakeInput)) -> Library {
    let mut input = walker::input(Quat::IDENTITY);
    change(&mut input);
    input.bake(&Progress::default()).unwrap().finish().unwrap()
}

fn trial(change: impl FnOnce(&mut BakeInput)) -> Trial {
    baked(change).database.report.trial.clone().unwrap()
}

#[test]
fn a_good_bake_stands_in_its_idle_and_goes_in_each_gait() {
    let found = trial(|_| {});
    let gaits: Vec<&str> = found.gaits.iter().map(|gait| gait.clip.as_str()).collect();
    assert_eq!((&found.fault, found.idle.as_str(), gaits), (&None, "stand", vec!["slow", "fast"]));
}

#[test]
fn a_fault_is_named_and_is_stored() {
    let library = baked(|input| input.clips.truncate(1));
    let loaded = Database::from_bytes(&library.database.to_bytes()).unwrap();
    assert_eq!(loaded.report.trial, library.database.report.trial);
    assert_eq!(loaded.report.trial.unwrap().fault, Some(Fault::NothingTravels));
}

#[test]
fn a_wrong_speed_shows_as_slide() {
    let found = trial(|input| input.clips[2].settings.ground_velocity = Some(Vec3::Z * 6.0));
    assert!(
        matches!(&found.fault, Some(Fault::FeetSlide { clip, .. }) if clip == "fast"),
        "{found:?}"
    );
}

#[test]
fn the_figures_tell_a_walk_from_a_speed_that_no_clip_reaches() {
    let library = Arc::new(baked(|_| {}));
    let walk = library.database.report.trial.as_ref().unwrap().gaits[0].speed;
    let at = |speed: f32| {
        let command = Command { velocity: Vec3::X * speed, seconds: 6.0, ..Command::default() };
        let mut course = Course::new(library.clone());
        course.follow(command);
        figures(&course.follow(command))
    };
    let (walking, racing) = (at(walk), at(10.0 * walk));
    assert!(walking.slide < 0.1 * walk && racing.slide > 2.0 * walk, "{walking:?} {racing:?}");
    assert!((walking.cadence - 2.0).abs() < 0.3, "two steps in a cycle of a second: {walking:?}");
    assert!(walking.facing_error < 0.05 && walking.command_error < 0.01, "{walking:?}");
}

/// Its toes and the scene say +Z, by a little, and its nameless gaits go the other way.
#[test]
fn the_trial_chooses_between_two_plausible_fronts() {
    let reversed = |input: &mut BakeInput| {
        let tracks = input.clips.iter_mut().flat_map(|clip| &mut clip.tracks);
        tracks.flat_map(|track| &mut track.rotation.values).for_each(|key| *key = key.inverse());
    };
    let as_it_looks = trial(|input| {
        reversed(input);
        input.options.rig.forward = Some(Vec3::Z);
    });
    assert_eq!(as_it_looks.verdict(), Verdict::Broken, "{as_it_looks:?}");
    let chosen = trial(reversed);
    assert_eq!(chosen.verdict(), Verdict::Good, "{chosen:?}");
}
