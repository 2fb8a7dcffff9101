//! The vector arithmetic of the search, for each kind of processor. It is all in integers, so
//! every kernel gives the same bits.

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
#[cfg(target_arch = "aarch64")]
mod neon;
mod portable;

use super::{Hit, Index, Request};
use std::sync::LazyLock;

static BEST: LazyLock<Kernel> = LazyLock::new(Kernel::best);

#[derive(Clone, Copy, Debug)]
enum Instructions {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(target_arch = "aarch64")]
    Neon(neon::Neon),
}

/// A kernel that this processor can run.
#[derive(Clone, Copy, Debug)]
pub struct Kernel(Instructions);

impl Kernel {
    /// The fastest comes last.
    pub fn available() -> impl Iterator<Item = Self> {
        let all = [
            Some(Instructions::Portable),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(Instructions::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(Instructions::Avx512),
            #[cfg(target_arch = "aarch64")]
            neon::Neon::detect().map(Instructions::Neon),
        ];
        all.into_iter().flatten().map(Self)
    }

    pub fn best() -> Self {
        Self::available().last().unwrap_or(Self(Instructions::Portable))
    }

    pub fn name(self) -> &'static str {
        match self.0 {
            Instructions::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(_) => "AVX2",
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512(_) => "AVX-512",
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon(_) => "NEON",
        }
    }

    pub(super) fn search(self, index: &Index, request: &Request) -> Option<Hit> {
        match self.0 {
            Instructions::Portable => super::traverse::search(portable::Portable, index, request),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx2(kernel) => kernel.search(index, request),
            #[cfg(target_arch = "x86_64")]
            Instructions::Avx512(kernel) => kernel.search(index, request),
            #[cfg(target_arch = "aarch64")]
            Instructions::Neon(kernel) => super::traverse::search(kernel, index, request),
        }
    }
}

impl Index {
    /// The allowed row of least cost; the first of them in a tie.
    pub fn search(&self, request: &Request) -> Option<Hit> {
        self.search_with(*BEST, request)
    }

    pub fn search_with(&self, kernel: Kernel, request: &Request) -> Option<Hit> {
        kernel.search(self, request)
    }
}
