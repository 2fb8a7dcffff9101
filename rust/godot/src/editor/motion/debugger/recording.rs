//! The searches that a game has sent.

use crate::motion::debug::protocol::{Legend, Search};
use std::collections::VecDeque;

/// About half an hour, at the usual rate of searching.
const MOST_SEARCHES: usize = 20_000;

#[derive(Default)]
pub struct Recording {
    pub legend: Legend,
    pub searches: VecDeque<Search>,
    /// For each clip, how many searches left it playing.
    pub uses: Vec<usize>,
}

impl Recording {
    pub fn of(legend: Legend) -> Self {
        Self { uses: vec![0; legend.clips.len()], legend, searches: VecDeque::new() }
    }

    /// True when the oldest search made way for it.
    pub fn push(&mut self, search: Search) -> bool {
        self.uses.get_mut(search.result).into_iter().for_each(|uses| *uses += 1);
        self.searches.push_back(search);
        self.searches.len() > MOST_SEARCHES && self.searches.pop_front().is_some()
    }

    pub fn clip_name(&self, clip: usize) -> &str {
        self.legend.clips.get(clip).map_or("", String::as_str)
    }
}
