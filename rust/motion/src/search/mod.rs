//! The exact nearest row of a matrix.
//!
//! Rows are turned onto their principal axes, rounded to 16-bit integers and sorted into a tree
//! of boxes, 16 children to a node and 16 rows to a leaf, so that one vector operation serves
//! all 16. The tree only rules rows out, with a margin for the rounding. Every row that it cannot
//! rule out is measured in the matrix itself, so the answer is a plain scan's, bit for bit.

mod arithmetic;
mod axes;
mod build;
mod kernels;
mod matrix;
mod traverse;

pub use kernels::Kernel;
pub use matrix::Matrix;

use axes::Axes;

const LANES: usize = 16;

/// Two neighbouring axes of 16 rows or boxes: one cache line, and one multiply-add.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
struct Pairs([[i16; 2]; LANES]);

/// Which rows may be chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Filter {
    /// A row must have all of these tags.
    pub required: u64,
    /// A row must have none of these.
    pub excluded: u64,
}

impl Filter {
    #[inline]
    pub fn allows(&self, tags: u64) -> bool {
        tags & self.required == self.required && tags & self.excluded == 0
    }

    pub fn and(self, other: Self) -> Self {
        Self { required: self.required | other.required, excluded: self.excluded | other.excluded }
    }
}

/// What a row carries besides its values.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Label {
    pub tags: u64,
    /// Added to the row's cost. Never negative.
    pub bias: f32,
}

#[derive(Clone, Copy, Debug)]
pub struct Request<'a> {
    /// In the space of the matrix's rows.
    pub vector: &'a [f32],
    pub filter: Filter,
    /// Only a row that costs no more than this is an answer.
    pub max_cost: f32,
    pub use_bias: bool,
}

impl<'a> Request<'a> {
    pub fn nearest_to(vector: &'a [f32]) -> Self {
        Self { vector, filter: Filter::default(), max_cost: f32::INFINITY, use_bias: false }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    pub row: usize,
    pub cost: f32,
}

/// The tags of a group of rows.
#[derive(Clone, Copy, Default)]
struct TagSummary {
    on_some: u64,
    on_all: u64,
}

impl TagSummary {
    #[inline(always)]
    fn all_pass(self, filter: Filter) -> bool {
        filter.required & !self.on_all | filter.excluded & self.on_some == 0
    }

    #[inline(always)]
    fn may_pass(self, filter: Filter) -> bool {
        filter.required & !self.on_some | filter.excluded & self.on_all == 0
    }
}

#[derive(Clone, Copy, Default)]
struct Node {
    /// Children are consecutive, among the nodes or among the leaves.
    first_child: u32,
    /// A bit for each lane that has one.
    children: u16,
    /// Levels of nodes below it. A twig, whose children are leaves, has none.
    height: u8,
    tags: TagSummary,
}

pub struct Index {
    matrix: Matrix,
    axes: Axes,
    nodes: Vec<Node>,
    child_tags: Vec<[TagSummary; LANES]>,
    /// The low and high corners of each node's children.
    boxes: Vec<[Pairs; 2]>,
    /// Each leaf's first axes, which rule most leaves out, lie apart from the rest of them.
    leaf_heads: Vec<Pairs>,
    leaf_tails: Vec<Pairs>,
    /// For each place in each leaf, the row and its entry in `labels`.
    members: Vec<(u32, u32)>,
    labels: Vec<Label>,
}

impl Index {
    pub fn matrix(&self) -> &Matrix {
        &self.matrix
    }

    /// Whether any row passes the filter.
    pub fn has_rows(&self, filter: Filter) -> bool {
        self.labels.iter().any(|label| filter.allows(label.tags))
    }

    /// A vector's place on the two axes along which the rows vary most.
    pub fn map_position(&self, vector: &[f32]) -> [f32; 2] {
        let [first, second, ..] = self.axes.turn(vector);
        [first, second]
    }

    /// Without the matrix's cells, which it shares.
    pub fn memory_size(&self) -> usize {
        size_of_val(&*self.nodes)
            + size_of_val(&*self.child_tags)
            + size_of_val(&*self.boxes)
            + size_of_val(&*self.leaf_heads)
            + size_of_val(&*self.leaf_tails)
            + size_of_val(&*self.members)
    }

    #[inline]
    fn head_pairs(&self) -> usize {
        self.axes.pair_count().min(6)
    }

    /// Boxes leave out the last axes, where they are too wide to rule anything out.
    #[inline]
    fn box_pairs(&self) -> usize {
        self.axes.pair_count().min(8)
    }
}
