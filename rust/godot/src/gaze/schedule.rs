//! What every `LookAtController` does outside its skeleton's update.

use super::attention::Groups;
use super::controller::LookAtController;
use super::state::State;
use crate::host::ticker::{AFTER_ANIMATION, Schedule};
use crate::host::{NodeState, Roster};
use godot::init::is_editor_hint;
use godot::prelude::*;
use std::cell::RefCell;
use std::sync::MutexGuard;

static SCHEDULE: Schedule = Schedule { priority: AFTER_ANIMATION, tick, frame, shut_down };

thread_local! {
    pub static CONTROLLERS: Roster<LookAtController, State> = Roster::new(&SCHEDULE);
    static GROUPS: RefCell<Groups> = RefCell::default();
}

impl NodeState<State> {
    /// The state, with its copy of the settings up to date. The node is bound only after one has changed.
    #[inline]
    pub(super) fn current(&self, node: &Gd<LookAtController>) -> MutexGuard<'_, State> {
        let state = self.lock();
        if !state.is_stale() {
            return state;
        }
        drop(state);
        drop(node.bind().state());
        self.lock()
    }
}

fn shut_down() {
    CONTROLLERS.with(|controllers| controllers.clear(|_| ()));
    GROUPS.take();
}

fn tick(delta: f32) {
    GROUPS.with_borrow_mut(|groups| {
        groups.begin_tick();
        let visit = |node: &Gd<LookAtController>, state: &NodeState<State>| {
            let mut state = state.current(node);
            if state.attention.is_on && node.can_process() && !is_editor_hint() {
                state.pay_attention(&node.clone().upcast(), groups, delta);
            }
        };
        CONTROLLERS.with(|controllers| controllers.for_each(visit));
    });
}

fn frame(_delta: f32) {
    let is_editor = is_editor_hint();
    let visit = |node: &Gd<LookAtController>, state: &NodeState<State>| {
        if is_editor {
            return node.clone().bind_mut().keep_editor_current();
        }
        let mut state = state.lock();
        if state.holds_others() && !node.is_active() {
            state.release();
        }
    };
    CONTROLLERS.with(|controllers| {
        controllers.prune(|_| ());
        controllers.for_each(visit);
    });
}
