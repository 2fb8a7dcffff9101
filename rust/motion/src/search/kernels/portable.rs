//! The kernel for any processor.

use crate::search::Pairs;
use crate::search::arithmetic::{Arithmetic, Sums};

#[derive(Clone, Copy)]
pub struct Portable;

#[inline(always)]
fn square(gap: i16) -> u32 {
    (i32::from(gap) * i32::from(gap)) as u32
}

impl Arithmetic for Portable {
    #[inline(always)]
    fn add_row_distances(self, mut sums: Sums, rows: &[Pairs], query: &[[i16; 2]]) -> Sums {
        for (pairs, &[x, y]) in rows.iter().zip(query) {
            for (sum, [row_x, row_y]) in sums.0.iter_mut().zip(pairs.0) {
                *sum += square(row_x - x) + square(row_y - y);
            }
        }
        sums
    }

    #[inline(always)]
    fn box_distances(self, boxes: &[[Pairs; 2]], query: &[[i16; 2]]) -> Sums {
        let mut sums = Sums::default();
        for ([low, high], query) in boxes.iter().zip(query) {
            for (sum, (low, high)) in sums.0.iter_mut().zip(low.0.iter().zip(&high.0)) {
                let gap = |axis: usize| query[axis].max(low[axis]).min(high[axis]) - query[axis];
                *sum += square(gap(0)) + square(gap(1));
            }
        }
        sums
    }
}
