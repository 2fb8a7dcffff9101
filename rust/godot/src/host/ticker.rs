//! The hidden nodes from which the engine's ticks and frames reach every busy node at once.
//!
//! A node's own `_process` would bind it on each call, and a user's script on it would replace it.

use godot::classes::node::{InternalMode, ProcessMode};
use godot::prelude::*;
use std::cell::RefCell;

/// After the nodes of the default priority, such as an AnimationPlayer.
pub const AFTER_ANIMATION: i32 = 1;
/// When every script has moved its body.
pub const LAST: i32 = i32::MAX;

/// What one class of node does, for all of its nodes. The deltas are in seconds.
pub struct Schedule {
    pub priority: i32,
    pub tick: fn(f32),
    pub frame: fn(f32),
    /// Lets go of all that must not outlive the library's code.
    pub shut_down: fn(),
}

thread_local! {
    static TICKERS: RefCell<Vec<(&'static Schedule, InstanceId)>> = RefCell::default();
}

#[derive(GodotClass)]
#[class(init, tool, internal, base = Node)]
struct MienTicker {
    schedule: Option<&'static Schedule>,
    base: Base<Node>,
}

#[godot_api]
impl INode for MienTicker {
    #[func(gd_self)]
    fn physics_process(this: Gd<Self>, delta: f64) {
        let schedule = this.bind().schedule.filter(|_| delta > 0.0);
        schedule.inspect(|schedule| (schedule.tick)(delta as f32));
    }

    #[func(gd_self)]
    fn process(this: Gd<Self>, delta: f64) {
        let schedule = this.bind().schedule;
        schedule.inspect(|schedule| (schedule.frame)(delta as f32));
    }
}

#[godot_api]
impl MienTicker {
    #[func(gd_self)]
    fn enter(this: Gd<Self>, mut root: Gd<Node>) {
        root.add_child_ex(&this).internal(InternalMode::BACK).done();
    }
}

/// Has `schedule` run in the tree that `node` is in, unless it does already.
pub fn start(schedule: &'static Schedule, node: &Node) {
    TICKERS.with_borrow_mut(|tickers| {
        tickers.retain(|ticker| !std::ptr::eq(ticker.0, schedule) || ticker.1.lookup_validity());
        if tickers.iter().any(|ticker| std::ptr::eq(ticker.0, schedule)) {
            return;
        }
        let mut ticker = MienTicker::new_alloc();
        ticker.bind_mut().schedule = Some(schedule);
        ticker.set_process_mode(ProcessMode::ALWAYS);
        ticker.set_process_priority(schedule.priority);
        ticker.set_physics_process_priority(schedule.priority);
        // The root may be busy adding the scene.
        ticker.call_deferred("enter", &[node.get_tree().get_root().to_variant()]);
        tickers.push((schedule, ticker.instance_id()));
    });
}

pub fn shut_down() {
    for (schedule, ticker) in TICKERS.take() {
        (schedule.shut_down)();
        Gd::<MienTicker>::try_from_instance_id(ticker).into_iter().for_each(Gd::free);
    }
}
