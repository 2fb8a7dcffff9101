//! Playback on a made-up walker: what must hold whatever the clips are.

#[path = "support/walker.rs"]
mod walker;

use glam::{Quat, Vec3};
use mien_motion::play::{Character, Crew, Input, Order, SharedCharacter, Step};
use mien_motion::root::turned;
use std::f32::consts::TAU;
use walker::{DELTA, character, database, wander};

#[test]
fn searching_switching_and_posing_allocate_nothing() {
    let mut character = character(database(Quat::IDENTITY));
    let mut switches = 0;
    let used = allocation_counter::measure(|| switches = wander(&mut character, 2000));
    assert!(switches > 10, "{switches} switches");
    assert_eq!(used.count_total, 0);
}

/// Each character's stored state, after every one has wandered its own way.
fn crowd_states(workers: usize) -> Vec<Vec<u8>> {
    let library = character(database(Quat::IDENTITY)).library().clone();
    let member = |_| SharedCharacter::new(Character::new(library.clone(), 0.0));
    let (crowd, mut crew): (Vec<_>, _) = ((0..70).map(member).collect(), Crew::new(workers));
    for frame in 0..200 {
        let mut round = crew.begin(crowd.len());
        for (index, member) in crowd.iter().enumerate() {
            let velocity = turned(Vec3::Z, (index + frame / 60) as f32) * (index % 3) as f32;
            let input = Input { velocity, desired_velocity: velocity, ..Input::default() };
            let step = Step { delta: DELTA, moved: velocity * DELTA, ground_turn: 0.0 };
            member.lock().order = Some(Order { input, step, turn: 0.0, plans: frame % 6 == 0 });
            round.hand_over(member);
        }
    }
    crowd.iter().map(|member| member.lock().state().to_bytes(&())).collect()
}

#[test]
fn a_crowd_does_not_depend_on_the_number_of_threads() {
    let alone = crowd_states(0);
    assert!(alone[1] != alone[2]);
    assert!(alone == crowd_states(1) && alone == crowd_states(5));
}

#[test]
fn a_character_takes_a_few_kilobytes() {
    let library = character(database(Quat::IDENTITY)).library().clone();
    let used = allocation_counter::measure(|| drop(Character::new(library, 0.0)));
    assert!((1000..6000).contains(&used.bytes_max), "{} bytes for 10 bones", used.bytes_max);
}

#[test]
fn a_bake_does_not_depend_on_the_number_of_threads() {
    let bake_on = |threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let mut database = pool.install(|| database(Quat::IDENTITY));
        database.report.seconds = 0.0;
        database.to_bytes()
    };
    assert!(bake_on(1) == bake_on(5));
}

#[test]
fn any_up_and_forward_give_the_same_features() {
    let plain = database(Quat::IDENTITY);
    assert!(plain.report.clips.iter().filter(|clip| clip.velocity.z > 0.5).count() == 2);
    let quarter = TAU / 4.0;
    for basis in [
        Quat::from_rotation_x(quarter),
        Quat::from_rotation_y(2.0 * quarter),
        Quat::from_rotation_y(quarter),
    ] {
        let other = database(basis);
        assert!((other.rig.to_character.rotation * basis).angle_between(Quat::IDENTITY) < 0.01);
        for (row, column) in (0..180).flat_map(|row| (0..27).map(move |column| (row, column))) {
            let gap = other.table.measured(row, column) - plain.table.measured(row, column);
            assert!(gap.abs() < 0.01, "row {row}, column {column}: {gap}");
        }
    }
}

#[test]
fn an_hour_of_play_stays_finite_and_on_the_body() {
    let mut character = character(database(Quat::IDENTITY));
    wander(&mut character, 216_000);
    assert!(character.root().position.with_y(0.0).length() <= 0.1501);
    assert!(character.pose().iter().all(|bone| bone.is_finite() && bone.rotation.is_normalized()));
}
