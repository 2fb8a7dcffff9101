//! What a bake must not depend on.

#[path = "support/walker.rs"]
mod walker;

use glam::Quat;
use std::f32::consts::TAU;
use walker::database;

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
