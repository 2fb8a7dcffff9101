//! Telling the game what a step did: signals, and the clips' method and audio tracks.
//!
//! All of it is deferred to later in the same frame, so a handler may free anything it likes.

use super::MMQuery;
use super::agent::Agent;
use super::sounds;
use crate::convert::ToEngine;
use crate::motion::debug;
use crate::motion::library::report::describe_moment;
use crate::motion::library::strings;
use godot::classes::Skeleton3D;
use godot::prelude::*;
use mien_motion::play::{Character, Events};

/// The last frames of a clip are never played, so an action that ends fires what lies in them.
const UNPLAYED_END: f32 = 0.15;

pub fn report(query: &Gd<MMQuery>, agent: &Agent, character: &Character, events: &Events) {
    if !events.is_notable() {
        return;
    }
    if events.has_searched {
        debug::note_search(query.instance_id_unchecked(), agent, character, events);
    }
    let (library, rig) = (&agent.library, &agent.library.database.rig);
    if events.switched_from.is_some() {
        announce(query, "matched", || {
            vec![describe_moment(library, character.cursor(), character.cost()).to_variant()]
        });
    }
    let landed =
        rig.legs.iter().enumerate().filter(|(index, _)| events.footsteps >> index & 1 == 1);
    for (index, leg) in landed {
        announce(query, "footstep", || {
            let bone = StringName::from(rig.skeleton.name(leg.bones.toe));
            let place = agent.to_world(character.foot_place(index));
            vec![bone.to_variant(), place.to_engine().to_variant()]
        });
    }
    if events.may_have_cues {
        fire_cues(query, agent, events);
    }
    if events.has_action_landed {
        announce(query, "action_landed", Vec::new);
    }
    if events.has_action_finished {
        announce(query, "action_finished", Vec::new);
    }
    if events.is_nothing_allowed && !agent.has_warned_of_tags.replace(true) {
        let [required, excluded] = agent.tag_names.each_ref().map(strings);
        godot_warn!(
            "MMQuery \"{}\" has no frame with the tags {required:?} and without {excluded:?}, so it plays without them. Correct the tags, or tag a clip and bake again.",
            query.get_name()
        );
    }
}

pub fn announce(query: &Gd<MMQuery>, signal: &str, arguments: impl FnOnce() -> Vec<Variant>) {
    if query.has_connections(signal) {
        let mut all = arguments();
        all.insert(0, signal.to_variant());
        query.clone().call_deferred("emit_signal", &all);
    }
}

fn fire_cues(query: &Gd<MMQuery>, agent: &Agent, events: &Events) {
    let (start, seconds) = events.played;
    let clip = agent.library.clip(start.take);
    let is_at_end = events.has_action_finished
        && !clip.looping
        && start.time + seconds > clip.duration() - UNPLAYED_END;
    let is_passed = |time: f32| {
        clip.passes(start.time, seconds + if is_at_end { UNPLAYED_END } else { 0.0 }, time)
    };
    for marker in clip.markers.iter().filter(|marker| is_passed(marker.time)) {
        announce(query, "marker_reached", || vec![StringName::from(&marker.name).to_variant()]);
    }
    let cues = clip.cues.iter().filter(|cue| is_passed(cue.time));
    for cue in cues.filter_map(|cue| agent.cues.get(cue.id as usize)) {
        fire(&cue, &agent.skeleton);
    }
}

/// A cue for a node that this character does not have is skipped, as an absent bone's track is.
fn fire(cue: &VarDictionary, skeleton: &Gd<Skeleton3D>) -> Option<()> {
    let path: NodePath = cue.get("node")?.try_to().ok()?;
    let stream = cue.get("stream");
    let method = match &stream {
        Some(_) => "get_stream_playback".into(),
        None => StringName::from(&cue.get("method")?.stringify()),
    };
    // The track's path starts from some node above the skeleton.
    let above = std::iter::successors(skeleton.get_parent(), |node| node.get_parent());
    let mut target = above
        .filter_map(|root| root.get_node_or_null(&path))
        .find(|node| node.has_method(&method))?;
    match stream {
        Some(_) => {
            let (player, key) = (target.instance_id(), cue.clone());
            let play = move |_: &[&Variant]| {
                Gd::try_from_instance_id(player).ok().and_then(|player| sounds::play(player, &key));
            };
            Callable::from_fn("play_sound", play).call_deferred(&[]);
        }
        None => {
            let arguments: Vec<Variant> =
                cue.get("args")?.try_to::<AnyArray>().ok()?.iter_shared().collect();
            target.call_deferred(&method, &arguments);
        }
    }
    Some(())
}
