//! The NEON kernel: 16 lanes in four registers.
//!
//! Every `unsafe` here rests on two facts: a `Neon` exists only where the instructions do, and
//! the transmuted types are plain integers of the same size.
#![allow(unsafe_code, reason = "SIMD intrinsics")]

use crate::search::Pairs;
use crate::search::arithmetic::{Arithmetic, Sums};
use std::arch::aarch64::*;
use std::mem::transmute;

type Quarters = [int16x8_t; 4];

#[derive(Clone, Copy, Debug)]
pub struct Neon(());

impl Neon {
    pub fn detect() -> Option<Self> {
        std::arch::is_aarch64_feature_detected!("neon").then_some(Self(()))
    }

    #[inline(always)]
    fn repeat(self, pair: [i16; 2]) -> int16x8_t {
        unsafe { vreinterpretq_s16_s32(vdupq_n_s32(transmute::<[i16; 2], i32>(pair))) }
    }

    #[inline(always)]
    fn add_squares(self, sums: int32x4_t, gaps: int16x8_t) -> int32x4_t {
        unsafe {
            let low = vmull_s16(vget_low_s16(gaps), vget_low_s16(gaps));
            vaddq_s32(sums, vpaddq_s32(low, vmull_high_s16(gaps, gaps)))
        }
    }
}

impl Arithmetic for Neon {
    #[inline(always)]
    fn add_row_distances(self, sums: Sums, rows: &[Pairs], query: &[[i16; 2]]) -> Sums {
        unsafe {
            let mut sums = transmute::<Sums, [int32x4_t; 4]>(sums);
            for (&pairs, &query) in rows.iter().zip(query) {
                for (sum, quarter) in sums.iter_mut().zip(transmute::<Pairs, Quarters>(pairs)) {
                    *sum = self.add_squares(*sum, vsubq_s16(quarter, self.repeat(query)));
                }
            }
            transmute::<[int32x4_t; 4], Sums>(sums)
        }
    }

    #[inline(always)]
    fn box_distances(self, boxes: &[[Pairs; 2]], query: &[[i16; 2]]) -> Sums {
        unsafe {
            let mut sums = [vdupq_n_s32(0); 4];
            for (&corners, &query) in boxes.iter().zip(query) {
                let [low, high] = transmute::<[Pairs; 2], [Quarters; 2]>(corners);
                let query = self.repeat(query);
                for (quarter, sum) in sums.iter_mut().enumerate() {
                    let nearest = vminq_s16(vmaxq_s16(query, low[quarter]), high[quarter]);
                    *sum = self.add_squares(*sum, vsubq_s16(nearest, query));
                }
            }
            transmute::<[int32x4_t; 4], Sums>(sums)
        }
    }
}
