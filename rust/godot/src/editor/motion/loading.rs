//! Loading files one after another on the engine's threads.

use godot::classes::ResourceLoader;
use godot::classes::resource_loader::ThreadLoadStatus;
use godot::global::Error;
use godot::prelude::*;
use std::time::{Duration, Instant};

/// Godot reports a load as done a moment before its thread lets go of it, and leaks one that is
/// collected in that moment. Nothing tells when it has passed.
const GRACE: Duration = Duration::from_millis(300);

pub struct Loading {
    waiting: Vec<GString>,
    current: Option<GString>,
    uncollected: Vec<GString>,
    last_busy: Instant,
    loaded: Vec<Gd<Resource>>,
}

impl Loading {
    pub fn of(paths: impl Iterator<Item = GString>) -> Self {
        let exists = |path: &GString| !path.is_empty() && ResourceLoader::singleton().exists(path);
        Self {
            waiting: paths.filter(exists).collect(),
            current: None,
            uncollected: Vec::new(),
            last_busy: Instant::now(),
            loaded: Vec::new(),
        }
    }

    /// It must still be polled, until the present file is in.
    pub fn cancel(&mut self) {
        self.waiting.clear();
    }

    pub fn share(&self) -> f32 {
        let done = self.loaded.len() + self.uncollected.len();
        done as f32 / (done + self.waiting.len() + 1) as f32
    }

    /// Gives the files once all are in.
    pub fn poll(&mut self) -> Option<Vec<Gd<Resource>>> {
        let mut loader = ResourceLoader::singleton();
        if let Some(path) = &self.current {
            if loader.load_threaded_get_status(path) == ThreadLoadStatus::IN_PROGRESS {
                return None;
            }
            self.uncollected.extend(self.current.take());
            self.last_busy = Instant::now();
        }
        while let Some(path) = self.waiting.pop() {
            if let Some(resource) = loader.get_cached_ref(&path) {
                self.loaded.push(resource);
            } else if loader.load_threaded_request(&path) == Error::OK {
                self.current = Some(path);
                return None;
            }
        }
        if !self.uncollected.is_empty() && self.last_busy.elapsed() < GRACE {
            return None;
        }
        let collected =
            self.uncollected.drain(..).filter_map(|path| loader.load_threaded_get(&path));
        Some(collected.chain(self.loaded.drain(..)).collect())
    }
}

/// The engine keeps a load until it is collected.
impl Drop for Loading {
    fn drop(&mut self) {
        self.cancel();
        while self.poll().is_none() {
            std::thread::sleep(Duration::from_millis(1));
        }
    }
}
