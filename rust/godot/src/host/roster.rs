//! The nodes of one class that are in the tree, with their states.

use super::node_state::{NodeState, Shared};
use super::ticker::{self, Schedule};
use godot::prelude::*;
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

/// Each thread has its own. Only the main thread's has members, as only there do nodes enter the tree.
pub struct Roster<N: GodotClass, T> {
    schedule: &'static Schedule,
    members: RefCell<Vec<(Gd<N>, NodeState<T>)>>,
    /// The states that this thread has met.
    known: RefCell<HashMap<InstanceId, Weak<Shared<T>>>>,
    has_leavers: Cell<bool>,
    /// How many times a node has joined.
    pub joins: Cell<i64>,
}

/// The members during a visit. They go home even after a panic, before any that joined meanwhile.
struct Lent<'a, M> {
    members: Vec<M>,
    home: &'a RefCell<Vec<M>>,
}

impl<M> Drop for Lent<'_, M> {
    fn drop(&mut self) {
        self.members.append(&mut self.home.borrow_mut());
        self.home.replace(std::mem::take(&mut self.members));
    }
}

impl<N: Inherits<Node>, T> Roster<N, T> {
    pub fn new(schedule: &'static Schedule) -> Self {
        let (members, known, has_leavers, joins) = Default::default();
        Self { schedule, members, known, has_leavers, joins }
    }

    /// For a node that enters the tree. It calls [`NodeState::leave`] when it exits.
    pub fn join(&self, node: Gd<N>, state: &NodeState<T>) {
        ticker::start(self.schedule, node.upcast_ref());
        self.joins.set(self.joins.get() + 1);
        state.0.is_in_tree.store(true, Relaxed);
        if !state.0.is_listed.swap(true, Relaxed) {
            self.members.borrow_mut().push((node, state.clone()));
        }
    }

    /// Visits the nodes that are in the tree. Users' code may add and free nodes meanwhile.
    #[inline]
    pub fn for_each(&self, mut visit: impl FnMut(&Gd<N>, &NodeState<T>)) {
        let lent = Lent { members: self.members.take(), home: &self.members };
        for (node, state) in &lent.members {
            match state.is_in_tree() {
                true => visit(node, state),
                false => self.has_leavers.set(true),
            }
        }
    }

    /// Drops the nodes that the last visit found to have left the tree, each after `release`.
    pub fn prune(&self, mut release: impl FnMut(&NodeState<T>)) {
        if !self.has_leavers.take() {
            return;
        }
        self.members.borrow_mut().retain(|(_, state)| {
            let stays = state.is_in_tree();
            if !stays {
                state.0.is_listed.store(false, Relaxed);
                release(state);
            }
            stays
        });
    }

    /// Drops every node, each after `release`.
    pub fn clear(&self, release: impl FnMut(&NodeState<T>)) {
        self.for_each(|_, state| state.leave());
        self.has_leavers.set(true);
        self.prune(release);
    }

    /// A node's state. `fetch` binds the node for it, and is called the first time only.
    #[inline]
    pub fn state_of(&self, node: &Gd<N>, fetch: impl FnOnce() -> NodeState<T>) -> NodeState<T> {
        let id = node.instance_id_unchecked();
        let known = self.known.borrow().get(&id).and_then(Weak::upgrade);
        known.map_or_else(|| self.remember(id, fetch()), NodeState)
    }

    fn remember(&self, id: InstanceId, state: NodeState<T>) -> NodeState<T> {
        let mut known = self.known.borrow_mut();
        if known.len() == known.capacity() {
            known.retain(|_, state| state.strong_count() > 0);
        }
        known.insert(id, Arc::downgrade(&state.0));
        state
    }
}
