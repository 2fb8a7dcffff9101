//! Streaming one character's searches to the editor's debugger.

use super::protocol::{self, CAPTURE, Legend, MESSAGE, Moment, News, Search, Watch};
use godot::classes::{Engine, EngineDebugger};
use godot::prelude::*;
use mien_motion::character::{Candidate, Character, Events};
use mien_motion::root::Root;
use std::cell::Cell;

const CANDIDATES: usize = 6;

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
    let (library, database) = (character.library(), &character.library().database);
    if DESCRIBED.replace(Some(library.identity)) != Some(library.identity) {
        let groups = database.table.groups.iter();
        send(&News::Legend(Legend {
            character: id.to_i64(),
            clips: database.clips.iter().map(|clip| clip.name.clone()).collect(),
            features: groups.map(|group| group.quantity.name(&database.rig)).collect(),
        }));
    }
    send(&News::Search(describe(character, events)));
}

fn describe(character: &Character, events: &Events) -> Search {
    let library = character.library();
    let moment = |Candidate { cursor, cost, group_costs }| Moment {
        clip: library.takes[cursor.take].clip,
        is_mirrored: library.takes[cursor.take].is_mirrored,
        time: library.clip(cursor.take).source_time(cursor.time),
        cost,
        costs: group_costs,
    };
    let seen = |root: Root| {
        let local = character.root().to_local(root);
        Root { position: local.position * character.stance().unit, ..local }
    };
    let (explanation, engine) = (character.explain(events, CANDIDATES), Engine::singleton());
    Search {
        time: engine.get_physics_frames() as f32 / engine.get_physics_ticks_per_second() as f32,
        wanted: character.trajectory().points.iter().map(|point| seen(point.root)).collect(),
        matched: character.matched_future().map(seen).collect(),
        playing: moment(explanation.playing),
        best: explanation.best.into_iter().map(moment).collect(),
        has_switched: events.switched_from.is_some(),
        result: library.takes[character.cursor().take].clip,
        are_tags_unmet: events.is_nothing_allowed,
    }
}
