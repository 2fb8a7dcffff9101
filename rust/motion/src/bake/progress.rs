//! Watching and cancelling a bake from another thread.

use super::error::BakeError;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// Shared with the thread that waits for a bake.
#[derive(Default)]
pub struct Progress {
    done: AtomicUsize,
    total: AtomicUsize,
    cancelled: AtomicBool,
}

impl Progress {
    pub fn share(&self) -> f32 {
        self.done.load(Relaxed) as f32 / self.total.load(Relaxed).max(1) as f32
    }

    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }

    pub(super) fn expect(&self, work: usize) {
        self.total.store(work, Relaxed);
    }

    pub(super) fn add(&self, work: usize) {
        self.done.fetch_add(work, Relaxed);
    }

    pub(super) fn check(&self) -> Result<(), BakeError> {
        if self.cancelled.load(Relaxed) { Err(BakeError::Cancelled) } else { Ok(()) }
    }
}

/// Runs `work` with rayon on threads of its own, which have ended when it returns, so that none
/// outlives the library's code.
pub fn in_parallel<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let pool = rayon::ThreadPoolBuilder::new().thread_name(|index| format!("mien bake {index}"));
    pool.build_scoped(rayon::ThreadBuilder::run, |pool| pool.install(work))
        .expect("the system can start a thread")
}
