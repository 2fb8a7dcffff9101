//! A node's state, reached without binding the node.
//!
//! A bind ends in two system calls, which cost more than much of a frame's work. So a busy node
//! keeps its state under a lock of its own. Where both are needed, the bind comes first. No user's
//! code may run while the state is locked, as that may call the node.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};

thread_local! {
    /// Its address tells threads apart.
    static THREAD_MARK: u8 = const { 0 };
}

#[derive(Default)]
pub(super) struct Shared<T> {
    state: Mutex<T>,
    /// Marks the thread that locked it last.
    holder: AtomicUsize,
    pub is_in_tree: AtomicBool,
    /// A roster has it. That lasts until the frame after it has left the tree.
    pub is_listed: AtomicBool,
}

/// A clone is another hold on the same state.
#[derive(Default)]
pub struct NodeState<T>(pub(super) Arc<Shared<T>>);

impl<T> Clone for NodeState<T> {
    fn clone(&self) -> Self {
        Self(self.0.clone())
    }
}

impl<T> NodeState<T> {
    #[inline]
    pub fn lock(&self) -> MutexGuard<'_, T> {
        let thread = THREAD_MARK.with(|mark| std::ptr::from_ref(mark).addr());
        let state = match self.0.state.try_lock() {
            Ok(state) => state,
            Err(TryLockError::Poisoned(poisoned)) => poisoned.into_inner(),
            Err(TryLockError::WouldBlock) => self.wait(thread),
        };
        self.0.holder.store(thread, Relaxed);
        state
    }

    #[cold]
    fn wait(&self, thread: usize) -> MutexGuard<'_, T> {
        // Waiting for itself would freeze the game.
        assert!(
            self.0.holder.load(Relaxed) != thread,
            "A node was called during its own update. Use call_deferred()."
        );
        self.0.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn is_in_tree(&self) -> bool {
        self.0.is_in_tree.load(Relaxed)
    }

    /// Its node leaves the tree, and so its roster.
    pub fn leave(&self) {
        self.0.is_in_tree.store(false, Relaxed);
    }
}
