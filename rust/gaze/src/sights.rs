//! The things that can be looked at, sorted so that each of a crowd finds those near it quickly.

use glam::Vec3;

/// A character weighs no more ordinary sights than this at a time, and as many of higher priority.
const MOST_NOTICED: usize = 24;
pub const USUAL_PRIORITY: f32 = 1.0;

#[derive(Clone, Copy, Debug)]
pub struct Sight {
    pub id: i64,
    pub position: Vec3,
    pub priority: f32,
}

/// The part of the world that a character notices.
pub struct Cone {
    pub origin: Vec3,
    /// A unit vector.
    pub facing: Vec3,
    pub length: f32,
    pub half_angle: f32,
}

/// Each half is a k-d tree laid out in place: its middle sight splits the rest along one axis.
#[derive(Default)]
pub struct Sights {
    ordinary: Vec<Sight>,
    notable: Vec<Sight>,
}

impl Sights {
    pub fn replace(&mut self, sights: impl Iterator<Item = Sight>) {
        self.ordinary.clear();
        self.notable.clear();
        for sight in sights.filter(|sight| sight.priority > 0.0 && sight.position.is_finite()) {
            if sight.priority > USUAL_PRIORITY { &mut self.notable } else { &mut self.ordinary }
                .push(sight);
        }
        arrange(&mut self.ordinary, 0);
        arrange(&mut self.notable, 0);
    }

    /// Gives `notice` the nearest in the cone, in no order. Returns how many were looked at to find them.
    pub fn nearest_in(&self, cone: &Cone, mut notice: impl FnMut(Sight)) -> usize {
        let mut looked_at = 0;
        for tree in [&self.ordinary, &self.notable] {
            let mut search = Search {
                cone,
                least_cosine: cone.half_angle.cos(),
                found: [None; MOST_NOTICED],
                looked_at,
            };
            search.visit(tree, 0);
            search.found.iter().flatten().for_each(|found| notice(*found.1));
            looked_at = search.looked_at;
        }
        looked_at
    }
}

/// Crowds spread over the ground, so the splits are along X and Z in turn.
fn coordinate(position: Vec3, depth: usize) -> f32 {
    if depth.is_multiple_of(2) { position.x } else { position.z }
}

fn arrange(sights: &mut [Sight], depth: usize) {
    if sights.len() > 1 {
        let order = |a: &Sight, b: &Sight| {
            coordinate(a.position, depth).total_cmp(&coordinate(b.position, depth))
        };
        let (below, _, above) = sights.select_nth_unstable_by(sights.len() / 2, order);
        arrange(below, depth + 1);
        arrange(above, depth + 1);
    }
}

struct Search<'a> {
    cone: &'a Cone,
    least_cosine: f32,
    /// With their distances, the nearest first.
    found: [Option<(f32, &'a Sight)>; MOST_NOTICED],
    looked_at: usize,
}

impl<'a> Search<'a> {
    fn reach(&self) -> f32 {
        self.found[MOST_NOTICED - 1].map_or(self.cone.length, |furthest| furthest.0)
    }

    fn visit(&mut self, tree: &'a [Sight], depth: usize) {
        let (below, rest) = tree.split_at(tree.len() / 2);
        let Some((sight, above)) = rest.split_first() else { return };
        let offset = sight.position - self.cone.origin;
        let (distance, across) = (offset.length(), coordinate(offset, depth));
        self.looked_at += 1;
        if distance <= self.reach() && offset.dot(self.cone.facing) >= self.least_cosine * distance
        {
            let is_nearer =
                |found: &Option<(f32, _)>| found.is_some_and(|found| found.0 < distance);
            let place = self.found.partition_point(is_nearer);
            self.found[place..].rotate_right(1);
            self.found[place] = Some((distance, sight));
        }
        let (near, far) = if across > 0.0 { (below, above) } else { (above, below) };
        self.visit(near, depth + 1);
        if across.abs() <= self.reach() {
            self.visit(far, depth + 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn scattered(count: i64) -> (Vec<Sight>, Sights) {
        let (mut random, mut sights) = (fastrand::Rng::with_seed(1), Sights::default());
        let mut place =
            || Vec3::new(random.f32() - 0.5, random.f32() * 0.1, random.f32() - 0.5) * 16.0;
        let all: Vec<Sight> =
            (0..count).map(|id| Sight { id, position: place(), priority: 1.0 }).collect();
        sights.replace(all.iter().copied());
        (all, sights)
    }

    fn cone(origin: Vec3) -> Cone {
        Cone { origin, facing: Vec3::Z, length: 10.0, half_angle: 1.2 }
    }

    #[test]
    fn it_finds_what_a_plain_scan_finds() {
        for count in [0, 1, 30, 500] {
            let (mut all, sights) = scattered(count);
            for origin in [Vec3::ZERO, Vec3::new(7.0, 1.0, 6.0), Vec3::NEG_Z * 15.0] {
                let offset = |sight: &Sight| sight.position - origin;
                all.sort_by(|a, b| offset(a).length().total_cmp(&offset(b).length()));
                let seen = all.iter().filter(|sight| {
                    offset(sight).length() <= 10.0 && offset(sight).angle_between(Vec3::Z) <= 1.2
                });
                let mut found = Vec::new();
                sights.nearest_in(&cone(origin), |sight| found.push(sight.id));
                assert_eq!(
                    found,
                    seen.take(MOST_NOTICED).map(|sight| sight.id).collect::<Vec<_>>()
                );
            }
        }
    }

    #[test]
    fn a_far_sight_of_high_priority_is_found_among_many() {
        let (all, mut sights) = scattered(1000);
        sights.replace(all.into_iter().chain([Sight {
            id: -1,
            position: Vec3::Z * 9.5,
            priority: 2.0,
        }]));
        let mut is_found = false;
        sights.nearest_in(&cone(Vec3::ZERO), |sight| is_found |= sight.id == -1);
        assert!(is_found);
    }

    #[test]
    fn ten_times_the_crowd_in_the_same_square_is_little_more_work_for_each() {
        let [few, many] = [300, 3000].map(|count| {
            let (all, sights) = scattered(count);
            let flat = |sight: &Sight| sights.nearest_in(&cone(sight.position), drop);
            all.iter().map(flat).sum::<usize>() / all.len()
        });
        assert!(many < 3 * few, "{few} and {many}");
    }
}
