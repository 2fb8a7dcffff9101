//! Playing an audio track's key as an AnimationPlayer does: as one voice of a polyphonic stream,
//! so that sounds overlap.

use godot::classes::{AudioStream, AudioStreamPlaybackPolyphonic, AudioStreamPolyphonic};
use godot::prelude::*;

/// `player` is an audio player of any dimension, and `key` has the stream and its offsets.
pub fn play(mut player: Gd<Node>, key: &VarDictionary) -> Option<()> {
    let stream: Gd<AudioStream> = key.get("stream")?.try_to().ok()?;
    let offset = |name: &str| key.get(name).and_then(|offset| offset.try_to::<f32>().ok());
    let (start, end) = (offset("start_offset").unwrap_or(0.0), offset("end_offset").unwrap_or(0.0));
    let mut tree = player.is_inside_tree().then(|| player.get_tree())?;
    if player.get("stream").try_to::<Gd<AudioStreamPolyphonic>>().is_err() {
        player.set("stream", &AudioStreamPolyphonic::new_gd().to_variant());
    }
    if !player.call("is_playing", &[]).booleanize() {
        player.call("play", &[]);
    }
    let has_playback = player.call("has_stream_playback", &[]).booleanize();
    let playback = has_playback.then(|| player.call("get_stream_playback", &[]))?;
    let mut playback: Gd<AudioStreamPlaybackPolyphonic> = playback.try_to().ok()?;
    let bus: StringName = player.get("bus").try_to().ok()?;
    let voice = playback.play_stream_ex(&stream).from_offset(start).bus(&bus).done();
    if end > 0.0 && stream.get_length() > 0.0 {
        let seconds = (stream.get_length() - f64::from(start + end)).max(0.0);
        let stop = playback.callable("stop_stream").bind(vslice![voice]);
        tree.create_timer_ex(seconds).process_always(false).done().connect("timeout", &stop);
    }
    Some(())
}
