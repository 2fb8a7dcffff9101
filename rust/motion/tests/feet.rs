//! Foot locking, on the generated mannequin.

#[path = "support/mannequin.rs"]
mod mannequin;

use glam::Vec3;
use mannequin::{FULL, LOOPS, go, stand};
use mien_motion::pipeline::{Hit, Level};
use mien_motion::root::turned;
use mien_motion::trial::{Course, Moment, figures};

/// Walks, runs, turns and stops.
fn wander(course: &mut Course) -> Vec<Moment> {
    let command =
        |leg: usize| go(turned(Vec3::Z, leg as f32 * 2.4) * [1.1, 3.0, 0.0, 2.0][leg % 4], 2.5);
    (0..12).flat_map(|leg| course.follow(command(leg))).collect()
}

#[test]
fn locking_takes_out_most_of_the_slide() {
    for (library, most) in [(&*FULL, 0.065), (&*LOOPS, 0.043)] {
        let [free, locked] = [false, true].map(|lock_feet| {
            let mut course = Course::new(library.clone());
            course.character().settings.lock_feet = lock_feet;
            figures(&wander(&mut course))
        });
        assert!(
            locked.slide < most && locked.slide < 0.3 * free.slide,
            "{locked:?} against {free:?}"
        );
        assert!(locked.lowest_toe > -0.005, "{locked:?}");
    }
}

#[test]
fn a_character_that_has_stopped_keeps_its_feet_still() {
    let mut course = Course::new(FULL.clone());
    course.follow(go(Vec3::X * 3.0, 2.0));
    course.follow(stand(4.0));
    let waited = course.follow(stand(10.0));
    for moment in &waited {
        assert!((0..2).all(|foot| moment.toes[foot].distance(waited[0].toes[foot]) < 0.005));
    }
}

#[test]
fn footsteps_alternate_at_the_pace_of_the_walk() {
    let mut course = Course::new(LOOPS.clone());
    course.follow(go(Vec3::Z * 1.4, 2.0));
    let walked = course.follow(go(Vec3::Z * 1.4, 10.0));
    let steps: Vec<u16> =
        walked.iter().map(|moment| moment.events.footsteps).filter(|feet| *feet != 0).collect();
    assert!((18..=21).contains(&steps.len()), "{} steps", steps.len());
    assert!(steps.windows(2).all(|pair| pair[0] ^ pair[1] == 0b11));
}

/// Ground whose height is a function of the place. It stops no body.
struct Terrain(fn(Vec3) -> f32);

impl Level for Terrain {
    fn ground(&mut self, from: Vec3, depth: f32) -> Option<Hit> {
        let height = self.0(from);
        let slope = |way: Vec3| {
            Some((self.0(from + way * 0.001) - height) / 0.001).filter(|slope| slope.abs() < 2.0)
        };
        let [x, z] = [Vec3::X, Vec3::Z].map(|way| slope(way).unwrap_or(0.0));
        let hit = Hit { point: from.with_y(height), normal: Vec3::new(-x, 1.0, -z).normalize() };
        (0.0..=depth).contains(&(from.y - height)).then_some(hit)
    }

    fn sweep(&mut self, _from: Vec3, _motion: Vec3) -> Option<Hit> {
        None
    }
}

#[test]
fn each_foot_stands_on_its_own_ground() {
    let grounds: [fn(Vec3) -> f32; 3] = [
        |place| 0.35 * place.x,
        |place| -0.3 * place.z,
        |place| if place.x > 0.05 { 0.15 } else { 0.0 },
    ];
    for (number, height) in grounds.into_iter().enumerate() {
        let mut course = Course::new(LOOPS.clone());
        course.level = Box::new(Terrain(height));
        let stood = course.follow(stand(2.0));
        for toe in &stood.last().unwrap().toes {
            assert!((toe.y - height(*toe)).abs() < 0.01, "{toe} on ground {number}");
        }
    }
}

#[test]
fn feet_are_planted_on_the_way_up_a_slope() {
    let (mut course, height) = (Course::new(LOOPS.clone()), |place: Vec3| 0.3 * place.z);
    course.level = Box::new(Terrain(height));
    course.follow(go(Vec3::Z * 1.2, 2.0));
    let mut climbed = course.follow(go(Vec3::Z * 1.2, 6.0));
    climbed.iter_mut().flat_map(|moment| &mut moment.toes).for_each(|toe| toe.y -= height(*toe));
    let found = figures(&climbed);
    assert!(found.slide < 0.04 && found.lowest_toe > -0.01 && found.planted > 0.85, "{found:?}");
}
