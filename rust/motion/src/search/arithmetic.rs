//! What a kernel must be able to do.

use super::{LANES, Pairs};

/// A squared distance for each of 16 rows or boxes. All are below 2^31.
#[derive(Clone, Copy, Default)]
#[repr(C, align(64))]
pub(super) struct Sums(pub [u32; LANES]);

/// A value of an implementing type is proof that the processor has its instructions.
pub(super) trait Arithmetic: Copy {
    fn add_row_distances(self, sums: Sums, rows: &[Pairs], query: &[[i16; 2]]) -> Sums;

    fn box_distances(self, boxes: &[[Pairs; 2]], query: &[[i16; 2]]) -> Sums;

    /// A bit for each lane that is at most `limit`.
    #[inline(always)]
    fn lanes_within(self, sums: Sums, limit: u32) -> u32 {
        (0..LANES).fold(0, |lanes, lane| lanes | u32::from(sums.0[lane] <= limit) << lane)
    }

    /// The least key that is at least `floor`, or `u32::MAX`.
    #[inline(always)]
    fn least_from(self, keys: Sums, floor: u32) -> u32 {
        // A key below the floor wraps round to a huge one, which needs no branch.
        let least = keys.0.iter().fold(u32::MAX, |least, key| least.min(key.wrapping_sub(floor)));
        least.saturating_add(floor)
    }
}
