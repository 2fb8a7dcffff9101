//! The AVX-512 kernel: all 16 lanes in one register.
//!
//! Every `unsafe` here rests on two facts: an `Avx512` exists only where the instructions do, and
//! the transmuted types are plain integers of the same size.
#![allow(unsafe_code, reason = "SIMD intrinsics")]

use crate::search::arithmetic::{Arithmetic, Sums};
use crate::search::{Hit, Index, Pairs, Request};
use std::arch::x86_64::*;
use std::mem::transmute;

#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        let found = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512bw");
        (found && is_x86_feature_detected!("popcnt")).then_some(Self(()))
    }

    pub fn search(self, index: &Index, request: &Request) -> Option<Hit> {
        #[target_feature(enable = "avx512f,avx512bw,popcnt")]
        fn compiled(kernel: Avx512, index: &Index, request: &Request) -> Option<Hit> {
            crate::search::traverse::search(kernel, index, request)
        }
        unsafe { compiled(self, index, request) }
    }
}

impl Arithmetic for Avx512 {
    #[inline(always)]
    fn add_row_distances(self, sums: Sums, rows: &[Pairs], query: &[[i16; 2]]) -> Sums {
        unsafe {
            let mut sums = transmute::<Sums, __m512i>(sums);
            for (&pairs, &query) in rows.iter().zip(query) {
                let query = _mm512_set1_epi32(transmute::<[i16; 2], i32>(query));
                let gap = _mm512_sub_epi16(transmute::<Pairs, __m512i>(pairs), query);
                sums = _mm512_add_epi32(sums, _mm512_madd_epi16(gap, gap));
            }
            transmute::<__m512i, Sums>(sums)
        }
    }

    #[inline(always)]
    fn box_distances(self, boxes: &[[Pairs; 2]], query: &[[i16; 2]]) -> Sums {
        unsafe {
            let mut sums = _mm512_setzero_si512();
            for (&corners, &query) in boxes.iter().zip(query) {
                let [low, high] = transmute::<[Pairs; 2], [__m512i; 2]>(corners);
                let query = _mm512_set1_epi32(transmute::<[i16; 2], i32>(query));
                let nearest = _mm512_min_epi16(_mm512_max_epi16(query, low), high);
                let gap = _mm512_sub_epi16(nearest, query);
                sums = _mm512_add_epi32(sums, _mm512_madd_epi16(gap, gap));
            }
            transmute::<__m512i, Sums>(sums)
        }
    }

    #[inline(always)]
    fn lanes_within(self, sums: Sums, limit: u32) -> u32 {
        unsafe {
            let limit = _mm512_set1_epi32(limit as i32);
            _mm512_cmple_epu32_mask(transmute::<Sums, __m512i>(sums), limit).into()
        }
    }
}
