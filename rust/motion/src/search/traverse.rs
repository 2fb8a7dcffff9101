//! The walk down the tree. It is compiled once for each kernel.
//!
//! The upper levels are walked nearest child first. The twigs that this reaches, and their leaves,
//! are worked through in batches with few branches, so that their trips to memory overlap.

use super::arithmetic::{Arithmetic, Sums};
use super::axes::Probe;
use super::{Hit, Index, LANES, Node, Request};

/// Enough for 16^8 rows.
const MAX_DEPTH: usize = 8;
const LANE_BITS: u32 = LANES as u32 - 1;
const NO_CHILD: u32 = u32::MAX / 2;
/// More twigs at once overlap more, but are judged by an older best.
const BATCH: usize = 8;
const MOST_TWIGS: usize = BATCH + LANES;

/// A node whose children are being visited.
#[derive(Clone, Copy)]
struct Visit {
    /// Each child's least distance, with its lane in the low bits.
    keys: Sums,
    /// Children with a key below this are done.
    next: u32,
    first_child: u32,
}

/// Numbers of nodes or leaves. It has a place to spare, so that adding to it needs no branch.
struct List<const CAPACITY: usize> {
    items: [u32; CAPACITY],
    length: usize,
}

impl<const CAPACITY: usize> List<CAPACITY> {
    const EMPTY: Self = Self { items: [0; CAPACITY], length: 0 };

    /// Adds `first + lane` for each bit of `lanes`.
    #[inline(always)]
    fn add(&mut self, first: u32, lanes: u32) {
        for (byte, first) in [(lanes as u8, first), ((lanes >> 8) as u8, first + 8)] {
            let items = SET_BITS[usize::from(byte)].map(|bit| first + u32::from(bit));
            self.items[self.length..][..8].copy_from_slice(&items);
            self.length += byte.count_ones() as usize;
        }
    }
}

/// For each byte, the places of its bits that are set, and then padding.
static SET_BITS: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut cell = 0;
    while cell < 256 * 8 {
        let (byte, bit) = (cell / 8, cell % 8);
        let below = (byte & ((1 << bit) - 1)) as u8;
        if byte >> bit & 1 == 1 {
            table[byte][below.count_ones() as usize] = bit as u8;
        }
        cell += 1;
    }
    table
};

struct Walk<'a, A> {
    arithmetic: A,
    index: &'a Index,
    request: &'a Request<'a>,
    probe: Probe,
    best: Hit,
    limit: u32,
}

#[inline(always)]
pub fn search<A: Arithmetic>(arithmetic: A, index: &Index, request: &Request) -> Option<Hit> {
    let probe = index.axes.place(request.vector);
    let best = Hit { row: usize::MAX, cost: request.max_cost };
    let mut walk = Walk { arithmetic, index, request, limit: probe.limit(best.cost), probe, best };
    let mut twigs = List::<MOST_TWIGS>::EMPTY;
    let mut leaves = List::<{ MOST_TWIGS * LANES }>::EMPTY;
    let mut path = [Visit { keys: Sums([NO_CHILD; LANES]), next: 0, first_child: 0 }; MAX_DEPTH];
    // The root is the one child of a node above it.
    path[0].keys.0[0] = 0;
    let (mut depth, mut is_first) = (0, true);
    loop {
        let visit = &mut path[depth];
        let key = arithmetic.least_from(visit.keys, visit.next);
        let is_done = key >= NO_CHILD || key & !LANE_BITS > walk.limit;
        if is_done && depth > 0 {
            depth -= 1;
            continue;
        }
        if !is_done {
            visit.next = key + 1;
            let child = visit.first_child + (key & LANE_BITS);
            let node = &index.nodes[child as usize];
            if node.height == 0 {
                twigs.add(child, 1);
            } else {
                let (keys, mut lanes) = walk.open(child);
                if node.height > 1 {
                    depth += 1;
                    path[depth] =
                        Visit { keys: keyed(keys, lanes), next: 0, first_child: node.first_child };
                    continue;
                }
                if is_first && lanes != 0 {
                    // The nearest twig goes alone, as it usually rules out most of the others.
                    is_first = false;
                    let nearest = arithmetic.least_from(keyed(keys, lanes), 0) & LANE_BITS;
                    walk.scan_twigs(&[node.first_child + nearest], &mut leaves);
                    lanes &= arithmetic.lanes_within(keys, walk.limit) & !(1 << nearest);
                }
                twigs.add(node.first_child, lanes);
            }
        }
        if is_done || twigs.length >= BATCH {
            walk.scan_twigs(&twigs.items[..std::mem::take(&mut twigs.length)], &mut leaves);
        }
        if is_done {
            return (walk.best.row != usize::MAX).then_some(walk.best);
        }
    }
}

/// Distances with their lane in the low bits, so that the least of them tells its own place.
#[inline(always)]
fn keyed(mut distances: Sums, lanes: u32) -> Sums {
    for (lane, key) in (0..).zip(&mut distances.0) {
        *key = if lanes & 1 << lane != 0 { *key & !LANE_BITS | lane } else { NO_CHILD };
    }
    distances
}

impl<A: Arithmetic> Walk<'_, A> {
    /// The least distance to each of a node's children, and a bit for each that may hold the answer.
    #[inline(always)]
    fn open(&self, node: u32) -> (Sums, u32) {
        let (index, node) = (self.index, node as usize);
        let pairs = index.box_pairs();
        let boxes = &index.boxes[node * pairs..][..pairs];
        let distances = self.arithmetic.box_distances(boxes, &self.probe.point);
        let near = self.arithmetic.lanes_within(distances, self.limit);
        (distances, near & self.allowed_children(node))
    }

    #[inline(always)]
    fn allowed_children(&self, node: usize) -> u32 {
        let (Node { children, tags, .. }, filter) = (&self.index.nodes[node], self.request.filter);
        if tags.all_pass(filter) {
            return u32::from(*children);
        }
        let lanes = (0..).zip(&self.index.child_tags[node]);
        let allowed =
            lanes.fold(0, |lanes, (lane, tags)| lanes | u32::from(tags.may_pass(filter)) << lane);
        allowed & u32::from(*children)
    }

    #[inline(always)]
    fn scan_twigs(&mut self, twigs: &[u32], leaves: &mut List<{ MOST_TWIGS * LANES }>) {
        let (index, arithmetic) = (self.index, self.arithmetic);
        leaves.length = 0;
        for &twig in twigs {
            leaves.add(index.nodes[twig as usize].first_child, self.open(twig).1);
        }
        let mut kept = 0;
        for place in 0..leaves.length {
            let leaf = leaves.items[place];
            leaves.items[kept] = leaf;
            kept += usize::from(
                arithmetic.lanes_within(self.head_distances(leaf as usize), self.limit) != 0,
            );
        }
        for &leaf in &leaves.items[..kept] {
            self.scan_leaf(leaf as usize);
        }
    }

    #[inline(always)]
    fn head_distances(&self, leaf: usize) -> Sums {
        let head = self.index.head_pairs();
        let rows = &self.index.leaf_heads[leaf * head..][..head];
        self.arithmetic.add_row_distances(Sums::default(), rows, &self.probe.point)
    }

    #[inline(always)]
    fn scan_leaf(&mut self, leaf: usize) {
        let (index, arithmetic) = (self.index, self.arithmetic);
        let head = index.head_pairs();
        let tail = index.axes.pair_count() - head;
        let rows = &index.leaf_tails[leaf * tail..][..tail];
        let sums = arithmetic.add_row_distances(
            self.head_distances(leaf),
            rows,
            &self.probe.point[head..],
        );
        let near = arithmetic.lanes_within(sums, self.limit);
        if near == 0 {
            return;
        }
        // The nearest row first, as it usually rules out the others.
        let keys = keyed(sums, near);
        let mut key = arithmetic.least_from(keys, 0);
        while key < NO_CHILD && key & !LANE_BITS <= self.limit {
            self.measure(index.members[leaf * LANES + (key & LANE_BITS) as usize]);
            key = arithmetic.least_from(keys, key + 1);
        }
    }

    #[inline(always)]
    fn measure(&mut self, (row, label): (u32, u32)) {
        let (row, label) = (row as usize, self.index.labels[label as usize]);
        if !self.request.filter.allows(label.tags) {
            return;
        }
        let bias = if self.request.use_bias { label.bias } else { 0.0 };
        let cost = self.index.matrix.squared_distance(row, self.request.vector) + bias;
        if cost < self.best.cost || cost == self.best.cost && row < self.best.row {
            self.best = Hit { row, cost };
            self.limit = self.probe.limit(cost);
        }
    }
}
