//! The generated mannequin's libraries, and commands to steer it by.
#![allow(dead_code, reason = "each test uses a part")]

use glam::Vec3;
use mien_motion::bake::Progress;
use mien_motion::library::{Cursor, Library};
use mien_motion::source::SourceClip;
use mien_motion::synth::{Repertoire, bake_input};
use mien_motion::trial::Command;
use std::sync::{Arc, LazyLock};

pub static FULL: LazyLock<Arc<Library>> = LazyLock::new(|| baked(Repertoire::Full.clips()));
pub static LOOPS: LazyLock<Arc<Library>> = LazyLock::new(|| baked(Repertoire::InPlace.clips()));

pub fn baked(clips: Vec<SourceClip>) -> Arc<Library> {
    Arc::new(bake_input(clips).bake(&Progress::default()).unwrap().finish().unwrap())
}

pub fn go(velocity: Vec3, seconds: f32) -> Command {
    Command { velocity, seconds, ..Command::default() }
}

pub fn stand(seconds: f32) -> Command {
    go(Vec3::ZERO, seconds)
}

pub fn name_at(library: &Library, cursor: Cursor) -> &str {
    &library.clip(cursor.take).name
}
