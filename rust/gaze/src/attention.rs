//! Choosing what to look at: the most interesting thing in view, for a while, then the next.

use fastrand::Rng;

/// Interest in a thing is whole again after this many dwell times.
const RECOVERY: f32 = 4.0;
/// What is being watched may stray further than a newcomer, by this factor.
pub const LEEWAY: f32 = 1.15;

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub id: i64,
    /// Above 0 to be noticed at all.
    pub priority: f32,
    /// As a share of the furthest that is noticed.
    pub distance: f32,
    /// From straight ahead, as a share of the widest that is noticed.
    pub angle: f32,
}

#[derive(Clone, Copy, Debug)]
struct Dwell {
    id: i64,
    seconds_left: f32,
}

#[derive(Clone, Debug)]
pub struct Attention {
    chance: Rng,
    dwell: Option<Dwell>,
    /// Things lately looked at, with the interest regained in each, from 0 to 1.
    recent: Vec<(i64, f32)>,
}

impl Default for Attention {
    fn default() -> Self {
        Self::new(0)
    }
}

impl Attention {
    pub fn new(seed: u64) -> Self {
        Self { chance: Rng::with_seed(seed.rotate_left(32)), dwell: None, recent: Vec::new() }
    }

    pub fn current(&self) -> Option<i64> {
        self.dwell.map(|dwell| dwell.id)
    }

    pub fn drop_current(&mut self) {
        self.dwell = None;
    }

    /// `is_in_sight` is costly, so it is asked only of those that could win.
    pub fn advance(
        &mut self,
        candidates: &mut Vec<Candidate>,
        delta: f32,
        dwell_time: f32,
        mut is_in_sight: impl FnMut(i64) -> bool,
    ) {
        self.recent.retain_mut(|(_, interest)| {
            *interest += delta / (RECOVERY * dwell_time);
            *interest < 1.0
        });
        let current = self.current();
        let edge = |id| if Some(id) == current { LEEWAY } else { 1.0 };
        candidates
            .retain(|c| c.priority > 0.0 && c.distance <= edge(c.id) && c.angle <= edge(c.id));
        candidates.sort_unstable_by(|a, b| self.appeal(b).total_cmp(&self.appeal(a)));
        let held = candidates.iter().find(|c| Some(c.id) == current).filter(|c| is_in_sight(c.id));
        let seconds_left = self.dwell.map_or(0.0, |dwell| dwell.seconds_left - delta);
        let may_take_over = |other: &&Candidate| match held {
            _ if Some(other.id) == current => false,
            Some(held) if seconds_left > 0.0 => {
                other.priority > held.priority && self.interest(other.id) == 1.0
            }
            _ => true,
        };
        let next = candidates.iter().filter(may_take_over).find(|other| is_in_sight(other.id));
        if let Some(id) = current.filter(|_| next.is_some() && held.is_some()) {
            self.recent.retain(|recent| recent.0 != id);
            self.recent.push((id, 0.0));
        }
        self.dwell = match next {
            Some(next) => {
                let seconds_left = dwell_time * (0.7 + 0.6 * self.chance.f32());
                Some(Dwell { id: next.id, seconds_left })
            }
            None => held.map(|held| Dwell { id: held.id, seconds_left: seconds_left.max(0.0) }),
        };
    }

    fn interest(&self, id: i64) -> f32 {
        self.recent.iter().find(|recent| recent.0 == id).map_or(1.0, |recent| recent.1)
    }

    fn appeal(&self, candidate: &Candidate) -> f32 {
        let placing = (1.0 - 0.6 * candidate.distance) * (1.0 - 0.3 * candidate.angle);
        candidate.priority * placing * self.interest(candidate.id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn thing(id: i64, priority: f32, distance: f32) -> Candidate {
        Candidate { id, priority, distance, angle: 0.0 }
    }

    fn watch(attention: &mut Attention, things: &[Candidate], steps: usize) -> Vec<i64> {
        let step = |_| {
            attention.advance(&mut things.to_vec(), 0.1, 2.0, |id| id != 9);
            attention.current()
        };
        let mut order: Vec<i64> = (0..steps).filter_map(step).collect();
        order.dedup();
        order
    }

    #[test]
    fn the_nearest_comes_first_and_each_has_its_turn() {
        let things = [thing(1, 1.0, 0.8), thing(2, 1.0, 0.2), thing(3, 1.0, 0.5)];
        assert_eq!(watch(&mut Attention::new(1), &things, 90)[..4], [2, 3, 1, 2]);
    }

    #[test]
    fn the_hidden_the_far_and_the_dull_are_never_chosen() {
        let things = [thing(9, 5.0, 0.1), thing(1, 5.0, 1.1), thing(2, f32::NAN, 0.1)];
        assert_eq!(watch(&mut Attention::new(1), &things, 50), [0; 0]);
    }

    #[test]
    fn only_a_higher_priority_interrupts() {
        let mut attention = Attention::new(1);
        let first = thing(1, 1.0, 0.9);
        watch(&mut attention, &[first], 1);
        assert_eq!(watch(&mut attention, &[first, thing(2, 1.0, 0.1)], 2), [1]);
        assert_eq!(watch(&mut attention, &[first, thing(3, 2.0, 0.9)], 2), [3]);
    }
}
