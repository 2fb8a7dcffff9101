//! Sorting rows into the tree.

use super::axes::{Axes, GridPoint, MAX_AXES};
use super::{Index, LANES, Label, Matrix, Node, Pairs, TagSummary};
use rayon::prelude::*;
use std::collections::HashMap;

#[derive(Clone, Copy)]
struct Entry {
    point: GridPoint,
    row: u32,
}

/// What a parent needs to know of a child.
#[derive(Clone, Copy)]
struct Extent {
    low: GridPoint,
    high: GridPoint,
    tags: TagSummary,
}

impl Extent {
    fn join(mut self, other: Self) -> Self {
        let low = self.low.as_flattened_mut().iter_mut().zip(other.low.as_flattened());
        low.for_each(|(low, &other)| *low = other.min(*low));
        let high = self.high.as_flattened_mut().iter_mut().zip(other.high.as_flattened());
        high.for_each(|(high, &other)| *high = other.max(*high));
        self.tags.on_some |= other.tags.on_some;
        self.tags.on_all &= other.tags.on_all;
        self
    }
}

impl Index {
    /// `labels` has one entry for each row.
    pub fn new(matrix: Matrix, labels: &[Label]) -> Self {
        assert_eq!(labels.len(), matrix.row_count());
        let axes = Axes::of(&matrix);
        let entry = |vector: &mut Vec<f32>, row: usize| {
            vector.clear();
            vector.extend(matrix.row(row));
            Entry { point: axes.place(vector).point, row: row as u32 }
        };
        let mut entries: Vec<Entry> =
            (0..labels.len()).into_par_iter().map_init(Vec::new, entry).collect();
        sort_node(&mut entries);
        let mut index = Self {
            matrix,
            axes,
            nodes: Vec::new(),
            child_tags: Vec::new(),
            boxes: Vec::new(),
            leaf_heads: Vec::new(),
            leaf_tails: Vec::new(),
            members: Vec::new(),
            labels: Vec::new(),
        };
        index.add_leaves(&entries, labels);
        index.reserve_nodes(1);
        index.fill_node(0, &entries, 0, labels);
        index.nodes.shrink_to_fit();
        index.child_tags.shrink_to_fit();
        index.boxes.shrink_to_fit();
        index
    }

    fn add_leaves(&mut self, entries: &[Entry], labels: &[Label]) {
        let (head, all) = (self.head_pairs(), self.axes.pair_count());
        let leaves = entries.len().div_ceil(LANES);
        self.leaf_heads.reserve_exact(leaves * head);
        self.leaf_tails.reserve_exact(leaves * (all - head));
        self.members.reserve_exact(leaves * LANES);
        let mut known = HashMap::new();
        for leaf in entries.chunks(LANES) {
            // A short leaf repeats its last row, which changes no answer.
            let lanes: [&Entry; LANES] =
                std::array::from_fn(|lane| &leaf[lane.min(leaf.len() - 1)]);
            let pairs = |pair: usize| Pairs(lanes.map(|entry| entry.point[pair]));
            self.leaf_heads.extend((0..head).map(pairs));
            self.leaf_tails.extend((head..all).map(pairs));
            for entry in lanes {
                let label = labels[entry.row as usize];
                let number =
                    *known.entry((label.tags, label.bias.to_bits())).or_insert_with(|| {
                        self.labels.push(label);
                        self.labels.len() as u32 - 1
                    });
                self.members.push((entry.row, number));
            }
        }
    }

    fn reserve_nodes(&mut self, count: usize) -> usize {
        let first = self.nodes.len();
        self.nodes.resize(first + count, Node::default());
        self.child_tags.resize(first + count, Default::default());
        self.boxes.resize(self.nodes.len() * self.box_pairs(), Default::default());
        first
    }

    fn fill_node(
        &mut self,
        node: usize,
        entries: &[Entry],
        first_leaf: usize,
        labels: &[Label],
    ) -> Extent {
        let size = child_size(entries.len());
        let (count, has_leaves) = (entries.len().div_ceil(size), size == LANES);
        let first = if has_leaves { first_leaf } else { self.reserve_nodes(count) };
        let of_entry = |entry: &Entry| {
            let tags = labels[entry.row as usize].tags;
            Extent {
                low: entry.point,
                high: entry.point,
                tags: TagSummary { on_some: tags, on_all: tags },
            }
        };
        let mut whole = of_entry(&entries[0]);
        for (lane, child) in entries.chunks(size).enumerate() {
            let extent = match has_leaves {
                true => child.iter().map(of_entry).fold(of_entry(&child[0]), Extent::join),
                false => {
                    self.fill_node(first + lane, child, first_leaf + lane * size / LANES, labels)
                }
            };
            let pairs = self.box_pairs();
            for (pair, [low, high]) in self.boxes[node * pairs..][..pairs].iter_mut().enumerate() {
                (low.0[lane], high.0[lane]) = (extent.low[pair], extent.high[pair]);
            }
            self.child_tags[node][lane] = extent.tags;
            whole = whole.join(extent);
        }
        self.nodes[node] = Node {
            first_child: first as u32,
            children: u16::MAX >> (LANES - count),
            // The first child is the largest.
            height: if has_leaves { 0 } else { self.nodes[first].height + 1 },
            tags: whole.tags,
        };
        whole
    }
}

/// How many rows each child of a node takes: whole leaves, shared evenly.
fn child_size(rows: usize) -> usize {
    let leaves = rows.div_ceil(LANES);
    let mut capacity = 1;
    while capacity * LANES < leaves {
        capacity *= LANES;
    }
    leaves.div_ceil(leaves.div_ceil(capacity)) * LANES
}

fn sort_node(entries: &mut [Entry]) {
    if entries.len() > LANES {
        sort_children(entries, child_size(entries.len()));
    }
}

/// Halves the rows along the axis that varies most, until each part is one child.
fn sort_children(entries: &mut [Entry], size: usize) {
    if entries.len() <= size {
        return sort_node(entries);
    }
    let axis = widest_axis(entries);
    let middle = entries.len().div_ceil(size) / 2 * size;
    entries.select_nth_unstable_by_key(middle, |entry| entry.point.as_flattened()[axis]);
    let (low, high) = entries.split_at_mut(middle);
    rayon::join(|| sort_children(low, size), || sort_children(high, size));
}

fn widest_axis(entries: &[Entry]) -> usize {
    let (mut sums, mut squares) = ([0.0f32; MAX_AXES], [0.0f32; MAX_AXES]);
    let sample = entries.iter().step_by(entries.len().div_ceil(256));
    let count = sample.len() as f32;
    for entry in sample {
        for (axis, &cell) in entry.point.as_flattened().iter().enumerate() {
            sums[axis] += f32::from(cell);
            squares[axis] += f32::from(cell) * f32::from(cell);
        }
    }
    let spread = |axis: &usize| squares[*axis] - sums[*axis] * sums[*axis] / count;
    (0..MAX_AXES).max_by(|a, b| spread(a).total_cmp(&spread(b))).unwrap_or(0)
}
