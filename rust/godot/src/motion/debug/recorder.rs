//! Streaming one character's searches to the editor's debugger.

use super::protocol::{self, CAPTURE, MESSAGE, News, Watch};
use godot::classes::{Engine, EngineDebugger};
use godot::prelude::*;
use mien_motion::character::{Character, Events};
use mien_motion::inspect::{Legend, Search};
use std::cell::Cell;

thread_local! {
    static WATCHED: Cell<Option<InstanceId>> = const { Cell::new(None) };
    /// The bake whose legend the editor has.
    static DESCRIBED: Cell<Option<u32>> = const { Cell::new(None) };
}

pub fn listen(list_queries: fn() -> Vec<Gd<Node>>) {
    let mut debugger = EngineDebugger::singleton();
    if debugger.is_active() {
        let receive = Callable::from_fn("receive", move |arguments| {
            let data = arguments.get(1).and_then(|data| data.try_to::<VarArray>().ok());
            data.and_then(|data| protocol::decode(&data))
                .map(|watch| obey(watch, &list_queries()))
                .is_some()
        });
        debugger.register_message_capture(CAPTURE, &receive);
    }
}

pub fn stop_listening() {
    let mut debugger = EngineDebugger::singleton();
    if debugger.has_capture(CAPTURE) {
        debugger.unregister_message_capture(CAPTURE);
    }
}

fn send(news: &News) {
    EngineDebugger::singleton().send_message(MESSAGE, &protocol::encode(news));
}

fn obey(watch: Watch, members: &[Gd<Node>]) {
    let ids = || members.iter().map(Gd::instance_id);
    let chosen = ids().find(|id| Some(id.to_i64()) == watch.character).or_else(|| ids().next());
    let watched = chosen.filter(|_| watch.is_recording);
    if WATCHED.replace(watched) != watched {
        DESCRIBED.set(None);
    }
    let entry = |query: &Gd<Node>| (query.instance_id().to_i64(), query.get_path().to_string());
    send(&News::Characters(members.iter().map(entry).collect()));
}

#[inline]
pub fn record(query: InstanceId, character: &Character, events: &Events) {
    let Some(id) = WATCHED.get().filter(|id| *id == query) else { return };
    let (library, engine) = (character.library(), Engine::singleton());
    if DESCRIBED.replace(Some(library.identity)) != Some(library.identity) {
        send(&News::Legend(Legend::of(id.to_i64(), &library.database)));
    }
    let time = engine.get_physics_frames() as f32 / engine.get_physics_ticks_per_second() as f32;
    send(&News::Search(Search::of(character, events, time)));
}
