//! The AVX2 kernel: 16 lanes in two registers.
//!
//! Every `unsafe` here rests on two facts: an `Avx2` exists only where the instructions do, and
//! the transmuted types are plain integers of the same size.
#![allow(unsafe_code, reason = "SIMD intrinsics")]

use crate::search::arithmetic::{Arithmetic, Sums};
use crate::search::{Hit, Index, Pairs, Request};
use std::arch::x86_64::*;
use std::mem::transmute;

type Halves = [__m256i; 2];

#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub fn detect() -> Option<Self> {
        (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }

    pub fn search(self, index: &Index, request: &Request) -> Option<Hit> {
        #[target_feature(enable = "avx2,popcnt")]
        fn compiled(kernel: Avx2, index: &Index, request: &Request) -> Option<Hit> {
            crate::search::traverse::search(kernel, index, request)
        }
        unsafe { compiled(self, index, request) }
    }
}

impl Arithmetic for Avx2 {
    #[inline(always)]
    fn add_row_distances(self, sums: Sums, rows: &[Pairs], query: &[[i16; 2]]) -> Sums {
        unsafe {
            let mut sums = transmute::<Sums, Halves>(sums);
            for (&pairs, &query) in rows.iter().zip(query) {
                let query = _mm256_set1_epi32(transmute::<[i16; 2], i32>(query));
                for (sum, half) in sums.iter_mut().zip(transmute::<Pairs, Halves>(pairs)) {
                    let gap = _mm256_sub_epi16(half, query);
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(gap, gap));
                }
            }
            transmute::<Halves, Sums>(sums)
        }
    }

    #[inline(always)]
    fn box_distances(self, boxes: &[[Pairs; 2]], query: &[[i16; 2]]) -> Sums {
        unsafe {
            let mut sums = [_mm256_setzero_si256(); 2];
            for (&corners, &query) in boxes.iter().zip(query) {
                let [low, high] = transmute::<[Pairs; 2], [Halves; 2]>(corners);
                let query = _mm256_set1_epi32(transmute::<[i16; 2], i32>(query));
                for (half, sum) in sums.iter_mut().enumerate() {
                    let nearest = _mm256_min_epi16(_mm256_max_epi16(query, low[half]), high[half]);
                    let gap = _mm256_sub_epi16(nearest, query);
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(gap, gap));
                }
            }
            transmute::<Halves, Sums>(sums)
        }
    }
}
